"""The layouts of flow tables. All are read by the names of their columns, but for a few habits."""

import re
from dataclasses import replace

import polars as pl
from msgspec import Struct

from detectrank.readers.five_tuples import COLUMNS
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import named_column
from detectrank.readers.tables.delimited import table_under
from detectrank.readers.tables.header import has
from detectrank.readers.tables.lines import Dialect
from detectrank.readers.tables.read import find_table
from detectrank.readers.tables.table import InputTable
from detectrank.readers.text import utf8

START = ("start", "start time", "stime", "ts", "timestamp", "time", "flow start milliseconds")
END = ("end", "end time", "ltime", "last time", "te", "flow end milliseconds")
DURATION = ("duration", "dur", "td")  # in seconds
CIC_DURATION = "flow duration"  # in microseconds
CATEGORY = ("category", "attack cat", "attack category", "attack type", "detailed label", "attack")
ID = ("id", "uid", "flow id")

# UNSW-NB15's four files have no header. These are the places of the columns that are needed.
_UNSW_WIDTH = 49
_UNSW = {0: "srcip", 1: "sport", 2: "dstip", 3: "dsport", 4: "proto", 28: "stime", 29: "ltime"}
_UNSW |= {47: "attack_cat", 48: "label"}
_UNSW_CELL = rb'(?:"[^"\n]*"|[^"\n,]*),'
_UNSW_ROW = (
    rb'(?:\xef\xbb\xbf)?(?:"?[\d.]{7,15}"?,"?[\w-]+"?,){2}(?:%b){24}(?:"?\d{10}"?,){2}(?:%b){18}'
    rb'"?[01]"?(?:\r|\n|$)' % (_UNSW_CELL, _UNSW_CELL)
)
# The same row with each separator. The comma in a count of repeats stays.
_UNSW_ROWS = {each: re.sub(rb",(?!\d)", each.encode(), _UNSW_ROW) for each in ",;\t"}
# CIC-IDS2017 was captured in the working hours of 3 to 7 July 2017, and is written with the day
# first on a clock of 12 hours that does not say which half of the day it is.
_CIC_DAY = r"^\s*0?([3-7])/0?7/2017 "
_CIC_AFTERNOON = r"^(2017-07-0\d 0?[1-7]:[\d:]+)\s*$"


class FlowFormat(Struct, frozen=True):
    name: str
    description: str


BUILT_IN = (
    FlowFormat("argus", "Argus's binetflow with labels, as in CTU-13"),
    FlowFormat("cic-ids2017", "CIC-IDS2017's labelled flows, and CICFlowMeter's"),
    FlowFormat("flows-table", "A table with start, end or duration, the five-tuple and label"),
    FlowFormat("unsw-nb15", "UNSW-NB15's four files of flows, with or without a header"),
    FlowFormat("zeek-conn", "Zeek's conn.log.labeled, and IoT-23"),
)


def table_of_flows(source: Source) -> InputTable | None:
    """Return the table in one file, if its rows have two addresses and a port."""
    if separator := next((s for s, row in _UNSW_ROWS.items() if re.match(row, source.head)), None):
        header = [_UNSW.get(place, f"field {place + 1}") for place in range(_UNSW_WIDTH)]
        return table_under(source, utf8(source), Dialect(separator), header, above=-1)
    ports = (*COLUMNS["source_port"], *COLUMNS["destination_port"])
    table = find_table(source, has(COLUMNS["source"], COLUMNS["destination"], ports))
    if table is None or not table.find(CIC_DURATION) or not (start := table.find(*START)):
        return table
    time = named_column(start)
    if table.schema[start] != pl.String or not table.holds_only(start, _CIC_DAY):
        return table
    in_full = time.str.replace(_CIC_DAY, "2017-07-0${1} ").str.replace(_CIC_AFTERNOON, "${1} PM")
    return replace(table, rows=table.rows.with_columns(in_full))
