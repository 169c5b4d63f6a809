"""The words and small formats that several views share."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from detectrank.methods.metrics import METRICS
from detectrank.model.evaluation import Counts
from detectrank.model.result import Result
from detectrank.render.document import DASH, Section, Text, amount, decimal, percent, series

INCOMPLETE = " (incomplete)"
_MOST_WARNINGS = 4
_PROBLEMS = "Problems with the reports"
CELLS = ("Caught", "Missed", "False alarms", "Quiet")
OUTCOMES = {  # by whether a case is an attack, and whether it is flagged
    (True, True): "caught",
    (True, False): "missed",
    (False, True): "false alarm",
    (False, False): "quiet",
}


class Named(Protocol):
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
    label = "FPR" if metric == "fpr" else metric_label(metric)
    return label[:1].upper() + label[1:]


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


def shown_names(tools: Iterable[Named]) -> dict[str, str]:
    """Return each tool's name as it is shown: an incomplete scan is marked wherever it appears."""
    return {tool.name: tool.name + INCOMPLETE * tool.incomplete for tool in tools}


def some(names: Sequence[str], most: int = 3, word: str = "and") -> str:
    """Return a few names in a sentence, and how many more there are."""
    rest = len(names) - most
    return series([*names[:most], f"{rest} others"] if rest > 1 else names, word)


def roll_call(tools: Sequence[Named]) -> str:
    """Return the tools' names or, of many, their number."""
    return series(list(shown_names(tools).values())) if len(tools) < 5 else f"{len(tools)} tools"


def only_first(most: int, tools: int) -> str:
    """Return the end of a caption for a chart that has no room for all the tools."""
    return f" The best {most} of {tools} tools are drawn." if tools > most else ""


def file_stem(kind: str, place: int, name: str) -> str:
    """Return a chart's name that is safe for a file, whatever a user's `name` holds."""
    return "-".join([kind, str(place), *re.findall("[a-z0-9]+", name.lower()[:40])])


def incomplete_scans(tools: Sequence[Named]) -> list[Text]:
    names = [tool.name for tool in tools if tool.incomplete]
    text = f"Incomplete scan by {some(names)}: what was not scanned counts as not flagged."
    return [Text(text, "warning")] if names else []


def warnings(tools: Sequence[Named]) -> list[Text]:
    """Return the tools' problems, one that several have said once."""
    having: dict[str, list[str]] = {}
    for tool, name in zip(tools, shown_names(tools).values(), strict=True):
        for problem in tool.problems:
            having.setdefault(problem, []).append(name)
    return [Text(f"{', '.join(names)}: {problem}", "warning") for problem, names in having.items()]


def warnings_in_brief(tools: Sequence[Named]) -> list[Text]:
    """Return the warnings for a first screen, on which many would bury the answer."""
    if len(found := warnings(tools)) <= _MOST_WARNINGS:
        return found
    having = some([tool.name for tool in tools if tool.problems])
    return [Text(f"The reports of {having} have problems: see {_PROBLEMS}, below.", "warning")]


def problems_section(tools: Sequence[Named]) -> Section:
    """Return the warnings for which the first screen has no room."""
    found = warnings(tools)
    return Section(_PROBLEMS, found if len(found) > _MOST_WARNINGS else [])


def notes_section(result: Result, *first: str, title: str = "Notes") -> Section:
    return Section(title, [Text(note, "note") for note in (*first, *result.notes) if note])
