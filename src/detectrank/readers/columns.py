"""Columns that keys, findings tables and rule maps have in common."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from detectrank.model.names import normalise
from detectrank.readers.column_names import CWE
from detectrank.readers.cwes import cwes_in
from detectrank.readers.tables.cells import nameless
from detectrank.readers.tables.table import InputTable

_LAST_LINE = 10**9
_DASH = "[-\u2013]"
_RANGE = re.compile(rf"(\d{{1,9}}) *{_DASH} *(\d{{1,9}})")
_NO_CWE = re.compile(r"(?i)|-1?|(cwe-)?0|n/?a|none|null|unknown|nvd-cwe-\w+")
_GUARDED = re.compile(r"^'(?=\s*[-=+@])")  # as written for spreadsheets, so that it is no formula


def optional_text(table: InputTable, *spellings: str) -> list[str | None]:
    """Return a column's cells, with None for an empty one or for all if there is no column."""
    if (column := table.find(*spellings)) is None:
        return [None] * len(table)
    cells = table.text(column)
    return [_GUARDED.sub("", cell) if cell[:1] == "'" else cell or None for cell in cells]


def one_spelling(labels: Sequence[str | None]) -> list[str | None]:
    """Return labels, with those that differ only in case, spacing or a full stop made alike."""
    counts = Counter(filter(None, labels))
    plain = {label: normalise(label).rstrip(".") for label in counts}
    usual = {plain[label]: label for label, _ in reversed(counts.most_common())}
    spelled = {label: usual[plain[label]] for label in counts}
    return [spelled.get(label or "") for label in labels]


def cwe_column(table: InputTable, optional: bool = False) -> list[tuple[int, ...]]:
    if optional and table.find(*CWE) is None:
        return [()] * len(table)
    column = table.column(*CWE)
    cells = table.text(column)
    read = {cell: cwes_in(cell) for cell in set(cells)}
    bad = {c for c, cwes in read.items() if not cwes and not (optional and _NO_CWE.fullmatch(c))}
    if bad:
        wrong = np.array([cell in bad for cell in cells])
        table.refuse(wrong, column, "is not a CWE", "Write its number, such as 89 or CWE-89")
    return [read[cell] for cell in cells]


def line_column(table: InputTable, *spellings: str) -> list[tuple[int | None, int | None]]:
    """Return each cell's line, and the last line where it is a range such as 12-14."""
    if (column := table.find(*spellings)) is None:
        return [(None, None)] * len(table)
    has_dashes = nameless(table.frame[column]).cast(str).str.contains(_DASH).any()
    cells = table.text(column) if has_dashes else []
    ranges = {cell: found for cell in set(cells) if (found := _RANGE.fullmatch(cell))}
    if ranges and all(cell in ranges or re.fullmatch(r"\d{0,9}", cell) for cell in cells):
        pairs = (ranges[cell].groups() if cell in ranges else (cell or 0, 0) for cell in cells)
        return [(int(first) or None, int(last) or None) for first, last in pairs]
    lines = np.nan_to_num(table.numbers(column, whole=True, optional=True))
    table.refuse((lines < 0) | (lines > _LAST_LINE), column, "is not a line number", "Correct it")
    return [(line or None, None) for line in lines.astype(int).tolist()]
