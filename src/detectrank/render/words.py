"""The words and small formats that several views share."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from detectrank.methods.metrics import METRICS
from detectrank.model.evaluation import Counts, Intervals
from detectrank.render.document import DASH, Record, capitalised, series
from detectrank.render.numbers import amount, decimal, percent

CELLS = ("Caught", "Missed", "False alarms", "Quiet")
OUTCOMES = {  # by whether a case is an attack, and whether it is flagged
    (True, True): "caught",
    (True, False): "missed",
    (False, True): "false alarm",
    (False, False): "quiet",
}


class ShownTool(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def incomplete(self) -> bool: ...
    @property
    def problems(self) -> list[str]: ...


def metric_label(metric: str) -> str:
    if metric in METRICS:
        return METRICS[metric].label
    if metric.startswith("recall_"):
        return f"recall of {metric.removeprefix('recall_')} flaws"
    return "paired recall" if metric == "paired_recall" else metric


def heading(metric: str) -> str:
    return "FPR" if metric == "fpr" else capitalised(metric_label(metric))


def figure(metric: str, value: float | None) -> str:
    if metric in METRICS and METRICS[metric].is_amount:
        return amount(value)
    is_percent = METRICS[metric].is_percent if metric in METRICS else "recall" in metric.split("_")
    return percent(value) if is_percent else decimal(value)


def exact_percent(share: float) -> str:
    """Return a share that the user chose, as a percentage with all its digits."""
    return f"{100 * share:g}%"


def span(metric: str, interval: tuple[float, float] | None) -> str:
    return " to ".join(figure(metric, end) for end in interval) if interval else DASH


def tally(count: float | None) -> str:
    """Return a count, which as a mean or a sum of weights may have a fraction."""
    return amount(count and (round(count, 1) if count >= 1 else float(f"{count:.2g}")))


def cells(counts: Counts | None) -> list[str]:
    """Return counts in the order of CELLS."""
    if counts is None:
        return [DASH] * 4
    return [tally(cell) for cell in (counts.tp, counts.fn, counts.fp, counts.tn)]


def setting_words(setting: str | None, threshold: float | None, lower_is_suspicious: bool) -> str:
    """Return a setting as the user applies it. A threshold is never rounded."""
    if threshold is None:
        return setting or ""
    return f"score {'<=' if lower_is_suspicious else '>='} {threshold!r}".removesuffix(".0")


def shown_name(tool: ShownTool) -> str:
    """Return a tool's name as it is shown: an incomplete scan is marked wherever it appears."""
    return f"{tool.name} (incomplete)" if tool.incomplete else tool.name


def shown_names(tools: Iterable[ShownTool]) -> dict[str, str]:
    return {tool.name: shown_name(tool) for tool in tools}


def with_setting(name: str, setting: str) -> str:
    return f"{name} with {setting}" if setting else name


def as_subject(name: str, setting: str) -> str:
    """Return a tool with its setting, as the subject of a sentence."""
    return f"{name}, with {setting}," if setting else name


def interval_columns(intervals: Intervals) -> Record:
    """Return the ends of some intervals as columns of a CSV."""
    return {
        f"{name}_{side}": end
        for name, ends in intervals.items()
        for side, end in zip(("low", "high"), ends, strict=True)
    }


def some(names: Sequence[str], most: int = 3, word: str = "and") -> str:
    """Return a few names in a sentence, and how many more there are."""
    rest = len(names) - most
    return series([*names[:most], f"{rest} others"] if rest > 1 else names, word)


def names_or_number(tools: Sequence[ShownTool]) -> str:
    """Return the tools' names or, of many, their number."""
    return series(list(shown_names(tools).values())) if len(tools) < 5 else f"{len(tools)} tools"


def only_first(most: int, tools: int) -> str:
    """Return the end of a caption for a chart that has no room for all the tools."""
    return f" The best {most} of {tools} tools are drawn." if tools > most else ""


def file_stem(kind: str, place: int, name: str) -> str:
    """Return a chart's name that is safe for a file, whatever a user's `name` holds."""
    return "-".join([kind, str(place), *re.findall("[a-z0-9]+", name.lower()[:40])])
