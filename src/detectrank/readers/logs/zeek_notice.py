"""Zeek's notice.log. A notice's message quotes the traffic, and so is not kept."""

import msgspec
import polars as pl

from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.logs.alerts_table import log_of
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import LogRows, Row
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table

# A notice that is of no connection may still name a host or two.
_COLUMNS = {
    "time": ("ts",),
    "rule": ("note",),
    "protocol": ("proto",),
    "source": ("id.orig_h", "src"),
    "source_port": ("id.orig_p",),
    "destination": ("id.resp_h", "dst"),
    "destination_port": ("id.resp_p", "p"),
}


class _Notice(JsonObject):
    ts: float | str
    note: str
    proto: str | None = None
    orig_h: str | None = msgspec.field(default=None, name="id.orig_h")
    orig_p: int | None = msgspec.field(default=None, name="id.orig_p")
    resp_h: str | None = msgspec.field(default=None, name="id.resp_h")
    resp_p: int | None = msgspec.field(default=None, name="id.resp_p")
    src: str | None = None
    dst: str | None = None
    p: int | None = None


def read(input_file: InputFile) -> LogRows:
    if input_file.opening:
        lines = LogLines(input_file.source)
        return lines.log(map(_row, lines.json(_Notice)), "severity")
    table = read_table(input_file.source, has("ts", "note"), "the columns ts and note")
    found = {
        field: pl.coalesce(pl.col(name).cast(pl.String).replace("-", None) for name in there)
        for field, names in _COLUMNS.items()
        if (there := [name for name in names if name in table.columns])
    }
    return log_of(table, found)


def _row(each: _Notice) -> Row:
    source = each.orig_h or each.src, each.orig_p
    destination = each.resp_h or each.dst, each.resp_p or each.p
    return Row(str(each.ts), each.note, None, None, each.proto, *source, *destination)
