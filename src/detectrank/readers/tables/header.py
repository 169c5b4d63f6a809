"""Finding the header among the first rows, and making a table of what is under it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from detectrank import limits
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import tidy, to_numbers
from detectrank.readers.tables.table import ROW, InputTable

IsHeader = Callable[[list[str]], bool]  # it is given a row's folded cells
SEARCHED_ROWS = 100
_TOTAL = re.compile(r"(grand)?totals?:?|sum:?")


def has(*columns: str | Sequence[str]) -> IsHeader:
    """Return a test for a header with all these columns, each given as one name or several."""
    wanted = [{normalise(name) for name in ([c] if isinstance(c, str) else c)} for c in columns]
    return lambda cells: all(not spellings.isdisjoint(cells) for spellings in wanted)


def find_header(rows: Iterable[Sequence[str | None]], is_header: IsHeader) -> int | None:
    """Return the index of the first row that passes the test."""
    for index, row in enumerate(islice(rows, SEARCHED_ROWS)):
        if is_header([normalise(cell or "") for cell in row[: limits.COLUMNS.most]]):
            return index
    return None


def under_header(source: Source, header: Sequence[str | None], body: pl.LazyFrame) -> InputTable:
    """Return the table with these headings. `body` has a column for each, in order, and ROW."""
    limits.COLUMNS.check(len(header), source.label)
    headings = tidy(pl.Series(header, dtype=pl.String)).to_list()
    seen: Counter[str] = Counter()
    columns, unnamed = [], set()
    for position, heading in enumerate(headings, 1):
        name = heading or f"column {position}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] += 1
        columns.append(name)
        if not heading:
            unnamed.add(name)
    repeated = frozenset(name for name, times in seen.items() if times > 1)
    rows = body.select(*(pl.nth(i).alias(name) for i, name in enumerate(columns)), ROW)
    return InputTable(source, columns, rows, unnamed=frozenset(unnamed), repeated=repeated)


def without_clutter(table: InputTable) -> InputTable:
    """Return a table of text without empty rows and columns, comments and a row of totals."""
    first, *others = (
        pl.selectors.by_name(name).as_expr().str.strip_chars() for name in table.columns
    )
    filled = pl.any_horizontal(False, *(cell.fill_null("") != "" for cell in others))
    frame = table.collect(table.rows.filter(filled | ~first.str.contains("^(#|```|$)")))
    if _ends_in_totals(frame.drop(ROW)):
        frame = frame.head(-1)
    empty = {name for name in table.unnamed if tidy(frame[name]).is_null().all()}
    columns = [name for name in table.columns if name not in empty]
    rows, unnamed = frame.lazy(), table.unnamed - empty
    return replace(table, columns=columns, rows=rows, unnamed=unnamed, with_clutter=table.rows)


def _ends_in_totals(frame: pl.DataFrame) -> bool:
    """Tell a row of totals from a tool or unit called Total: one of its cells is a sum."""
    if frame.height < 2 or not any(
        _TOTAL.fullmatch(normalise(cell or "")) for cell in frame.row(-1)
    ):
        return False
    columns = (to_numbers(column, ".").to_numpy() for column in frame)
    with np.errstate(all="ignore"):
        return any(each[-1] != 0 and np.isclose(each[:-1].sum(), each[-1]) for each in columns)
