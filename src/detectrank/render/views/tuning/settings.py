"""The tools and their settings, as every part of a tuning names and orders them."""

from math import inf

from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING
from detectrank.model.tuning import Point, SlopeRange, TunedTool, Tuning
from detectrank.render.document import Section
from detectrank.render.views.costs import SettingRates, costs_control
from detectrank.render.words import setting_words, shown_names


def setting_of(tool: TunedTool | None, point: Point | SlopeRange) -> str:
    if tool and tool.yes_or_no and point.threshold is not None:
        return ""
    return setting_words(point.setting, point.threshold, bool(tool and tool.lower_is_suspicious))


def goal_of(result: Tuning) -> str:
    """Return the field of a point that the objective judges it by."""
    alarms = "false_alarms_per_day" if result.timeline else "fpr"
    goals = {"max-fpr": "tpr", "max-false-alarms": "tpr", "min-recall": alarms}
    return goals.get(result.objective.name, result.objective.name)


def merit_of(result: Tuning, point: Point | None) -> float:
    """Return a number that orders points by the objective, the best highest."""
    goal = goal_of(result)
    value: float | None = getattr(point, goal, None)
    if goal == "fpr" and point and point.counts and value is None:
        value = point.counts.fp
    return (
        -inf
        if value is None
        else -value
        if goal in ("cost", "fpr", "false_alarms_per_day")
        else value
    )


def best_first(result: Tuning) -> list[TunedTool]:
    places = {name: place for place, name in enumerate(result.winners)}
    return sorted(
        result.tools, key=lambda tool: (places.get(tool.name, inf), -merit_of(result, tool.best))
    )


def is_as_counted(result: Tuning) -> bool:
    """Tell whether true negatives mean nothing, or incidents are counted as they came."""
    return result.flag_everything is None


def without_tool(result: Tuning) -> list[Point]:
    return [end for end in (result.flag_nothing, result.flag_everything) if end]


def is_worth_using(point: Point) -> bool:
    return point.setting not in (FLAG_NOTHING, FLAG_EVERYTHING)


def other_costs(result: Tuning) -> Section:
    names, objective = shown_names(result.tools), result.objective
    is_per_event = not (is_as_counted(result) or objective.alarm_cost)
    tools = [tool for tool in result.tools if tool.hull and is_per_event and tool.price is None]

    def options() -> dict[str, list[SettingRates]]:
        return {
            names[tool.name]: [(setting_of(tool, s), s.fpr, s.tpr) for s in tool.hull if s.tool]
            for tool in tools
        }

    control = costs_control(
        options, result.base_rate, objective.miss_cost, objective.false_alarm_cost
    )
    return Section("Try your own costs", [control] if tools else [])


def cheapest_without_tool(result: Tuning) -> Point:
    return min(without_tool(result), key=lambda end: end.cost or 0)
