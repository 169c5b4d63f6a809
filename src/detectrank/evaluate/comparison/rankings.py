"""One scenario's ranking of all the tools, and how sure it is."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
from msgspec import structs

from detectrank.evaluate.comparison.trial import Contender, Stand, has_enough_cases
from detectrank.evaluate.values import (
    counts_of,
    metrics_of,
    name_in,
    optional,
    part_of,
    threshold_in,
)
from detectrank.methods import certainty, mcdm, ranking, sensitivity
from detectrank.methods.bootstrap import Plan
from detectrank.methods.guessing import beats_guessing, is_guessing
from detectrank.methods.intervals import percentile
from detectrank.methods.metrics import Confusion, defined
from detectrank.methods.patterns import count, totals
from detectrank.methods.ranking import Judge
from detectrank.methods.unjudged import marked_for_rival
from detectrank.methods.verdict import Contest, Decision, decide, more_needed
from detectrank.model.arrays import Ints
from detectrank.model.evaluation import (
    Baseline,
    BaseRateSpan,
    Placing,
    Ranking,
    WeightChange,
)
from detectrank.model.verdict import Verdict


def ranking_of(
    contenders: Sequence[Contender],
    stands: Sequence[Stand],
    judge: Judge,
    plan: Plan,
    beta: float,
) -> Ranking:
    """Return the ranking of contenders, which are in order of name, each at its stand."""
    names, scenario = [each.name for each in contenders], judge.scenario
    counts = Confusion.stack(stand.scored for stand in stands)
    p_values = np.array([each.p_guessing for each in contenders])
    shown = beats_guessing(p_values)
    enough = np.array([has_enough_cases(each.patterns) for each in contenders])
    is_informed = Confusion.stack(stand.counts for stand in stands).informedness > 0
    standings = ranking.standings(shown, p_values, enough, is_informed)
    judge = replace(judge, standings=standings)
    if nobody_wins := is_guessing(p_values, enough, is_informed):
        shown = np.zeros_like(shown)
    merit, scores, values = judge.merit(counts), judge.scores(counts), judge.values(counts)
    order = (-merit).argsort(kind="stable").tolist()
    weight_shares = sensitivity.shares_of_all_weights(judge, counts, plan.generator())
    placings = [
        Placing(
            tool=name,
            rank=int(rank),
            score=float(scores[at]),
            weight_share=float(weight_shares[at]),
            setting=name_in(stand.setting),
            threshold=threshold_in(stand.setting),
            cross_fitted=stand.held_out is not None,
            above_chance=None if np.isnan(p_values[at]) else bool(shown[at]),
            standing=int(standings[at]),
            p_guessing=defined(p_values[at]),
            counts=counts_of(stand.counts),
            metrics=metrics_of(stand.counts, judge.base_rate, beta),
            held_out=part_of("held out", stand.held_out, judge.base_rate, beta)
            if stand.held_out
            else None,
            criteria=dict(zip(scenario.weights, optional(values[at]), strict=True)),
        )
        for at, (name, stand, rank) in enumerate(
            zip(names, stands, ranking.ranks(merit), strict=True)
        )
    ]
    verdict = None
    if stands[0].draws is not None:
        placings, decision = _with_certainty(placings, contenders, stands, judge, order)
        verdict = _verdict(decision, contenders, order[0])
    if nobody_wins:
        verdict = Verdict("guessing")
    elif (rival := _unjudged_rival(contenders, stands, judge, order)) is not None:
        verdict = Verdict("unjudged", names[rival])
    return Ranking(
        scenario=scenario.name,
        meaning=scenario.meaning,
        weights=scenario.weights,
        tie_break=scenario.tie_break,
        order=[placings[at] for at in order],
        lead_on=_lead_on(judge, counts, order),
        baselines=_baselines(contenders, replace(judge, standings=None), beta),
        verdict=verdict,
        winners_by_method={
            method: winners(names, replace(judge, method=method).merit(counts))
            for method in mcdm.METHODS
        },
        winners_by_base_rate=_by_base_rate(names, judge, counts),
        weight_change=_weight_change(names, judge, counts, order[0]),
    )


def winners(names: Sequence[str], merit: Ints) -> list[str]:
    return [names[at] for at in np.flatnonzero(merit == merit.max()).tolist()]


def _with_certainty(
    placings: list[Placing],
    contenders: Sequence[Contender],
    stands: Sequence[Stand],
    judge: Judge,
    order: list[int],
) -> tuple[list[Placing], Decision]:
    enough = [has_enough_cases(each.patterns) for each in contenders]
    draws, at_setting = (
        Confusion.stack(
            certainty.unless_trivial(own, stand.counts) for stand in stands if (own := of(stand))
        )
        for of in (attrgetter("scored_draws"), attrgetter("draws"))
    )
    own = Confusion.stack(each.reported.draws for each in contenders if each.reported.draws)
    shown = np.array([bool(placing.above_chance) for placing in placings])
    standings = certainty.replicate_standings(draws, [at_setting, own], shown, order[0])
    merit, scores = replace(judge, standings=standings).merit(draws), judge.scores(draws)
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
    fixed = judge.on_fixed_scale
    contest = Contest(
        order=order,
        scores=fixed.scores(Confusion.stack(stand.scored for stand in stands)),
        draws=scores if fixed is judge else fixed.scores(draws),
        draws_at_setting=fixed.scores(at_setting),
        has_enough_cases=enough,
        merit=merit,
    )
    return placings, decide(contest)


def _verdict(decision: Decision, contenders: Sequence[Contender], leader: int) -> Verdict:
    if decision.rival is None:
        return Verdict(decision.outcome)
    pair = [contenders[at].patterns for at in (leader, decision.rival)]
    groups = min(each.group_total for each in pair)
    cases = min(sum(total.size for total in totals(each)) for each in pair)
    return Verdict(
        decision.outcome,
        contenders[decision.rival].name,
        more_cases=None if groups else more_needed(decision.growth, cases),
        more_groups=more_needed(decision.growth, groups) if groups else None,
        tied_with=[contenders[at].name for at in decision.equals],
        negligible_lead=decision.is_negligible,
    )


def _unjudged_rival(
    contenders: Sequence[Contender], stands: Sequence[Stand], judge: Judge, order: list[int]
) -> int | None:
    """Return the best tool that marking the unjudged findings could put first, at any setting."""
    leader, *others = order
    if not (to_mark := contenders[leader].entrant.to_mark):
        return None
    own = to_mark[stands[leader].setting]
    for rival in others:
        entrant, stand = contenders[rival].entrant, stands[rival]
        options = {stand.setting: stand.counts}
        if stand.held_out and entrant.own:
            counts = count(entrant.own)
            options = {setting: counts[at] for at, setting in enumerate(entrant.settings)}
        extra = {name: values[[leader, rival]] for name, values in judge.extra.items()}
        duel = replace(judge, extra=extra, standings=None)
        for setting, counts in options.items():
            theirs = entrant.to_mark.get(setting, frozenset())
            merit = duel.merit(marked_for_rival(stands[leader].counts, own, counts, theirs))
            if (own or theirs) and (merit[:, 1] > merit[:, 0]).any():
                return rival
    return None


def _lead_on(judge: Judge, counts: Confusion, order: list[int]) -> str | None:
    if len(order) < 2:
        return None
    first, second = sensitivity.summands(judge, counts)[order[:2]]
    lead = judge.weights * (first - second)
    return list(judge.scenario.weights)[lead.argmax()] if lead.max() > 1e-12 else None


def _baselines(contenders: Sequence[Contender], judge: Judge, beta: float) -> list[Baseline]:
    """Return the baselines on the cases of the tool that has most, if any has benign ones."""
    classes = (totals(each.patterns) for each in contenders if each.patterns.knows_tn)
    sizes = [(attacks.mass, benign.mass) for attacks, benign in classes if benign.mass]
    if not sizes:
        return []
    has_score = judge.on_fixed_scale is judge and not judge.extra
    return [
        Baseline(
            name,
            float(judge.scores(counts[None])[0]) if has_score else None,
            metrics_of(counts, judge.base_rate, beta),
        )
        for name, counts in ranking.baselines(*max(sizes, key=sum)).items()
    ]


def _by_base_rate(names: list[str], judge: Judge, counts: Confusion) -> list[BaseRateSpan]:
    if np.isnan(counts.fpr).all():
        return []
    spans = sensitivity.winners_by_base_rate(judge, counts)
    return [BaseRateSpan(low, high, [names[at] for at in tools]) for low, high, tools in spans]


def _weight_change(
    names: list[str], judge: Judge, counts: Confusion, winner: int
) -> WeightChange | None:
    if judge.on_fixed_scale is not judge or not (
        found := sensitivity.least_weight_change(judge, counts, winner)
    ):
        return None
    rival, target, weights = found
    criteria = list(judge.scenario.weights)
    moved = float(weights[target] - judge.weights[target])
    return WeightChange(
        names[rival], moved, criteria[target], dict(zip(criteria, weights.tolist(), strict=True))
    )
