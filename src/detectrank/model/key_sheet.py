"""A key's table as its user keeps it, to be changed and written back with nothing lost."""

from dataclasses import dataclass, field

from msgspec import Struct

from detectrank.model.scan import Case
from detectrank.model.triage import mark_of

RowCells = dict[str, str]  # by heading; a cell that is not there is empty

# What the column row_status may say.
CHANGED = "changed"  # its code was edited after it was marked
RETIRED = "retired"  # its code is gone
FIXED = "fixed"  # it was imported as a finding that later scans no longer had
UNMAPPED = "unmapped"  # it was imported for its triage, but has no CWE to be matched by
OUT_OF_USE = (RETIRED, FIXED, UNMAPPED)


def is_sampled(mark: bool | None, status: str, triage: str | None) -> bool:
    """Tell whether a row is one of its tools' findings like any other, for an estimate.

    Triage marks the rows that people cared to close, and a changed row may have been fixed.
    """
    if mark is None:
        return status != CHANGED
    return not triage or mark_of(triage) is None


@dataclass(frozen=True)
class KeySheet:
    """Every row and column of a key, as text."""

    columns: list[str]
    rows: list[RowCells]
    # The user's heading for each of our columns that the key has, such as {"file": "Path"}.
    headings: dict[str, str] = field(default_factory=dict)
    titles: list[list[str]] = field(default_factory=list)  # the rows above the header
    # Comments and totals, by the number of rows that come before them.
    asides: dict[int, list[RowCells]] = field(default_factory=dict)

    def heading(self, column: str) -> str:
        """Return what this key calls one of our columns, or would call it."""
        return self.headings.get(column, column)


class MarkedSheet(Struct, frozen=True):
    """A sheet, and what each of its rows means."""

    sheet: KeySheet
    cases: list[Case]  # one for each row, with the path as it is written there
    marks: list[bool | None]  # None where a row is not marked
    statuses: list[str]  # a row that is `OUT_OF_USE` never counts, and needs no mark
