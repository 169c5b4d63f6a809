"""Zeek's TSV logs, whose header is their #fields line."""

import re

import polars as pl

from detectrank.readers.source import Source
from detectrank.readers.tables.delimited import table_under
from detectrank.readers.tables.header import IsHeader, find_header
from detectrank.readers.tables.lines import Dialect
from detectrank.readers.tables.table import InputTable
from detectrank.readers.text import head_text, utf8

_SEPARATOR = re.compile(r"#separator (?:\\x([0-7][0-9a-fA-F])|(\S))$")
_ADDED_BY_LABELLERS = "   "  # IoT-23 sets its label columns off with spaces


def is_zeek(source: Source) -> bool:
    return re.match(r"(#.*\n){0,20}#fields\t|#separator ", head_text(source)) is not None


def read_zeek(source: Source, is_header: IsHeader) -> InputTable | None:
    """Return the log's records. A field that is unset or empty is an empty cell."""
    top = re.findall("(?m)^#.*", head_text(source))
    given = _SEPARATOR.match(top[0])
    separator = (given[2] or chr(int(given[1], 16))) if given else "\t"
    lines = [line.replace(_ADDED_BY_LABELLERS, separator).split(separator) for line in top]
    said = {name: values for name, *values in reversed(lines)}
    header = said.get("#fields")
    if not header or find_header([header], is_header) is None:
        return None
    content, above = utf8(source), lines.index(["#fields", *header])
    if _ADDED_BY_LABELLERS in top[above]:
        content = source.read().replace(_ADDED_BY_LABELLERS.encode(), separator.encode())
    fields = pl.scan_lines(content, glob=False).filter(pl.first().str.starts_with("#fields"))
    if fields.unique().collect(engine="streaming").height > 1:
        raise source.error("it joins logs with different #fields", "Give each log as its own file")
    missing = [*said.get("#unset_field", ["-"]), *said.get("#empty_field", ["(empty)"])]
    dialect = Dialect(separator, quote=None, missing=missing, comment="#")
    return table_under(source, content, dialect, header, above)
