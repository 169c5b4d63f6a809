"""Which rows of a key's table count, and which of them are places of one case."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs

from detectrank.errors import quoted
from detectrank.model.key_sheet import CHANGED, OUT_OF_USE
from detectrank.model.names import normalise
from detectrank.model.scan import Case
from detectrank.readers.columns import optional_text
from detectrank.readers.tables.table import ROW, InputTable


class CountedRows(NamedTuple):
    marks: list[bool | None]
    cases: list[Case]
    counted: list[int]  # the rows that are in use, and only the first of a case with several
    other_places: list[Case]


def counted_rows(table: InputTable, marks: list[bool | None], cases: list[Case]) -> CountedRows:
    """Return the rows as a key counts them."""
    statuses = statuses_of(table)
    joined = joined_rows(table, cases, marks, statuses)
    marks, cases, other_places = shared_marks(marks, joined), list(cases), {}
    for first, *others in joined:
        severity = next(filter(None, (cases[row].severity for row in (first, *others))), None)
        case = structs.replace(cases[first], vulnerable=bool(marks[first]), severity=severity)
        cases[first] = case
        for row in others:
            other_places[row] = structs.replace(cases[row], id=case.id, vulnerable=case.vulnerable)
    counted = [
        row
        for row, status in enumerate(statuses)
        if status not in OUT_OF_USE and row not in other_places
    ]
    return CountedRows(marks, cases, counted, list(other_places.values()))


def statuses_of(table: InputTable) -> list[str]:
    """Return what became of each row's code; "" where the row holds as it is."""
    cells = optional_text(table, "row status")
    normalised = {cell: normalise(cell or "") for cell in set(cells)}
    return [normalised[cell] for cell in cells]


def joined_rows(
    table: InputTable, cases: Sequence[Case], marks: Sequence[bool | None], statuses: Sequence[str]
) -> list[list[int]]:
    """Return the rows of each case that has several places, the row that the others name first."""
    named = optional_text(table, "same as")
    if not any(named):
        return []
    rows = {(case.project, case.id): row for row, case in enumerate(cases)}
    firsts = [rows.get((c.project, name or c.id)) for c, name in zip(cases, named, strict=True)]
    column = table.column("same as")
    unknown = np.array([first is None for first in firsts])
    table.refuse(unknown, column, "is the id of no row", "Write the id of the case's first row")
    chained = np.array([first is not None and firsts[first] != first for first in firsts])
    table.refuse(chained, column, "is itself the same as another row", "Write the id of that row")
    groups = defaultdict(list)
    for row in sorted(range(len(cases)), key=lambda row: firsts[row] != row):
        awaits_review = statuses[row] == CHANGED and marks[row] is None
        if statuses[row] not in OUT_OF_USE and not awaits_review:
            groups[firsts[row]].append(row)
    for group in groups.values():
        said = {marks[row]: row for row in group}
        if True in said and False in said:
            cause = (
                f"the row is false, but row {table.frame[ROW][said[True]]} of the same case, "
                f"{quoted(cases[group[0]].id)}, is true"
            )
            raise table.error(cause, "Give them one mark, or clear same_as", said[False])
    return [group for group in groups.values() if len(group) > 1]


def shared_marks(marks: Sequence[bool | None], joined: list[list[int]]) -> list[bool | None]:
    """Return the marks, with that of any place of a case given to all of them."""
    shared = list(marks)
    for group in joined:
        mark = next((marks[row] for row in group if marks[row] is not None), None)
        for row in group:
            shared[row] = mark
    return shared
