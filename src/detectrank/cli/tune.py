"""``detectrank tune``"""

from typing import Annotated, Literal

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import (
    NO_FLAGS,
    BaseRate,
    InputFlags,
    files_in,
    with_numbers,
)
from detectrank.cli.options import File, Given, OutFile, Seed, check_suffix
from detectrank.cli.output import PRINT, Output
from detectrank.cli.parameter_help import described_by

Files = Annotated[list[Given] | None, Parameter(metavar="FILE")]


@described_by("tune:tune")
def tune(
    *inputs: Given,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    alarm_cost: float | None = None,
    tool_costs: File = None,
    base_rate: BaseRate = None,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    max_false_alarms_per_day: float | None = None,
    check_on: Files = None,
    check_truth: Files = None,
    confidence: float = 0.95,
    maximize: Literal["cid", "informedness", "f1"] | None = None,
    rules: bool = False,
    rules_out: OutFile = None,
    events: float | None = None,
    seed: Seed = 0,
    options: InputFlags = NO_FLAGS,
    output: Output = PRINT,
) -> None:
    """Find each tool's best threshold or setting for one objective.

    For example:
      detectrank tune examples/detectors/simulated-scores.csv --max-fpr 0.01

    Parameters
    ----------
    inputs
        Score tables, rates tables, counts tables or scanner reports. NAME=PATH names a tool.
    miss_cost
        What one missed attack costs. With --false-alarm-cost and --base-rate: least cost. A
        drafted or complete key needs no base rate.
    alarm_cost
        What it costs to look at one alarm, true or false. Scanners then need no base rate.
    tool_costs
        A table of tool and cost: each one's price for one scan, or for so many --events.
    check_on
        Later data from the same tools: say whether the chosen settings' promise holds there. It
        may be repeated.
    rules_out
        Do that, and write those rules to this file, one on a line.
    """
    from detectrank.render.earlier_output import check_list_replaceable
    from detectrank.render.views.tuning.rules import rules_to_switch_off

    check_suffix("rules-out", rules_out)
    if rules_out:
        check_list_replaceable(rules_out)
    output.deliver(
        lambda: detectrank.tune(
            inputs,
            miss_cost=miss_cost,
            false_alarm_cost=false_alarm_cost,
            alarm_cost=alarm_cost,
            tool_costs=tool_costs,
            base_rate=base_rate,
            max_fpr=max_fpr,
            min_recall=min_recall,
            max_false_alarms_per_day=max_false_alarms_per_day,
            check_on=check_on,
            check_truth=check_truth,
            confidence=confidence,
            maximize=maximize,
            rules=rules or rules_out is not None,
            events=events,
            seed=seed,
            **with_numbers(options),
        ),
        [*inputs, *(check_on or ()), *(check_truth or ()), tool_costs, *files_in(options)],
        lambda result: [(rules_out, rules_to_switch_off(result))] if rules_out else (),
    )
