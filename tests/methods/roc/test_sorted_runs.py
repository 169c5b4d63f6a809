from dataclasses import dataclass

import numpy as np
import pytest

from detectrank import limits
from detectrank.methods.roc import sorted_runs
from detectrank.model.events import Events, SampleWeights


@dataclass
class InParts:
    own: list

    def parts(self, detectors):
        return iter(self.own)


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(limits, "SLICE_ROWS", 60)
    monkeypatch.setattr(sorted_runs, "MARKS_IN_A_SLICE", 12)


def uneven_part(generator):
    """Return a part that may lack a class, be weighted, be tied, or lie apart from the others."""
    size = generator.integers(1, 150)
    scores = generator.normal(generator.choice([0, 9]), 1, size).round(generator.choice([0, 1, 9]))
    weights = SampleWeights(generator.uniform(0.1, 3, size)) if generator.random() < 0.3 else None
    attack = generator.random(size) < generator.choice([0, 0.3, 0.3, 1])
    return Events(attack, {"x": scores * generator.choice([0, 1, 1])}, weights)


@pytest.mark.parametrize("seed", range(12))
def test_placements_are_those_of_comparing_every_pair(seed):
    generator, lower = np.random.default_rng(seed), bool(seed % 2)
    parts = [uneven_part(generator) for _ in range(9)]
    attack = np.concatenate([part.attack for part in parts])
    keys = np.concatenate([part.scores["x"] for part in parts]) * (1 if lower else -1)
    weights = np.concatenate(
        [part.weights.weight_sum if part.weights else np.ones(len(part.attack)) for part in parts]
    )
    placed = [own for _, (own,) in sorted_runs.placements(InParts(parts), {"x": lower})]
    for side, member in enumerate((attack, ~attack)):
        ahead = (1 + np.sign(keys[member, None] - keys[~member])) / 2
        expected = np.average(ahead, 1, weights[~member])
        assert np.concatenate([own[side] for own in placed]) == pytest.approx(expected)


def test_a_score_that_most_events_share_does_not_overfill_a_slice():
    generator = np.random.default_rng(0)
    scores = generator.normal(size=(5, 400)) * (generator.random((5, 400)) < 0.2)
    parts = [Events(generator.random(400) < 0.3, {"x": own}) for own in scores]
    slices = list(sorted_runs.SortedRuns(InParts(parts), "x", lower=True).slices())
    assert max(len(attacks.keys) + len(benign.keys) for attacks, benign in slices) <= 120
    assert sum(each.total for both in slices for each in both) == 2000
