import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import spatial

from detectrank.methods.dea import projection, tiers
from detectrank.methods.dea.rating import Model, rate
from tests.methods.dea import oracle


def by_programs_and_by_hulls(monkeypatch, table, model):
    expected = rate(table, model)
    monkeypatch.setattr(tiers, "WORTH_A_HULL", 1)
    found = rate(table, model)
    assert_array_equal(found.tiers, expected.tiers)
    assert_allclose(found.next_tier.scores, expected.next_tier.scores, rtol=0, atol=1e-8)


@pytest.mark.parametrize("kind", oracle.KINDS)
@pytest.mark.parametrize("variable", [False, True])
@pytest.mark.parametrize("by_input", [False, True])
def test_hulls_give_the_tiers_that_programs_do(monkeypatch, kind, variable, by_input):
    table = oracle.awkward(kind, 5, 90, 2, 1 + by_input)
    by_programs_and_by_hulls(monkeypatch, table, Model(2, variable, by_input))


@pytest.mark.parametrize("variable", [False, True])
def test_a_hull_leaves_few_units_to_programs(monkeypatch, variable):
    technology = Model(3, variable, True).technology(oracle.awkward("smooth", 0, 400, 3, 2))
    solve, counts = projection._solve, []
    monkeypatch.setattr(projection, "_solve", lambda *a: counts.append(len(a[2])) or solve(*a))
    projection.project(technology, np.arange(400), "", by_hull=True)
    assert sum(counts) < (80 if variable else 8)


@pytest.mark.parametrize("fault", ["refuses", "overlooks units"])
def test_no_tier_rests_on_trust_in_qhull(monkeypatch, fault):
    hull_of = spatial.ConvexHull

    def faulty(points):
        if fault == "refuses":
            raise spatial.QhullError
        return hull_of(np.where(np.arange(len(points))[:, None] % 3 == 1, points.mean(0), points))

    monkeypatch.setattr(spatial, "ConvexHull", faulty)
    by_programs_and_by_hulls(
        monkeypatch, oracle.awkward("smooth", 1, 90, 2, 2), Model(2, False, True)
    )
