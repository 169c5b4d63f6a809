"""One scenario's ranking of all the tools, and what would change it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detectrank.methods import mcdm, ranking, sensitivity
from detectrank.methods.comparison.resampled import ResampledTool, SettingEstimate
from detectrank.methods.comparison.verdicts import (
    unjudged_rival,
    verdict_in_doubt,
    verdict_of,
    with_certainty,
)
from detectrank.methods.counting import totals
from detectrank.methods.inference.bootstrap import ResamplingPlan, has_enough_cases
from detectrank.methods.inference.guessing import beats_guessing, is_guessing
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion, defined
from detectrank.methods.plain_values import (
    breakdown_of,
    counts_of,
    metrics_of,
    name_in,
    optional,
    threshold_in,
)
from detectrank.methods.ranking import ScenarioScorer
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
    tools: Sequence[ResampledTool],
    estimates: Sequence[SettingEstimate],
    scorer: ScenarioScorer,
    plan: ResamplingPlan,
    options: MetricOptions,
) -> Ranking:
    """Return the ranking of tools, which are in order of name, each at its estimate."""
    names, scenario = [each.name for each in tools], scorer.scenario
    counts = Confusion.stack(estimate.scored for estimate in estimates)
    p_values = np.array([each.p_guessing for each in tools])
    shown = beats_guessing(p_values)
    enough = np.array([has_enough_cases(each.outcomes) for each in tools])
    is_informed = Confusion.stack(estimate.counts for estimate in estimates).informedness > 0
    at_face_value = is_informed & [not each.evidence.is_counted for each in tools]
    standings = ranking.standings(shown | at_face_value, p_values, enough, is_informed)
    scorer = replace(scorer, standings=standings)
    if nobody_wins := is_guessing(p_values, enough, is_informed):
        shown = np.zeros_like(shown)
    merit, scores, values = scorer.merit(counts), scorer.scores(counts), scorer.values(counts)
    order = (-merit).argsort(kind="stable").tolist()
    weight_shares = sensitivity.shares_of_all_weights(scorer, counts, plan.generator())
    placings = [
        Placing(
            tool=name,
            rank=int(rank),
            score=float(scores[at]),
            weight_share=float(weight_shares[at]),
            setting=name_in(estimate.setting),
            threshold=threshold_in(estimate.setting),
            cross_fitted=estimate.held_out is not None,
            above_chance=None if np.isnan(p_values[at]) else bool(shown[at]),
            standing=int(standings[at]),
            p_guessing=defined(p_values[at]),
            counts=counts_of(estimate.counts, tools[at].evidence.is_counted),
            metrics=metrics_of(estimate.counts, options),
            held_out=breakdown_of("held out", estimate.held_out, options)
            if estimate.held_out
            else None,
            caught_range=tools[at].evidence.leeway(estimate.setting).caught_range(estimate.counts),
            incidents=tools[at].evidence.incidents_at(estimate.setting),
            criteria=dict(zip(scenario.weights, optional(values[at]), strict=True)),
        )
        for at, (name, estimate, rank) in enumerate(
            zip(names, estimates, ranking.ranks(merit), strict=True)
        )
    ]
    verdict = None
    if all(estimate.draws is not None for estimate in estimates):
        placings, decision = with_certainty(placings, tools, estimates, scorer, order)
        verdict = verdict_of(decision, tools, order[0])
    in_doubt = verdict_in_doubt(tools, estimates, scorer, order, bool(nobody_wins))
    if in_doubt or nobody_wins:
        verdict = in_doubt or Verdict("guessing")
    elif (rival := unjudged_rival(tools, estimates, scorer, order)) is not None:
        verdict = Verdict("unjudged", names[rival])
    return Ranking(
        scenario=scenario.name,
        meaning=scenario.meaning,
        weights=scenario.weights,
        tie_break=scenario.tie_break,
        order=[placings[at] for at in order],
        lead_on=_lead_on(scorer, counts, order),
        baselines=_baselines(tools, replace(scorer, standings=None), options),
        verdict=verdict,
        winners_by_method={
            method: winners(names, replace(scorer, method=method).merit(counts))
            for method in mcdm.METHODS
        },
        winners_by_base_rate=_by_base_rate(names, scorer, counts),
        weight_change=_weight_change(names, scorer, counts, order[0]),
    )


def winners(names: Sequence[str], merit: Ints) -> list[str]:
    return [names[at] for at in np.flatnonzero(merit == merit.max()).tolist()]


def _lead_on(scorer: ScenarioScorer, counts: Confusion, order: list[int]) -> str | None:
    if len(order) < 2:
        return None
    first, second = sensitivity.summands(scorer, counts)[order[:2]]
    lead = scorer.weights * (first - second)
    return list(scorer.scenario.weights)[lead.argmax()] if lead.max() > 1e-12 else None


def _baselines(
    tools: Sequence[ResampledTool], scorer: ScenarioScorer, options: MetricOptions
) -> list[Baseline]:
    """Return the baselines on the cases of the tool that has most, if any has benign ones."""
    classes = (totals(each.outcomes) for each in tools if each.outcomes.knows_tn)
    sizes = [
        (attacks.weight_sum, benign.weight_sum) for attacks, benign in classes if benign.weight_sum
    ]
    if not sizes or any(each.outcomes.amounts is not None for each in tools):
        return []
    has_score = scorer.on_fixed_scale is scorer and not scorer.extra
    return [
        Baseline(
            name,
            float(scorer.scores(counts[None])[0]) if has_score else None,
            metrics_of(counts, options),
        )
        for name, counts in ranking.baselines(*max(sizes, key=sum)).items()
    ]


def _by_base_rate(
    names: list[str], scorer: ScenarioScorer, counts: Confusion
) -> list[BaseRateSpan]:
    if np.isnan(counts.fpr).all():
        return []
    spans = sensitivity.winners_by_base_rate(scorer, counts)
    return [BaseRateSpan(low, high, [names[at] for at in tools]) for low, high, tools in spans]


def _weight_change(
    names: list[str], scorer: ScenarioScorer, counts: Confusion, winner: int
) -> WeightChange | None:
    if scorer.on_fixed_scale is not scorer or not (
        found := sensitivity.least_weight_change(scorer, counts, winner)
    ):
        return None
    rival, target, weights = found
    criteria = list(scorer.scenario.weights)
    moved = float(weights[target] - scorer.weights[target])
    return WeightChange(
        names[rival], moved, criteria[target], dict(zip(criteria, weights.tolist(), strict=True))
    )
