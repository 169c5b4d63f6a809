"""A whole tuning, from each tool's recommended setting to the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from msgspec import structs

from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import crossfit, targets
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.rules import rule_figures
from detectrank.methods.tuning.choice import Candidate, held_to_target
from detectrank.methods.tuning.later import over_time
from detectrank.methods.tuning.money import best_combination, break_even
from detectrank.methods.tuning.objectives import Objective
from detectrank.methods.tuning.points import CostModel, slope_ranges
from detectrank.methods.tuning.resampling import TuningDraws, resample
from detectrank.methods.tuning.rules import with_rules_chosen
from detectrank.methods.tuning.winner import winner_of
from detectrank.model.notes import Note
from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING
from detectrank.model.rules import RulesOff
from detectrank.model.tuning import ObjectiveSummary, TunedTool, Tuning

_WITHOUT_TOOL = FLAG_NOTHING, FLAG_EVERYTHING


def with_confidence(
    tools: Sequence[Candidate],
    confidence: float,
    plan: ResamplingPlan,
    choosing_rules: Sequence[Dataset] = (),
) -> list[Candidate]:
    """Return the tools at settings whose target holds on new data, whichever of them wins.

    In the datasets that are `choosing_rules`, a setting is the rules that are off.
    """
    risk = float(targets.risk_of_each(confidence, len(tools))) if confidence else None
    datasets = {tool.name: dataset for dataset in choosing_rules for tool in dataset.tools}

    def chosen(tool: Candidate) -> Candidate:
        if (dataset := datasets.get(tool.evidence.name)) and (hits := tool.evidence.rule_hits()):
            marked = tool.evidence.rule_hits(marked_only=True) if hits.is_estimated else hits
            tool = replace(tool, rules=rule_figures(marked))
            return with_rules_chosen(tool, dataset, hits, risk, plan)
        return held_to_target(tool, risk) if risk and tool.evidence.is_counted else tool

    return list(map(chosen, tools))


def tuning_of(
    datasets: Sequence[Dataset],
    tools: Sequence[Candidate],
    objective: Objective,
    *,
    confidence: float,
    events: float | None,
    plan: ResamplingPlan,
    later: Sequence[Dataset] = (),
    has_prices: bool = False,
) -> Tuning:
    """Return the figures of a tuning. Its inputs, notes and problems are left to be added."""
    resampled = _resampled(datasets, tools, plan)
    found = winner_of(tools, resampled, objective)
    cost_model = CostModel(objective.base_rate, objective.costs, events, objective.days)
    tuned = [
        _tuned(tool, resampled.get(tool.evidence.name), found.p_best, cost_model) for tool in tools
    ]
    tuned = over_time(tuned, tools, datasets, later, objective, plan)
    if has_prices:
        tuned = [
            structs.replace(
                each,
                price=tool.price * (cost_model.period or 0.0),
                break_even=break_even(tool, tools, resampled, cost_model),
            )
            for each, tool in zip(tuned, tools, strict=True)
        ]
    ends = objective.without_tool(tools[0].counts[0])
    nothing, *everything = cost_model.points(_WITHOUT_TOOL[: len(ends.tp)], ends, False)
    every_setting = [(each.evidence.name, each.settings, each.counts) for each in tools]
    return Tuning(
        objective=ObjectiveSummary(
            objective.name,
            target=objective.target if objective.has_target else None,
            miss_cost=objective.costs.miss if objective.costs else None,
            false_alarm_cost=objective.costs.false_alarm if objective.costs else None,
            confidence=confidence,
            alarm_cost=objective.costs.alarm if objective.costs else 0.0,
        ),
        slope=objective.costs.slope if objective.costs else None,
        base_rate=objective.base_rate,
        events=events,
        winners=found.winners,
        verdict=found.verdict,
        tools=tuned,
        combination=best_combination(datasets, tools, cost_model, plan) if has_prices else None,
        timeline=next((each.timeline for each in datasets if each.timeline), None),
        flag_nothing=nothing,
        flag_everything=next(iter(everything), None),
        envelope=[] if has_prices or not everything else slope_ranges(every_setting),
    )


def notes(tools: Sequence[Candidate]) -> Iterator[Note]:
    choices = (each for tool in tools if (each := tool.evidence.choices))
    if not all(crossfit.can_fold(each.outcomes) for each in choices):
        yield Note("none-held-out")


def _resampled(
    datasets: Sequence[Dataset], tools: Sequence[Candidate], plan: ResamplingPlan
) -> dict[str, TuningDraws]:
    by_name = {tool.evidence.name: tool for tool in tools}
    found: dict[str, TuningDraws] = {}
    in_order = sorted(datasets, key=lambda dataset: min(e.name for e in dataset.tools))
    for number, dataset in enumerate(in_order):
        own = [by_name[evidence.name] for evidence in dataset.tools]
        found |= resample(dataset, own, plan.branch(number), plan)
    return found


def _tuned(
    tool: Candidate, draws: TuningDraws | None, p_best: dict[str, float], cost_model: CostModel
) -> TunedTool:
    evidence, costs = tool.evidence, cost_model.costs
    if tool.best is None:  # with no setting to recommend, no workload is promised
        cost_model = replace(cost_model, events=None)
    free, cost_model = cost_model, cost_model.priced(tool.price)
    points = cost_model.points(tool.settings, tool.counts, evidence.is_counted)
    best, face_value = (None if at is None else points[at] for at in (tool.best, tool.face_value))
    held_out, savings = None, []
    if costs:  # using no tool is always an option
        ends = tool.objective.without_tool(tool.counts[0])
        points += free.points(_WITHOUT_TOOL[: len(ends.tp)], ends, evidence.is_counted)
    # A tool that only its price keeps out is still shown at its best.
    if (end := replace(tool, price=0).cheaper_without) is not None:
        best = points[len(tool.settings) + end]
    elif best and draws:
        if draws.on_new_data:
            best = cost_model.with_intervals(best, draws.on_new_data)
        if draws.held_out:
            (held_out,) = cost_model.points([""], draws.held_out[None], True)
    if best and tool.best is not None and end is None:
        best = structs.replace(best, incidents=evidence.incidents_at(tool.settings[tool.best]))
    if costs and best:
        savings = (costs.of(ends) - (best.cost or 0)).tolist()
    against_nothing, against_everything, *_ = *savings, None, None
    off = None if tool.best is None else tool.settings[tool.best]
    return TunedTool(
        name=evidence.name,
        best=best,
        face_value=face_value and structs.replace(face_value, workload=None),
        sample_size=tool.sample_size and tool.sample_size / tool.objective.unit,
        sample_needed=tool.sample_needed and ceil(tool.sample_needed / tool.objective.unit),
        held_out=held_out,
        p_best=p_best.get(evidence.name),
        saving_against_nothing=against_nothing,
        saving_against_everything=against_everything,
        auc=evidence.own_metrics().get("auc"),
        lower_is_suspicious=evidence.lower_is_suspicious,
        yes_or_no=evidence.yes_or_no,
        unjudged=evidence.unjudged or 0,
        incomplete=evidence.incomplete,
        hull=slope_ranges([(evidence.name, tool.settings, tool.counts)]),
        points=points,
        rules=list(tool.rules),
        rules_off=list(off.rules) if isinstance(off, RulesOff) else [] if tool.by_rules else None,
    )
