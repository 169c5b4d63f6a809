"""What the reader of each format makes of one log: the same columns, as the file writes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import polars as pl

from detectrank.model.notes import Note
from detectrank.readers.times import DateOrder, ErrorAt

Cell = str | int | float | None
# What a severity that is a number means: a priority of 1 is the most severe, and a level of 1 is
# the least. Under any other name it could be either.
Scale = Literal["priority", "level", "severity"]
_AT_ONCE = 50_000


class Row(NamedTuple):
    time: Cell
    rule: Cell = None
    message: Cell = None  # only if it is the rule's fixed text: any other may quote a payload
    severity: Cell = None
    protocol: Cell = None
    source: Cell = None
    source_port: Cell = None
    destination: Cell = None
    destination_port: Cell = None
    stream: Cell = None
    tool: Cell = None


@dataclass(frozen=True, kw_only=True)
class LogRows:
    rows: pl.DataFrame  # the fields of `Row`, as text but for the time
    error_at: ErrorAt
    scale: Scale = "severity"
    dates: DateOrder | None = None
    notes: Sequence[Note] = ()


def frame_of(rows: Iterable[Row]) -> pl.DataFrame:
    """Return the rows as a frame, with few of them held as Python objects at a time."""
    frames, rest = [pl.DataFrame(schema=dict.fromkeys(Row._fields, pl.String))], iter(rows)
    while some := list(islice(rest, _AT_ONCE)):
        columns = zip(Row._fields, zip(*some, strict=True), strict=True)
        frames.append(
            pl.DataFrame(pl.Series(name, cells, pl.String, strict=False) for name, cells in columns)
        )
    return pl.concat(frames)


def with_all_columns(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a frame that has some of the fields of `Row` with all of them, in their order."""
    others = (
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(pl.String).alias(name)
        for name in Row._fields[1:]
    )
    return rows.select("time", *others)


def split_port(end: str | None) -> tuple[str | None, str | None]:
    """Return the parts of ``ADDRESS:PORT``. An IPv6 address has its port after the last colon."""
    address, colon, port = (end or "").rpartition(":")
    return (address, port) if colon else (end, None)
