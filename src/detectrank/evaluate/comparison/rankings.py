"""One scenario's ranking of all the tools, and how sure it is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from detectrank.evaluate.comparison.trial import Contender, Stand, has_enough_cases
from detectrank.evaluate.values import counts_of, metrics_of, name_in, optional, threshold_in
from detectrank.methods import certainty, mcdm, ranking, sensitivity
from detectrank.methods.bootstrap import Plan
from detectrank.methods.intervals import percentile
from detectrank.methods.metrics import Confusion
from detectrank.methods.patterns import totals
from detectrank.methods.ranking import Judge
from detectrank.model.arrays import Floats, Ints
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
    counts = Confusion.stack(stand.counts for stand in stands)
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
            cross_fitted=stand.cross_fitted,
            above_chance=bool(judge.above_chance(stand.counts)),
            counts=counts_of(stand.counts),
            metrics=metrics_of(stand.counts, judge.base_rate, beta),
            criteria=dict(zip(scenario.weights, optional(values[at]), strict=True)),
        )
        for at, (name, stand, rank) in enumerate(
            zip(names, stands, ranking.ranks(merit), strict=True)
        )
    ]
    verdict = None
    if stands[0].draws is not None:
        placings, verdict = _with_certainty(placings, contenders, stands, judge, order[0])
    return Ranking(
        scenario=scenario.name,
        meaning=scenario.meaning,
        weights=scenario.weights,
        tie_break=scenario.tie_break,
        order=[placings[at] for at in order],
        lead_on=_lead_on(judge, values, order),
        baselines=_baselines(contenders, judge, beta),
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
    leader: int,
) -> tuple[list[Placing], Verdict]:
    draws = Confusion.stack(
        certainty.unless_trivial(stand.draws, stand.counts) for stand in stands if stand.draws
    )
    merit, scores = judge.merit(draws), judge.scores(draws)
    shares, spans = ranking.win_shares(merit), certainty.rank_intervals(ranking.ranks(merit))
    enough = [has_enough_cases(each.patterns) for each in contenders]
    placings = [
        structs.replace(
            placing,
            p_best=float(shares[at]),
            rank_interval=(min(spans[at][0], placing.rank), max(spans[at][1], placing.rank)),
            score_interval=percentile(scores[:, at], placing.score) if enough[at] else None,
        )
        for at, placing in enumerate(placings)
    ]
    if len(placings) == 1:
        return placings, Verdict("alone")
    threats = (merit >= merit[:, [leader]]).sum(0)
    others = (at for at in range(len(placings)) if at != leader)
    rival = max(others, key=lambda at: (threats[at], -placings[at].rank))
    if not enough[leader] or not enough[rival]:
        return placings, Verdict("few", placings[rival].tool)
    if shares[leader] >= certainty.CLEAR_SHARE and placings[rival].rank > 1:
        return placings, Verdict("clear", placings[rival].tool)
    sign = -1 if judge.method == "vikor" else 1
    lead = sign * (placings[leader].score - placings[rival].score)
    cases = min(sum(t.size for t in totals(contenders[at].patterns)) for at in (leader, rival))
    more = certainty.more_cases(lead, scores[:, leader] - scores[:, rival], cases)
    return placings, Verdict("close", placings[rival].tool, more)


def _lead_on(judge: Judge, values: Floats, order: list[int]) -> str | None:
    if len(order) < 2:
        return None
    lead = judge.weights * (np.fmax(values[order[0]], 0) - np.fmax(values[order[1]], 0))
    return list(judge.scenario.weights)[lead.argmax()] if lead.max() > 1e-12 else None


def _baselines(contenders: Sequence[Contender], judge: Judge, beta: float) -> list[Baseline]:
    """Return the baselines on the cases of the tool that has most, if any has benign ones."""
    classes = (totals(each.patterns) for each in contenders)
    sizes = [(attacks.mass, benign.mass) for attacks, benign in classes if benign.mass]
    if not sizes or judge.pooled_key:
        return []
    has_score = judge.method in ("wsm", "wpm") and not judge.extra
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
    if judge.method != "wsm" or not (
        found := sensitivity.least_weight_change(judge, counts, winner)
    ):
        return None
    rival, target, weights = found
    criteria = list(judge.scenario.weights)
    moved = float(weights[target] - judge.weights[target])
    return WeightChange(
        names[rival], moved, criteria[target], dict(zip(criteria, weights.tolist(), strict=True))
    )
