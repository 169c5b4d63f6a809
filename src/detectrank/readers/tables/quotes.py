"""Quotes in delimited text.

A quote at the start of a cell opens it only if another closes it at the end of a cell, as in
RFC 4180. Any other quote is text, as in an attack's payload.
"""

import re
from collections.abc import Iterator

import polars as pl

from detectrank import limits
from detectrank.readers.source import Source
from detectrank.readers.text import Content, blocks

LINE_BREAK = "\r"  # within a cell of `strictly_quoted` text, where a row is always one line
_QUOTED = r' *+"((?:[^"]++|"")*+)" *+'
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(e[+-]?\d+)?", re.IGNORECASE)


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    """Yield the cells of each row."""
    cell = re.compile(rf"(?:{_QUOTED}|([^{separator}\n]*+))([{separator}\n]|\Z)")
    start = 0
    while start <= len(text):
        line = _rest_of_line(text, start)
        if '"' not in line:
            yield line.split(separator)
            start += len(line) + 1
            continue
        row = []
        for found in cell.finditer(text, start):
            row.append(found[2] if found[1] is None else found[1].replace('""', '"'))
            if found[3] != separator:
                start = found.start(3) + 1
                break
        yield row


def strictly_quoted(source: Source, content: Content, separator: str) -> Content:
    """Return the content with each row on one line, and no quote but those of RFC 4180."""
    if not any(b'"' in block for block in blocks(content)):
        return content
    cell = f'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
    is_strict = pl.first().str.contains(f"^\ufeff?{cell}(?:[{separator}]{cell})*$")
    if (
        pl.scan_lines(content, glob=False)
        .select(is_strict.all())
        .collect(engine="streaming")
        .item()
    ):
        return content
    limits.FILE_SIZE.check(source.size, source.label)
    text = b"".join(blocks(content)).decode().replace("\r\n", "\n")
    within = rf"[^{separator}\n]"

    def requoted(found: re.Match[str]) -> str:
        if found[1] is None:
            return '"' + found[0].replace('"', '""') + '"'
        if "\n" in found[1] and _spans_whole_rows(text, found, separator):
            first, last = (text.count("\n", 0, at) + 1 for at in found.span())
            cause = "its quote may open a cell of several lines, or be text in a row of its own"
            remedy = "Save the table with quotes around such cells, or as Parquet"
            raise source.error(cause, remedy, f"line {first} (closed in line {last})")
        return '"' + found[1].replace("\n", LINE_BREAK) + '"'

    with_quote = rf'(?<!{within})(?:{_QUOTED}(?!{within})|[^"{separator}\n]*+"{within}*+)'
    return re.sub(with_quote, requoted, text).encode()


def _spans_whole_rows(text: str, cell: re.Match[str], separator: str) -> bool:
    """Tell whether the lines of a quoted cell are laid out alike, as rows of a table are."""
    start, end = cell.span()
    if separator not in cell[1]:
        return False
    lines = text[text.rfind("\n", 0, start) + 1 : end] + _rest_of_line(text, end)
    layouts = {
        tuple(bool(_NUMBER.fullmatch(each)) for each in next(split_rows(line, separator)))
        for line in lines.split("\n")
        if line.strip() and not line.startswith("#")
    }
    if len({len(layout) for layout in layouts}) != 1:
        return False
    return separator == "\t" or any(map(all, zip(*layouts, strict=True)))


def _rest_of_line(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start : end if end >= 0 else None]
