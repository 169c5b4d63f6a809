"""The control that finds the cheapest tool and setting for a reader's own costs."""

from collections.abc import Callable, Mapping

from detectrank.render.document import Control

SettingRates = tuple[
    str, float | None, float | None
]  # a setting, its false-positive rate and its recall


def costs_control(
    options: Callable[[], Mapping[str, list[SettingRates]]],
    base_rate: float | None,
    miss: float | None = None,
    false_alarm: float | None = None,
) -> Control:
    """Return the control for each tool's options. What was not given starts as an example."""
    given = {"baseRate": base_rate, "miss": miss, "falseAlarm": false_alarm}
    examples = {"baseRate": 0.1, "miss": 10, "falseAlarm": 1}
    start = {name: examples[name] if value is None else value for name, value in given.items()}
    return Control(
        "costs",
        lambda: {**start, "isExample": None in given.values(), "tools": list(options().items())},
    )
