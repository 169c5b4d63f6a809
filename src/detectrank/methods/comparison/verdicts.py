"""How sure one scenario's ranking is."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
from msgspec import structs

from detectrank.methods import ranking
from detectrank.methods.comparison.resampled import ResampledTool, SettingEstimate
from detectrank.methods.counting import totals
from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.inference import certainty
from detectrank.methods.inference.bootstrap import has_enough_cases
from detectrank.methods.inference.doubts import decisive_doubt
from detectrank.methods.inference.estimated import MarkingDoubt
from detectrank.methods.inference.intervals import percentile
from detectrank.methods.inference.unjudged import could_overtake
from detectrank.methods.inference.verdict import Decision, ResampledScores, as_verdict, decide
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.evaluation import (
    Placing,
)
from detectrank.model.points import Setting
from detectrank.model.verdict import Verdict


def with_certainty(
    placings: list[Placing],
    tools: Sequence[ResampledTool],
    estimates: Sequence[SettingEstimate],
    scorer: ScenarioScorer,
    order: list[int],
) -> tuple[list[Placing], Decision]:
    enough = [has_enough_cases(each.outcomes) for each in tools]
    draws, at_setting = (
        Confusion.stack(
            certainty.unless_trivial(own, estimate.counts)
            for estimate in estimates
            if (own := of(estimate))
        )
        for of in (attrgetter("scored_draws"), attrgetter("draws"))
    )
    own = Confusion.stack(each.reported.draws for each in tools if each.reported.draws)
    shown = np.array([bool(placing.above_chance) for placing in placings])
    unearned, own_unearned = (
        np.array(
            [t.evidence.unearned_informedness(e.setting) for t, e in zip(tools, at, strict=True)]
        )
        for at in (estimates, [each.reported for each in tools])
    )
    flattering = at_setting.informedness - unearned, own.informedness - own_unearned
    standings = certainty.replicate_standings(draws, unearned, flattering, shown, order[0])
    merit, scores = replace(scorer, standings=standings).merit(draws), scorer.scores(draws)
    shares, spans = ranking.win_shares(merit), certainty.rank_intervals(ranking.ranks(merit))
    placings = [
        structs.replace(
            placing,
            p_best=float(shares[at]),
            rank_interval=(min(spans[at][0], placing.rank), max(spans[at][1], placing.rank)),
            score_interval=percentile(scores[:, at], placing.score) if enough[at] else None,
        )
        for at, placing in enumerate(placings)
    ]
    fixed = scorer.on_fixed_scale
    scored = ResampledScores(
        order=order,
        scores=fixed.scores(Confusion.stack(estimate.scored for estimate in estimates)),
        draws=scores if fixed is scorer else fixed.scores(draws),
        draws_at_setting=fixed.scores(at_setting),
        has_enough_cases=enough,
        merit=merit,
        marking=MarkingDoubt.of([each.once_marked for each in estimates], fixed.scores),
    )
    return placings, decide(scored)


def verdict_of(decision: Decision, tools: Sequence[ResampledTool], leader: int) -> Verdict:
    if decision.rival is None:
        return Verdict(decision.outcome)
    pair = [tools[at].outcomes for at in (leader, decision.rival)]
    groups = min(each.group_total for each in pair)
    cases = min(sum(total.size for total in totals(each)) for each in pair)
    return as_verdict(decision, [tool.name for tool in tools], cases, groups)


def unjudged_rival(
    tools: Sequence[ResampledTool],
    estimates: Sequence[SettingEstimate],
    scorer: ScenarioScorer,
    order: list[int],
) -> int | None:
    """Return the best tool that marking the unjudged findings could put first, at any setting."""
    leader, *others = order
    own = tools[leader].evidence.to_mark(estimates[leader].setting)
    for rival in others:
        evidence, estimate = tools[rival].evidence, estimates[rival]
        if not own and not evidence.to_mark(evidence.reported):
            continue
        settings, counts = _open_settings(evidence, estimate)
        to_mark = list(map(evidence.to_mark, settings))
        merit = _of_pair(scorer, leader, rival).merit
        if could_overtake(estimates[leader].counts, own, counts, to_mark, merit):
            return rival
    return None


def verdict_in_doubt(
    tools: Sequence[ResampledTool],
    estimates: Sequence[SettingEstimate],
    scorer: ScenarioScorer,
    order: list[int],
    nobody_wins: bool,
) -> Verdict | None:
    """Return that no winner can be named, if flags that the inputs leave open could change it."""
    leeways = [t.evidence.leeway(e.setting) for t, e in zip(tools, estimates, strict=True)]
    if not any(each.cause for each in leeways):
        return None
    leader, *others = order
    own, first = leeways[leader], estimates[leader].counts
    if nobody_wins:
        helped = (at for at in order if leeways[at].could_beat_guessing(estimates[at].counts))
        return next((Verdict("unjudged", doubt=leeways[at].cause) for at in helped), None)
    for rival in others:
        evidence = tools[rival].evidence
        settings, counts = _open_settings(evidence, estimates[rival])
        theirs, merit = list(map(evidence.leeway, settings)), _of_pair(scorer, leader, rival).merit
        if doubt := decisive_doubt(first, own, counts, theirs, merit):
            return Verdict("unjudged", evidence.name, doubt=doubt)
    return Verdict("unjudged", doubt=own.cause) if own.leaves_nothing_sure(first) else None


def _open_settings(
    evidence: ToolOutcomes, estimate: SettingEstimate
) -> tuple[list[Setting], Confusion]:
    """Return the settings at which a scenario may rank a tool, and its counts at each."""
    if estimate.held_out:
        return evidence.operating_points()
    return [estimate.setting], estimate.counts[None]


def _of_pair(scorer: ScenarioScorer, leader: int, rival: int) -> ScenarioScorer:
    extra = {name: values[[leader, rival]] for name, values in scorer.extra.items()}
    return replace(scorer, extra=extra, standings=None)
