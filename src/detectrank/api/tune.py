"""`tune`: the best setting of each tool for one objective."""

from dataclasses import replace
from typing import Literal, Unpack

from msgspec import structs

from detectrank.api import checks, objectives
from detectrank.api.argument_types import type_checked
from detectrank.api.inputs import in_words, loaded_inputs, sentences
from detectrank.api.over_time import later_inputs, over_days
from detectrank.api.prices import prices_of
from detectrank.evidence.inputs import Request
from detectrank.evidence.options import InputOptions
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.tuning.choice import candidate
from detectrank.methods.tuning.later import unchecked
from detectrank.methods.tuning.tune import notes, tuning_of, with_confidence
from detectrank.model.arguments import TableInput
from detectrank.model.tuning import Tuning

Maximize = Literal["cid", "informedness", "f1"]


@type_checked
def tune(
    *inputs: TableInput,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    alarm_cost: float | None = None,
    tool_costs: TableInput | None = None,
    base_rate: float | None = None,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    max_false_alarms_per_day: float | None = None,
    check_on: TableInput | None = None,
    check_truth: TableInput | None = None,
    confidence: float = 0.95,
    maximize: Maximize | None = None,
    rules: bool = False,
    events: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Tuning:
    """Return each tool's best setting, which tool wins there, and how sure that is.

    Give one objective: both costs, `max_fpr`, `min_recall`, `max_false_alarms_per_day` or
    `maximize`.

    Parameters
    ----------
    *inputs
        What `compare` takes, or tables of rates.
    miss_cost
        What one missed attack costs.
    false_alarm_cost
        What one false alarm costs.
    alarm_cost
        What it costs to look at one alarm, true or false.
    tool_costs
        Each tool's price for the period: a table of tool and cost, or a mapping. The period is
        one scan of a key's code, the time that incidents cover, or so many `events`.
    base_rate
        The share of your own events that are attacks. Costs need it, except where true negatives
        mean nothing: there the counts are costed as they are.
    max_fpr
        Catch the most with at most this false-positive rate.
    min_recall
        Raise the fewest false alarms with at least this recall.
    max_false_alarms_per_day
        Catch the most incidents with at most this many false alarms a day.
    check_on
        Later inputs from the same tools, on which the chosen settings are tried.
    check_truth
        The truth of those later inputs, where it is not that of the first.
    confidence
        How sure it must be that a target holds on new data. 0 takes the data at face value.
    maximize
        Make this metric as high as it can be.
    rules
        Choose the rules to switch off, in place of a least severity.
    events
        Also give alarms, misses and money per this many events.
    seed
        The seed for resampling.

    Examples
    --------
    >>> rates = [
    ...     {"tool": "ids", "setting": "A", "fpr": 0.10, "fnr": 0.30},
    ...     {"tool": "ids", "setting": "B", "fpr": 0.25, "fnr": 0.15},
    ... ]
    >>> result = detectrank.tune(rates, miss_cost=400, false_alarm_cost=200, base_rate=0.2)
    >>> result.tools[0].best.setting, round(result.tools[0].best.cost, 2)
    ('A', 40.0)
    """
    objective = objectives.objective_of(
        (miss_cost, false_alarm_cost, alarm_cost),
        base_rate,
        max_fpr,
        min_recall,
        maximize,
        max_false_alarms_per_day,
    )
    objectives.check_confidence(confidence)
    confidence = float(confidence) if objective.has_target else 0.0
    events = objectives.events_of(events, base_rate)
    plan = checks.plan_of(ResamplingPlan.replicates, seed)
    metrics = MetricOptions(
        base_rate=base_rate, max_fpr=max_fpr, min_recall=min_recall, confidence=confidence
    )
    request = Request(options=options, metrics=metrics, for_tuning=True)
    loaded = loaded_inputs(inputs, request)
    objective = over_days(objective, loaded, events)
    later = later_inputs(check_on, check_truth, loaded, request)
    in_money = alarm_cost is not None or tool_costs is not None
    objective = objectives.as_it_applies(
        objective, loaded.tools, events, in_money and bool(loaded.key)
    )
    prices = prices_of(tool_costs, loaded, objective, events, options.get("sheet"))
    at_face_value = [
        replace(candidate(tool, objective), price=prices.get(tool.name, 0.0))
        for tool in loaded.tools
    ]
    tools = with_confidence(at_face_value, confidence, plan, loaded.datasets if rules else ())
    if rules:
        objectives.check_rules(tools, objective)
    none_meets = all(tool.best is tool.face_value is None for tool in (*at_face_value, *tools))
    if none_meets and all(tool.can_show_target for tool in tools):
        raise objectives.unmet(tools, objective)
    result = tuning_of(
        loaded.datasets,
        tools,
        objective,
        confidence=confidence,
        events=events,
        plan=plan,
        later=later,
        has_prices=tool_costs is not None,
    )
    return structs.replace(
        result,
        tools=[
            structs.replace(tuned, problems=sentences(tool.problems))
            for tuned, tool in zip(result.tools, loaded.tools, strict=True)
        ],
        group=loaded.group,
        key=loaded.key,
        inputs=loaded.provenance(),
        notes=in_words([*loaded.notes, *notes(tools), *unchecked(result, later)]),
    )
