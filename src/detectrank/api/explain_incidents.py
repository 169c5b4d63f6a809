"""`explain`, for tools that are judged against incidents."""

from collections.abc import Sequence

from msgspec import structs

from detectrank.api.inputs import in_words
from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.inputs import LoadedInputs
from detectrank.model.explanation import Explanation
from detectrank.model.names import normalise
from detectrank.model.notes import EMPTY_FILE, Note
from detectrank.readers.logs.formats import log_format
from detectrank.readers.reports.formats import is_report
from detectrank.readers.scores.headings import TIME
from detectrank.readers.source import Source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table


def is_over_time(source: Source) -> bool:
    """Tell an alert log, or a table with times, from a scanner's report."""
    return bool(log_format(source) or (not is_report(source) and find_table(source, has(TIME))))


def explain_incidents(loaded: LoadedInputs, asked: Sequence[str], at: str | None) -> Explanation:
    """Return what each tool made of each incident, or of those with the names `asked`."""
    if at:
        raise InputError("--at is for scanner reports", "Name an incident with --case")
    tools = [own for tool in loaded.tools if (own := tool.incident_accounts())]
    if not tools:
        cause = "these inputs have no incidents to explain"
        raise InputError(cause, "Give a table of start and end after --truth")
    names = [each.incident.name for each in tools[0].incidents]
    for name in asked:
        if normalise(name) not in map(normalise, names):
            raise InputError(f"there is no incident {quoted(name)}", f"They are {listed(names, 3)}")
    if wanted := set(map(normalise, asked)):
        tools = [
            structs.replace(
                tool,
                incidents=[e for e in tool.incidents if normalise(e.incident.name) in wanted],
                rules=[],
            )
            for tool in tools
        ]
    empty = [
        Note("taken-as-clean", {"name": tool.name})
        for tool in loaded.tools
        if any(problem.code == EMPTY_FILE for problem in tool.problems)
    ]
    return Explanation(
        inputs=loaded.provenance(),
        notes=in_words([*empty, *loaded.notes]),
        key=None,
        asked=list(asked),
        tools=[],
        incidents=tools,
    )
