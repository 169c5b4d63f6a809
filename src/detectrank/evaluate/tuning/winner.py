"""Which tool wins a tuning, and how sure that is."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from detectrank.evaluate.tuning.choice import Candidate
from detectrank.evaluate.tuning.resampling import Resampled
from detectrank.methods.cost import without_tool
from detectrank.methods.metrics import Confusion
from detectrank.methods.objectives import Aim
from detectrank.methods.ranking import win_shares
from detectrank.methods.unjudged import marked_for_rival
from detectrank.methods.verdict import Contest, decide, more_needed
from detectrank.model.verdict import Verdict


@dataclass(frozen=True)
class Standing:
    winners: list[str]
    verdict: Verdict | None  # None where no tool is worth using
    p_best: dict[str, float] = field(default_factory=dict)


def standing(
    tools: Sequence[Candidate], resampled: Mapping[str, Resampled], aim: Aim, is_drafted: bool
) -> Standing:
    """Return the standing of the tools that have a setting to recommend."""
    best = {tool.entrant.name: tool.counts[tool.best] for tool in tools if tool.best is not None}
    if not best:
        return Standing([], Verdict("few"))
    names = list(best)
    counts = Confusion.stack(best[name] for name in names)
    merit, scores = aim.merit(counts), aim.score(counts)
    order = np.lexsort((-scores, -merit)).tolist()
    leader = next(tool for tool in tools if tool.entrant.name == names[order[0]])
    if is_drafted and (rival := _could_overtake(leader, tools)):
        return Standing([], Verdict("unjudged", rival))
    if leader.cheaper_without is not None:
        return Standing([], None)
    # Settings of equal cost are equally good, whatever else tells them apart.
    tops = np.isfinite(merit) if aim.costs else merit == merit.max()
    winners = [names[at] for at in order if tops[at]]
    if rival := _better_if_shown(leader, tools):
        return Standing(winners, Verdict("close", rival))
    if len(names) == 1:
        return Standing(winners, Verdict("alone"))
    if not all(name in resampled for name in names):
        return Standing(winners, Verdict("few", names[order[1]]))
    draws = [resampled[name] for name in names]
    doubted = (each.as_leader if at == order[0] else each.as_rival for at, each in enumerate(draws))
    contest = Contest(
        order=order,
        scores=scores,
        draws=aim.score(Confusion.stack(doubted)),
        draws_at_setting=aim.score(Confusion.stack(each.at_setting for each in draws)),
        has_enough_cases=[each.has_enough_cases for each in draws],
    )
    is_first = contest.draws == contest.draws.max(-1, keepdims=True)
    shares = dict(zip(names, win_shares(is_first.astype(np.int64)).tolist(), strict=True))
    return Standing(winners, _verdict(contest, names, draws), shares)


def _verdict(contest: Contest, names: list[str], draws: list[Resampled]) -> Verdict:
    decision = decide(contest)
    rival = contest.order[1] if decision.rival is None else decision.rival
    scarcer = min(draws[contest.order[0]], draws[rival], key=lambda each: each.cases)
    more = more_needed(decision.growth, scarcer.groups or scarcer.cases)
    return Verdict(
        decision.outcome,
        names[rival],
        more_cases=None if scarcer.groups else more,
        more_groups=more if scarcer.groups else None,
        tied_with=[names[tool] for tool in decision.equals],
        negligible_lead=decision.is_negligible,
    )


def _better_if_shown(leader: Candidate, tools: Sequence[Candidate]) -> str | None:
    """Return a tool that is not shown to meet the target, but would win at face value."""
    unproven = [tool for tool in tools if tool.best is None and tool.face_value is not None]
    at_best = leader.best if leader.face_value is None else leader.face_value
    counts = [leader.counts[at_best], *(tool.counts[tool.face_value] for tool in unproven)]
    first = int(leader.aim.score(Confusion.stack(counts)).argmax())
    return unproven[first - 1].entrant.name if first else None


def _could_overtake(leader: Candidate, tools: Sequence[Candidate]) -> str | None:
    """Return a tool that marks on the unjudged findings could put first, at any setting."""
    first, own = leader.counts[leader.best], _unjudged(leader)[leader.best or 0]
    rivals = [tool for tool in tools if tool is not leader]
    if leader.cheaper_without is not None:
        first, own, rivals = without_tool(first)[0], frozenset(), list(tools)
    for rival in rivals:
        for setting, theirs in enumerate(_unjudged(rival)):
            marked = marked_for_rival(first, own, rival.counts[setting], theirs)
            merit = leader.aim.merit(marked)
            if (own or theirs) and (merit[:, 1] > merit[:, 0]).any():
                return rival.entrant.name
    return None


def _unjudged(tool: Candidate) -> list[Set[Hashable]]:
    """Return the places that a tool raises at each setting, and that the key does not judge."""
    scan = tool.entrant.scan
    by_name = {setting.name: setting.unjudged for setting in scan.settings} if scan else {}
    return [by_name.get(str(setting), frozenset()) for setting in tool.settings]
