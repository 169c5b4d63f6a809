"""Finding the header among the first rows, and making a table of what is under it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import polars as pl

from detectrank import limits
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import tidy
from detectrank.readers.tables.table import ROW, InputTable

IsHeader = Callable[[list[str]], bool]  # it is given a row's normalised cells
SEARCHED_ROWS = 100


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
    names = dict(zip(body.collect_schema(), columns, strict=False))
    rows = body.select(pl.selectors.by_name(names).name.map(names.__getitem__), ROW)
    return InputTable(source, columns, rows, unnamed=frozenset(unnamed), repeated=repeated)
