"""One look at every line of delimited text: which are rows, and how many cells those have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.model.arrays import Ints
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables import clutter
from detectrank.readers.tables.quotes import split_rows
from detectrank.readers.text import Content, blocks

_OF_NUMBERS = b"0123456789+-e\r"


class Dialect(Struct, frozen=True):
    separator: str
    quote: str | None = '"'
    missing: list[str] | None = None  # what stands for an empty cell
    comment: str | None = None  # what starts a line that is never a row


@dataclass
class LineSurvey:
    """What is under a header. Lines are numbered from 1."""

    skipped: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)  # rows that may be totals
    widths: set[int] = field(default_factory=set)
    may_have_commas: bool = False  # whether any cell may prove a decimal comma


def inspect_lines(
    source: Source, content: Content, dialect: Dialect, header: list[str], above: int
) -> LineSurvey:
    """Return what is under a header that has so many lines above it."""
    found, first = LineSurvey(), above + 2
    pattern = clutter.may_be_clutter(header, dialect.separator)
    normalised = list(map(normalise, header))
    for block in _blocks_after(content, above + 1):
        if size := _size_as_numbers(block, dialect.separator):
            found.widths.add(size[1])
            first += size[0]
            continue
        widths, may_have_commas = _widths(block, dialect)
        is_row = np.ones(len(widths), dtype=bool)
        lines = pl.Series([block.decode()]).str.split("\n")[0].head(len(widths))
        for at in lines.str.contains(pattern).arg_true():
            line = lines[at].rstrip("\r")
            cells = next(split_rows(line, dialect.separator))
            if line[:1] == dialect.comment or clutter.is_clutter(
                source, first + at, line, cells, normalised
            ):
                found.skipped.append(first + at)
                is_row[at] = False
            elif clutter.says_total(cells):
                found.totals.append(first + at)
        found.widths.update(np.flatnonzero(np.bincount(widths[is_row])).tolist())
        found.may_have_commas |= may_have_commas
        first += len(widths)
    return found


def _blocks_after(content: Content, lines: int) -> Iterator[bytes]:
    for block in blocks(content):
        if lines:
            *passed, block = block.split(b"\n", lines)
            lines -= len(passed)
        if block and not lines:
            yield block


def _size_as_numbers(block: bytes, separator: str) -> tuple[int, int] | None:
    """Return the rows and columns of lines that are alike but for their digits, as scores are.

    They need no closer look, which would take three times as long.
    """
    layout = block[: block.find(b"\n") + 1].translate(None, _OF_NUMBERS)
    if not re.fullmatch(rf"(\.?[{separator}])*\.?\n".encode(), layout):
        return None
    if b"." not in layout and b"\n" + layout[:-1] in b"\n" + block:  # which may be an empty row
        return None
    signs = block.translate(None, _OF_NUMBERS)
    rows = len(signs) // len(layout)
    is_alike = block.endswith(b"\n") and signs == layout * rows
    return (rows, layout.count(separator.encode()) + 1) if is_alike else None


def _widths(block: bytes, dialect: Dialect) -> tuple[Ints, bool]:
    """Return how many cells each line has, and whether any has a comma or two points."""
    kept = f"{dialect.separator}{dialect.quote or ''}\n.,".encode()
    others = bytes(byte for byte in range(256) if byte not in kept)
    signs = block.translate(None, others) + (b"" if block.endswith(b"\n") else b"\n")
    codes = np.frombuffer(signs, np.uint8)
    line_ends = codes == ord("\n")
    ends = line_ends | (codes == ord(dialect.separator))
    if b'"' in signs:
        ends &= ~np.logical_xor.accumulate(codes == ord('"'))
    has_commas = b".." in signs or bool((~ends & (codes == ord(","))).any())
    return np.diff(np.flatnonzero(line_ends[ends]), prepend=-1), has_commas
