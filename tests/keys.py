"""Small keys and findings tables, as text."""

import csv

from tests.scanning import sarif


def rows_by_id(path):
    with path.open(newline="", encoding="utf-8") as key:
        return {row["id"]: row for row in csv.DictReader(key)}


def report(write, *findings, tool="Scan"):
    return write(f"{tool}.sarif", sarif(*findings, tool=tool))


def cells(result, tool=0):
    counts = result.tools[tool].counts
    return {"caught": counts.tp, "missed": counts.fn, "false alarms": counts.fp}
