"""Which tool wins a tuning, and how sure that is."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from detectrank.methods.inference.doubts import Leeway, decisive_doubt
from detectrank.methods.inference.estimated import MarkingDoubt
from detectrank.methods.inference.unjudged import could_overtake
from detectrank.methods.inference.verdict import ResampledScores, as_verdict, decide
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import win_shares
from detectrank.methods.tuning.choice import Candidate
from detectrank.methods.tuning.objectives import Objective
from detectrank.methods.tuning.resampling import TuningDraws
from detectrank.model.verdict import Verdict


class TuningVerdict(Struct, frozen=True):
    winners: list[str]
    verdict: Verdict | None  # None where no tool is worth using
    p_best: dict[str, float] = {}


def winner_of(
    tools: Sequence[Candidate], resampled: Mapping[str, TuningDraws], objective: Objective
) -> TuningVerdict:
    """Return the best of the tools that have a setting to recommend, and how sure that is."""
    best = {tool.evidence.name: tool.counts[tool.best] for tool in tools if tool.best is not None}
    if not best:
        return TuningVerdict([], Verdict("few"))
    names = list(best)
    objective = objective.priced(np.array([tool.price for tool in tools if tool.best is not None]))
    counts = Confusion.stack(best[name] for name in names)
    merit, scores = objective.merit(counts), objective.score(counts)
    order = np.lexsort((-scores, -merit)).tolist()
    leader = next(tool for tool in tools if tool.evidence.name == names[order[0]])
    if in_doubt := _in_doubt(leader, tools):
        return TuningVerdict([], in_doubt)
    if rival := _unjudged_rival(leader, tools):
        return TuningVerdict([], Verdict("unjudged", rival))
    if leader.cheaper_without is not None:
        return TuningVerdict([], None)
    # Settings of equal cost are equally good, whatever else tells them apart.
    tops = np.isfinite(merit) if objective.costs else merit == merit.max()
    winners = [names[at] for at in order if tops[at]]
    if rival := _better_if_shown(leader, tools):
        return TuningVerdict(winners, Verdict("close", rival))
    if len(names) == 1:
        return TuningVerdict(winners, Verdict("alone"))
    if not all(name in resampled for name in names):
        return TuningVerdict(winners, Verdict("few", names[order[1]]))
    draws = [resampled[name] for name in names]
    doubted = (each.as_leader if at == order[0] else each.as_rival for at, each in enumerate(draws))
    scored = ResampledScores(
        order=order,
        scores=scores,
        draws=objective.score(Confusion.stack(doubted)),
        draws_at_setting=objective.score(Confusion.stack(each.at_setting for each in draws)),
        has_enough_cases=[each.has_enough_cases for each in draws],
        marking=MarkingDoubt.of([each.once_marked for each in draws], objective.score),
    )
    is_first = scored.draws == scored.draws.max(-1, keepdims=True)
    shares = dict(zip(names, win_shares(is_first.astype(np.int64)).tolist(), strict=True))
    return TuningVerdict(winners, _verdict(scored, names, draws), shares)


def _verdict(scored: ResampledScores, names: list[str], draws: list[TuningDraws]) -> Verdict:
    decision = decide(scored)
    rival = scored.order[1] if decision.rival is None else decision.rival
    scarcer = min(draws[scored.order[0]], draws[rival], key=lambda each: each.cases)
    return as_verdict(decision, names, scarcer.cases, scarcer.groups or 0)


def _better_if_shown(leader: Candidate, tools: Sequence[Candidate]) -> str | None:
    """Return a tool that is not shown to meet the target, but would win at face value."""
    unproven = [tool for tool in tools if tool.best is None and tool.face_value is not None]
    at_best = leader.best if leader.face_value is None else leader.face_value
    counts = [leader.counts[at_best], *(tool.counts[tool.face_value] for tool in unproven)]
    first = int(leader.objective.score(Confusion.stack(counts)).argmax())
    return unproven[first - 1].evidence.name if first else None


def _in_doubt(leader: Candidate, tools: Sequence[Candidate]) -> Verdict | None:
    """Return that no winner can be named, if flags that the inputs leave open could change it."""
    if not any(problem.doubts for tool in tools for problem in tool.evidence.problems):
        return None
    first, price = leader.counts[leader.best], leader.price
    own = leader.evidence.leeway(leader.settings[leader.best or 0])
    if own.leaves_nothing_sure(first):
        return Verdict("unjudged", doubt=own.cause)
    rivals = [tool for tool in tools if tool is not leader]
    if leader.cheaper_without is not None:
        first, own, rivals, price = leader.objective.without_tool(first)[0], Leeway(), [*tools], 0
    for rival in rivals:
        theirs = list(map(rival.evidence.leeway, rival.settings))
        merit = leader.objective.priced(np.array([price, rival.price])).merit
        if doubt := decisive_doubt(first, own, rival.counts, theirs, merit):
            return Verdict("unjudged", rival.evidence.name, doubt=doubt)
    return None


def _unjudged_rival(leader: Candidate, tools: Sequence[Candidate]) -> str | None:
    """Return a tool that marks on the unjudged findings could put first, at any setting."""
    first = leader.counts[leader.best]
    own = leader.evidence.to_mark(leader.settings[leader.best or 0])
    rivals = [tool for tool in tools if tool is not leader]
    price = leader.price
    if leader.cheaper_without is not None:
        first, own, rivals = leader.objective.without_tool(first)[0], frozenset(), list(tools)
        price = 0
    for rival in rivals:
        theirs = list(map(rival.evidence.to_mark, rival.settings))
        merit = leader.objective.priced(np.array([price, rival.price])).merit
        if could_overtake(first, own, rival.counts, theirs, merit):
            return rival.evidence.name
    return None
