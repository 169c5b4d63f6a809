"""What people decided about findings, in one set of words for every product."""

from collections.abc import Iterable
from typing import Literal

Triage = Literal[
    "confirmed",
    "fixed",
    "false positive",
    # These close a finding without saying that it is wrong.
    "won't fix",
    "used in tests",
    "accepted risk",
    "out of scope",
    "duplicate",
    "removed",
    "dismissed",
]

AND = " + "  # between the tools, rules or decisions in one cell of a key
MARKS: dict[str, bool] = {"confirmed": True, "fixed": True, "false positive": False}


def status_of(triage: Triage | None) -> str | None:
    """Return the status of a finding that was triaged so."""
    if triage in ("fixed", "removed"):
        return "absent"
    return None if triage in (None, "confirmed") else "suppressed"


def entry(tool: str, triage: str) -> str:
    """Return a decision as a key's column triage lists it."""
    return f"{tool}: {triage}"


def cell_of(decisions: Iterable[tuple[str, str]]) -> str:
    """Return the cell for some findings, each given as its tool and its triage, if it has any."""
    return AND.join(sorted({entry(tool, triage) for tool, triage in decisions if triage}))


def marks_in(cell: str) -> set[bool]:
    """Return the marks that the decisions in such a cell imply. If there are two, they conflict."""
    decisions = (each.rpartition(": ") for each in cell.split(AND))
    return {MARKS[said] for tool, _, said in decisions if tool and said in MARKS}


def mark_of(cell: str) -> bool | None:
    """Return the mark that those decisions agree on, if there is one."""
    return marks.pop() if len(marks := marks_in(cell)) == 1 else None
