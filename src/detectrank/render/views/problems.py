"""The tools' problems and a result's notes, as every view shows them."""

from collections.abc import Sequence

from detectrank.model.result import Result
from detectrank.render.document import Section, Text
from detectrank.render.words import ShownTool, shown_names, some

_MOST_WARNINGS = 4
_PROBLEMS = "Problems with the reports"


def incomplete_scans(tools: Sequence[ShownTool]) -> list[Text]:
    names = [tool.name for tool in tools if tool.incomplete]
    text = f"Incomplete scan by {some(names)}: what was not scanned counts as not flagged."
    return [Text(text, "warning")] if names else []


def warnings(tools: Sequence[ShownTool]) -> list[Text]:
    """Return the tools' problems, one that several have said once."""
    having: dict[str, list[str]] = {}
    for tool, name in zip(tools, shown_names(tools).values(), strict=True):
        for problem in tool.problems:
            having.setdefault(problem, []).append(name)
    return [Text(f"{', '.join(names)}: {problem}", "warning") for problem, names in having.items()]


def warnings_in_brief(tools: Sequence[ShownTool]) -> list[Text]:
    """Return the warnings for a first screen, on which many would bury the answer."""
    if len(found := warnings(tools)) <= _MOST_WARNINGS:
        return found
    having = some([tool.name for tool in tools if tool.problems])
    return [Text(f"The reports of {having} have problems: see {_PROBLEMS}, below.", "warning")]


def problems_section(tools: Sequence[ShownTool]) -> Section:
    """Return the warnings for which the first screen has no room."""
    found = warnings(tools)
    return Section(_PROBLEMS, found if len(found) > _MOST_WARNINGS else [])


def notes_section(result: Result) -> Section:
    return Section("Notes", [Text(note, "note") for note in result.notes])
