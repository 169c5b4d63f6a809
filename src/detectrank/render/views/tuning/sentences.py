"""What a setting achieves, in a buyer's words."""

from collections.abc import Iterator

from detectrank.model.tuning import Point, TunedTool, Tuning
from detectrank.render.estimates import count_in, false_alarms_in, is_estimated
from detectrank.render.numbers import amount, percent
from detectrank.render.views.incidents.words import achieved, per_day, rounded
from detectrank.render.views.tuning.settings import goal_of, is_as_counted, setting_of
from detectrank.render.words import (
    as_subject,
    exact_percent,
    figure,
    metric_label,
    shown_name,
    span,
)


def classes(result: Tuning) -> tuple[str, str]:
    """Return what to call the positive and the negative cases."""
    if result.timeline:
        return "incidents", "quiet stretches"
    return ("vulnerabilities", "safe cases") if result.key else ("attacks", "benign events")


def terms(result: Tuning) -> str:
    """Return the base rate and the costs that the figures assume."""
    objective, said = result.objective, []
    if result.base_rate is not None:
        said.append(f"Attacks are {exact_percent(result.base_rate)} of events.")
    if objective.name == "cost":
        miss, false_alarm = amount(objective.miss_cost), amount(objective.false_alarm_cost)
        if objective.alarm_cost:
            more = f", and a false one {false_alarm} more" if objective.false_alarm_cost else ""
            said.append(f"A miss costs {miss} and each alarm {amount(objective.alarm_cost)}{more}.")
        else:
            said.append(f"A miss costs {miss} and a false alarm {false_alarm}.")
    if is_as_counted(result) and not result.timeline:
        said.append(
            "True negatives mean nothing here, so the counts are taken as they are."
            if result.flag_nothing.fpr is None
            else "The period is one scan of the key's code."
        )
    return " ".join(said)


def used(tool: TunedTool, point: Point) -> str:
    return as_subject(shown_name(tool), setting_of(tool, point))


def achievement(result: Tuning, point: Point) -> str:
    """Return what a point catches, raises and costs, as the rest of a sentence."""
    (attacks, benign), goal = classes(result), goal_of(result)
    recall, fpr = percent(point.tpr), percent(point.fpr, 2)
    said = f"catches {recall} of {attacks} and flags {fpr} of {benign}"
    if counts := point.counts:
        caught, in_all = (count_in(result.key, each) for each in (counts.tp, counts.positives))
        about = "about " if is_estimated(result.key) else ""
        said = f"catches {about}{caught} of {in_all} {attacks} "
        said += f"({recall}) and raises {false_alarms_in(result.key, counts.fp)}"
        said += "" if point.fpr is None else f" ({fpr} of {benign})"
    if (rate := point.false_alarms_per_day) is not None:
        said = f"catches {recall} of incidents, with {per_day(rate)}"
        said = achieved(point.incidents) if point.incidents else said
        if result.objective.name == "max-fpr":
            said += f", and flags {fpr} of {benign}"
    if goal == "cost":
        return f"{said}, at a cost of {cost_of(result, point)}"
    if goal in ("tpr", "fpr", "false_alarms_per_day"):
        return said
    needs_share = goal != "informedness" and result.base_rate is None and point.fpr is not None
    at_share = f" at the data's share of {attacks}" if needs_share else ""
    return f"{said}: {metric_label(goal)} {figure(goal, getattr(point, goal))}{at_share}"


def cost_of(result: Tuning, point: Point) -> str:
    if not is_as_counted(result) and result.tools[0].price is not None:
        return f"{amount(point.total_cost)} for {amount(result.events)} events"
    return f"{amount(point.cost)} {'in all' if is_as_counted(result) else 'per event'}"


def on_new_data(result: Tuning, tool: TunedTool, best: Point) -> Iterator[str]:
    """Yield the held-out figures, with the intervals."""
    unseen, ranges = tool.held_out, best.intervals
    if tool.held_out_later or not (unseen or ranges):
        return

    def expected(name: str, shown: str) -> str:
        between = interval(name, ranges[name]) if name in ranges else ""
        return f"{shown} ({between})" if unseen and between else between or shown

    point, (attacks, benign) = unseen or best, classes(result)
    said = f"catch {expected('tpr', percent(point.tpr))} of {attacks}"
    if (rate := point.false_alarms_per_day) is not None:
        said += f", with {expected('false_alarms_per_day', rounded(rate))} false alarms a day"
    elif point.fpr is not None:
        said += f" and flag {expected('fpr', percent(point.fpr, 2))} of {benign}"
    elif point.precision is not None:
        said += f", with {expected('precision', percent(point.precision))} of its alarms real"
    if point.cost is not None:
        said += f", at a cost of {expected('cost', amount(point.cost))}"
    yield f"On unseen cases expect {shown_name(tool)} to {said}."


def workload(result: Tuning, best: Point) -> Iterator[str]:
    if not (work := best.workload):
        return
    caught, false_alarms, misses, cost = (
        with_interval(getattr(work, name), work.intervals.get(name))
        for name in ("caught", "false_alarms", "misses", "cost")
    )
    money = "" if work.cost is None else f", costing {cost}"
    yield (
        f"Per {amount(result.events)} events: {caught} caught, {misses} missed and {false_alarms} "
        f"false alarms{money}."
    )


def interval(name: str, ends: tuple[float, float]) -> str:
    """Return the interval of one of a point's figures."""
    if name in ("cost", "false_alarms_per_day"):
        return _between(ends)
    if name == "fpr":
        return " to ".join(percent(end, 2) for end in ends)
    return span("recall" if name == "tpr" else name, ends)


def with_interval(value: float | None, ends: tuple[float, float] | None) -> str:
    return f"{amount(value)} ({_between(ends)})" if ends else amount(value)


def _between(ends: tuple[float, float]) -> str:
    return " to ".join(amount(float(f"{end:.3g}")) for end in ends)


def figure_of(point: Point | None, name: str) -> str:
    """Return one of a point's figures as text."""
    value = getattr(point, name) if point else None
    if name == "false_alarms_per_day":
        return rounded(value)
    if name in ("cost", "fpr"):
        return amount(value) if name == "cost" else percent(value, 2)
    return figure("recall" if name == "tpr" else name, value)
