"""The order in which to mark a draft's rows: Neyman's (1934) allocation, one row at a time."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from detectrank.methods.comparison.scenarios import without_true_negatives
from detectrank.methods.marking.sample import DraftSample, crossed
from detectrank.methods.marking.shares import Shares
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.arrays import Floats, Ints
from detectrank.model.scenario import PRESETS

_DRAWS = 100
_STEP = 1e-3  # of a row, for slopes
_OWN_SCORE = 0.05  # how much the leader's own score matters, beside its lead


def marking_order(sample: DraftSample) -> list[int]:
    """Return the positions of the unmarked rows, those whose marks would tell most first.

    Rows that no tool raised cannot be estimated, and so come before all others.
    """
    if sample.is_marked.all():
        return []
    stratum, luck = sample.stratum, _luck(case.id for case in sample.cases)
    (rows,) = (~sample.is_marked).nonzero()
    gain = np.full(len(rows), np.inf)
    if sample.is_drafted.any():
        raised = sample.raised[np.unique(stratum, return_index=True)[1]].astype(float)
        shares = Shares.of(sample, stratum, raised)
        added_true = float(np.count_nonzero(sample.is_true & ~sample.is_drafted))
        before = shares.sampled[stratum[rows]] + _ranks(stratum[rows], _turns(sample, rows, luck))
        by_stratum = _variances(shares, added_true)[stratum[rows]]
        gain = np.where(sample.is_drafted[rows], by_stratum / (before + 0.5) / (before + 1.5), gain)
    order: list[int] = rows[np.lexsort((luck[rows], -gain))].tolist()
    return order


def _luck(names: Iterable[str]) -> Floats:
    """Return a number from 0 to 1 for each name, as good as random and always the same."""
    digests = b"".join(
        blake2b(name.encode(errors="replace"), digest_size=8).digest() for name in names
    )
    luck: Floats = np.frombuffer(digests, "<u8") / 2.0**64
    return luck


def _turns(sample: DraftSample, rows: Ints, luck: Floats) -> Floats:
    """Return when each row's turn comes, so that a stratum's marks spread over its weaknesses.

    Each weakness is sampled at even steps from a random start, which gives all rows one chance.
    """
    kind = crossed(sample.stratum, sample.weakness)
    size = np.bincount(kind, sample.is_sampled | ~sample.is_marked)
    done, start = np.bincount(kind, sample.is_sampled), np.bincount(kind, luck).round(6) * 97 % 1
    kind = kind[rows]
    turns: Floats = (done[kind] + _ranks(kind, luck[rows]) + start[kind]) / size[kind]
    return turns


def _ranks(group: Ints, by: Floats) -> Ints:
    """Return each item's place, from 0, among those of its group."""
    order = np.lexsort((by, group))
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = np.arange(len(order)) - group[order].searchsorted(group[order])
    return ranks


def _variances(shares: Shares, added_true: float) -> Floats:
    """Return what each stratum would add to the variance of the leaders' difference with one mark.

    It is summed over the preset scenarios, and over the pairs that may be the first two in each.
    """
    raised, size = shares.traits, shares.marked + shares.unmarked
    true = shares.marked_true + shares.true_rows(np.random.default_rng(0), _DRAWS)
    alarms, caught, in_all = size @ raised, true @ raised, true.sum(1, keepdims=True) + added_true

    def scores(scorer: ScenarioScorer, caught: Floats, in_all: Floats) -> Floats:
        return scorer.scores(Confusion.of(caught, alarms - caught, in_all - caught, np.nan))

    weight = np.zeros(len(size))
    usual_caught, usual_in_all = caught.mean(0), in_all.mean(0)
    for scenario in PRESETS.values():
        scorer = ScenarioScorer(without_true_negatives(scenario))
        usual = scores(scorer, usual_caught, usual_in_all)
        if_raised, if_missed = (
            (scores(scorer, usual_caught + step, usual_in_all + _STEP) - usual) / _STEP
            for step in (_STEP, 0)
        )
        slopes = np.where(raised > 0, if_raised, if_missed)
        leaders = (-scores(scorer, caught, in_all)).argsort(1)[:, :2]
        first, second = slopes[:, leaders[:, 0]], slopes[:, leaders[:, -1]]
        weight += ((first - second) ** 2 + _OWN_SCORE * first**2).mean(1)
    # Marks that all agree so far must not stop a stratum from getting more.
    share = (shares.sampled_true + 1) / (shares.sampled + 2)
    variances: Floats = weight * (shares.sampled + shares.unmarked) ** 2 * share * (1 - share)
    return variances
