import numpy as np
import pytest
from scipy.stats import rankdata

from detectrank.methods import mcdm
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer, ranks
from detectrank.model.scenario import Scenario


@pytest.mark.parametrize("shape", [(1,), (7,), (50, 1), (50, 9)])
def test_equals_share_the_better_place(shape):
    merit = np.random.default_rng(0).integers(4, size=shape)
    assert (ranks(merit) == rankdata(-merit, method="min", axis=-1)).all()


@pytest.mark.parametrize("method", mcdm.METHODS)
def test_many_replicates_score_as_each_does_alone(method):
    random = np.random.default_rng(0)
    counts = Confusion(*random.uniform(1, 99, (4, 3000, 20)))
    scenario = Scenario("mine", {"recall": 0.5, "f1": 0.3, "price": 0.2})
    scorer = ScenarioScorer(scenario, method, 0.01, {"price": random.random(20)})
    scores = scorer.scores(counts)
    for row in (0, 1000, 2999):
        alone = Confusion(*(cells[row] for cells in counts.cells))
        assert scores[row] == pytest.approx(scorer.scores(alone))
