"""Checks of arguments. Messages use the command's option, which names the keyword argument too."""

from collections.abc import Collection
from math import inf, isfinite

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.methods.cost import Costs
from detectrank.methods.inference.bootstrap import ResamplingPlan

GIVE_BASE_RATE = "Give the share of your events that are attacks"
_FEWEST_REPLICATES = 100


def check_number(option: str, value: float | None, low: float = -inf, high: float = inf) -> None:
    if value is not None and not (isfinite(value) and low <= value <= high):
        floor = f" of {low:g} or more" if low > -inf else ""
        span = f" from {low:g} to {high:g}" if high < inf else floor
        raise InputError(f"{option} is {value:g}", f"Give a finite number{span}")


def check_base_rate(base_rate: float | None) -> None:
    if base_rate is not None and not 0 < base_rate < 1:
        remedy = "Give the share of attacks as a fraction between 0 and 1, such as 0.01"
        raise InputError(f"--base-rate is {base_rate:g}", remedy)


def costs_of(
    miss: float | None,
    false_alarm: float | None,
    base_rate: float | None,
    alarm: float | None = None,
) -> Costs:
    given = {"--miss-cost": miss, "--false-alarm-cost": false_alarm, "--alarm-cost": alarm}
    for option, cost in given.items():
        check_number(option, cost, 0, limits.GREATEST_COST)
    false_alarm = false_alarm if alarm is None else false_alarm or 0
    if miss is None or false_alarm is None or not miss + false_alarm + (alarm or 0):
        raise InputError(
            "a cost is missing, or both are 0",
            "Give --miss-cost, and --false-alarm-cost or --alarm-cost",
        )
    return Costs(float(miss), float(false_alarm), base_rate, float(alarm or 0))


def check_cr_limit(cr_limit: float) -> None:
    if not 0 < cr_limit < inf:
        raise InputError(f"--cr-limit is {cr_limit}", "Give a number above 0, such as 0.1 or 0.2")


def check_resampling(replicates: int, seed: int) -> None:
    check_number("--seed", seed, 0)
    check_number("--replicates", replicates, _FEWEST_REPLICATES)
    limits.REPLICATES.check(replicates)


def check_choice(option: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{option} is {quoted(value)}", f"Choose from {listed(choices, 30)}")


def check_fpr_range(low: float, high: float) -> None:
    if not 0 <= low < high <= 1:
        cause = f"the false-positive rates {low:g} to {high:g} are no range for a partial AUC"
        raise InputError(cause, "Give rising rates from 0 to 1")


def plan_of(replicates: int, seed: int) -> ResamplingPlan:
    check_resampling(replicates, seed)
    return ResamplingPlan(replicates, (seed,))
