"""Ranking tools for a scenario. Tools are the last axis of the counts; other axes are kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

import numpy as np

from detectrank.methods import mcdm
from detectrank.methods.metrics import METRICS, Confusion, ratio
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING
from detectrank.model.scenario import Criterion, Scenario
from detectrank.model.totals import Totals

_ROUNDING = 1e-12
_BATCH_SIZE = 20_000
_WORST_CRITERION = 0.1  # in a product, so that the dearest tool does not score 0

# A merit is one integer with three fields. From the highest: standing, score and tie-break.
_TIE_BREAK_STEPS, _SCORE_STEPS = 10**7, 10**10
_SCORE_UNIT = _TIE_BREAK_STEPS + 1
_STANDING_UNIT = (_SCORE_STEPS + 2) * _SCORE_UNIT
_SHOWN = 50  # the standing of a tool that is shown to beat guessing


@dataclass(frozen=True)
class ScenarioScorer:
    """A scenario's way of telling better from worse."""

    scenario: Scenario
    method: mcdm.Method = "wpm"
    base_rate: Any = None  # None, a rate, or a column of them
    extra: Mapping[str, Floats] = field(default_factory=dict)  # other criteria, from 0 to 1
    standings: Ints | None = None  # of each tool; without them, informedness above 0 comes first

    @property
    def weights(self) -> Floats:
        return np.array(list(self.scenario.weights.values()))

    @property
    def on_fixed_scale(self) -> "ScenarioScorer":
        """This scorer or, if its scores depend on the rivals, one by the weighted product."""
        return self if self.method in ("wsm", "wpm") else replace(self, method="wpm")

    def values(self, counts: Confusion, names: Iterable[str] | None = None) -> Floats:
        """Return criteria on fixed scales from 0 to 1, in the last axis; NaN where undefined.

        Scales set by the tools at hand would let a third tool reverse two others.
        """
        shares, is_product = counts.at(self.base_rate), self.method == "wpm"
        columns = []
        for name in self.scenario.weights if names is None else names:
            if name in self.extra:
                least = _WORST_CRITERION if is_product else 0
                columns.append(least + (1 - least) * self.extra[name])
                continue
            value = (counts if METRICS[name].is_rate else shares).metric(name)
            if METRICS[name].is_signed:
                value = value * (value > _ROUNDING) if is_product else (value + 1) / 2
            columns.append(value + 0.0)
        return np.stack(np.broadcast_arrays(shares.tp, *columns)[1:], -1)

    def scores(self, counts: Confusion, weights: Floats | None = None) -> Floats:
        """Return the method's scores, with an undefined metric at its worst."""
        if weights is None and np.ndim(self.base_rate) == 0 and len(parts := _batches(counts)) > 1:
            return np.concatenate([self.scores(part) for part in parts])
        matrix = np.fmax(self.values(counts), 0)
        return mcdm.scores(matrix, self.weights if weights is None else weights, self.method)

    def merit(self, counts: Confusion, weights: Floats | None = None) -> Ints:
        """Return numbers that order tools: by standing, then by score, then by tie-break."""
        scores = self.scores(counts, weights)
        scores = 1 - scores if self.method == "vikor" else scores
        merit = (scores * _SCORE_STEPS).round().astype(np.int64) * _SCORE_UNIT
        if self.scenario.tie_break:
            tie_break = np.fmax(self.values(counts, [self.scenario.tie_break])[..., 0], 0)
            merit += (tie_break * _TIE_BREAK_STEPS).round().astype(np.int64)
        ordered: Ints = merit + self.standings_of(counts) * _STANDING_UNIT
        return ordered

    def standings_of(self, counts: Confusion) -> Ints:
        if self.standings is None:
            return (counts.informedness > _ROUNDING).astype(np.int64)
        return self.standings


def _batches(counts: Confusion) -> list[Confusion]:
    """Return rows of counts a few at a time, since scoring takes a copy for each criterion."""
    if counts.tp.ndim != 2 or counts.tp.size <= _BATCH_SIZE or len(counts.tp) == 1:
        return [counts]
    step = max(_BATCH_SIZE // counts.tp.shape[1], 1)
    starts = range(0, len(counts.tp), step)
    return [counts.map(itemgetter(slice(start, start + step))) for start in starts]


def standings(shown: Bools, p_guessing: Floats, is_judged_by_p: Bools, is_informed: Bools) -> Ints:
    """Return what orders tools before their scores do.

    Those that are shown to beat guessing come first. The others' scores are mostly luck, so they
    follow by how near they come to it; or, on too few cases, by whether they are informed at all.
    """
    nearness = (-10 * np.log10(2 * np.nan_to_num(p_guessing, nan=1).clip(1e-4, 0.5))).round()
    rest = is_informed * (1 + np.where(is_judged_by_p, nearness, 0))
    return np.where(shown, _SHOWN, rest).astype(np.int64)


def ranks(merit: Ints) -> Ints:
    """Return each tool's place, from 1. Equals share the better place."""
    order = (-merit).argsort(-1)
    in_order = np.take_along_axis(merit, order, -1)
    is_first_of_equals = np.diff(in_order, prepend=in_order[..., :1] + 1) != 0
    numbers = is_first_of_equals * np.arange(1, merit.shape[-1] + 1)
    places = np.empty_like(order)
    np.put_along_axis(places, order, np.maximum.accumulate(numbers, -1), -1)
    return places


def win_shares(merit: Ints) -> Floats:
    """Return the share of rows that each tool wins. Equals share a win."""
    wins = merit == merit.max(-1, keepdims=True)
    shares: Floats = (wins / wins.sum(-1, keepdims=True)).mean(0)
    return shares


def baselines(attacks: float, benign: float) -> dict[str, Confusion]:
    """Return the counts of the strategies that need no tool."""
    flagged = {FLAG_EVERYTHING: 1.0, "flag at random": 0.5, FLAG_NOTHING: 0.0}
    return {
        name: Confusion.of(
            share * attacks, share * benign, (1 - share) * attacks, (1 - share) * benign
        )
        for name, share in flagged.items()
    }


def criterion_scale(criterion: Criterion, tools: Iterable[str]) -> Floats:
    """Return tools' values from 0 to 1.

    The scale is straight from the criterion's worst to its best. Without those, it is a curve that
    puts the mean of the file's values at one half and never reaches 0 for a cost.
    """
    values = np.array([criterion.values[tool] for tool in tools])
    if criterion.best is not None and criterion.worst is not None:
        low, high = sorted((criterion.best, criterion.worst))
        along: Floats = abs(values.clip(low, high) - criterion.worst) / (high - low)
        return along
    mean = np.mean(list(criterion.values.values()))
    share: Floats = np.nan_to_num(ratio(values, values + mean), nan=0.5)
    return share if criterion.maximize else 1 - share


def common_base_rate(classes: Iterable[Totals]) -> float | None:
    """Return the share of attacks over all these sets of cases, if theirs differ."""
    sizes = np.array(
        [(attacks.weight_sum, benign.weight_sum) for attacks, benign in classes]
    ).reshape(-1, 2)
    sizes = sizes[sizes.all(1)]
    if not len(sizes) or np.ptp(sizes[:, 0] / sizes.sum(1)) < _ROUNDING:
        return None
    return float(f"{sizes[:, 0].sum() / sizes.sum():.12g}")
