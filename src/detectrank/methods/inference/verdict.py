"""Whether a leader is a clear winner, from the scores of every bootstrap replicate."""

from collections.abc import Sequence
from math import ceil, floor, inf, log10

import numpy as np
from msgspec import Struct

from detectrank.methods.inference.estimated import Lead, MarkingDoubt
from detectrank.methods.inference.intervals import TAIL, Z_CLEAR, Z_POWER
from detectrank.model.arrays import Floats, Ints
from detectrank.model.verdict import CLEAR_SHARE, NEGLIGIBLE_LEAD, Outcome, Verdict

_LEAST_GROWTH = 1.25
_MOST_GROWTH = 30  # nobody gathers more than this many times the data to settle a lead


class ResampledScores(Struct, frozen=True, kw_only=True):
    """Tools in the last axis, and replicates in the first. A greater score is better."""

    order: Sequence[int]  # best first
    scores: Floats
    draws: Floats  # these include the luck of choosing a setting
    draws_at_setting: Floats  # these take each tool's setting as given
    has_enough_cases: Sequence[bool]
    merit: Floats | Ints | None = None  # what ranks each replicate, where its scores do not
    marking: MarkingDoubt | None = None  # where more marks could still change the scores


class Decision(Struct, frozen=True):
    outcome: Outcome
    rival: int | None = None
    equals: Sequence[int] = ()  # the tools that are shown to be as good as the leader
    is_negligible: bool = False  # the lead over the rival is no reason to choose
    growth: float | None = None  # by what factor the data must grow to settle a close lead
    more_marks: int | None = None


def decide(scored: ResampledScores) -> Decision:
    """Return how sure the first tool's lead is.

    Tools are tied when the whole interval of the lead is negligible. A clear winner leads by more
    than that, and comes first in nearly every replicate.
    """
    leader, *others = scored.order
    if not others:
        return Decision("alone")
    merit = scored.draws if scored.merit is None else scored.merit
    threats = (merit >= merit[:, [leader]]).sum(0)
    rival = max(others, key=lambda tool: threats[tool])
    if not (scored.has_enough_cases[leader] and scored.has_enough_cases[rival]):
        return Decision("few", rival)
    margin = NEGLIGIBLE_LEAD * abs(scored.scores[leader])
    equals = [tool for tool in others if _is_level(scored, leader, tool, margin)]
    rest = [tool for tool in others if tool not in equals]
    leads = scored.scores[leader] - scored.scores
    if rest:
        rival = max(rest, key=lambda tool: (threats[tool], -leads[tool]))
        ahead = merit[:, [leader, *equals]].max(-1) > merit[:, rest].max(-1)
        is_close = ahead.mean() < CLEAR_SHARE or leads[rest].min() <= margin
        if doubt := scored.marking:
            drawn = scored.draws[:, leader] - scored.draws[:, rival]
            lead = Lead(leader, rival, float(leads[rival]), drawn)
            if is_close or not doubt.allows(lead):
                more = _rounded_up(doubt.marks_needed(lead)) if lead.size > margin else inf
                return Decision("close", rival, equals, more_marks=int(min(more, doubt.unmarked)))
        if leads[rival] <= margin:
            return Decision("close", rival, equals, is_negligible=bool(abs(leads[rival]) <= margin))
        if is_close:
            spread = float((scored.draws[:, leader] - scored.draws[:, rival]).std())
            return Decision("close", rival, equals, growth=_growth(float(leads[rival]), spread))
    if equals:
        return Decision("tied", equals[0], equals, is_negligible=True)
    return Decision("clear", rival)


def as_verdict(decision: Decision, names: Sequence[str], cases: float, groups: float) -> Verdict:
    """Return a decision by the tools' names. It rests on so many cases or, if any, groups."""
    more = None
    if decision.growth is not None:
        more = _rounded_up(max((groups or cases) * (decision.growth - 1), 1))
    return Verdict(
        decision.outcome,
        None if decision.rival is None else names[decision.rival],
        more_cases=None if groups else more,
        more_groups=more if groups else None,
        tied_with=[names[tool] for tool in decision.equals],
        negligible_lead=decision.is_negligible,
        more_marks=decision.more_marks,
    )


def _rounded_up(more: float) -> int:
    """Return a number rounded up to two figures."""
    unit = 10 ** max(floor(log10(more)) - 1, 0)
    return int(ceil(more / unit) * unit)


def _is_level(scored: ResampledScores, one: int, other: int, margin: float) -> bool:
    lead = scored.draws_at_setting[:, one] - scored.draws_at_setting[:, other]
    ends = np.interp([TAIL, 1 - TAIL], np.linspace(0, 1, len(lead)), np.sort(lead))
    return bool(np.abs(ends).max() <= margin)  # np.quantile would load all of numpy.ma


def _growth(lead: float, spread: float) -> float | None:
    """Return by what factor the data must grow to show a true lead of this size, 4 times in 5."""
    growth = max(((Z_CLEAR + Z_POWER) * spread / lead) ** 2, _LEAST_GROWTH)
    return growth if growth <= _MOST_GROWTH else None
