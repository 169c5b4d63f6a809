"""The marking page: one file with its own style and script, and the code to mark."""

import hashlib
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath
from typing import Any

import msgspec

from detectrank.errors import one_line
from detectrank.model.key_sheet import CHANGED, KeySheet, MarkedSheet
from detectrank.model.marking import DISPUTE, Review, RowToMark, place
from detectrank.render.case_words import topic_of
from detectrank.render.html.templating import assets, fill
from detectrank.render.key_sheet import sheet_lines
from detectrank.render.marking import UNREAD
from detectrank.render.weakness_words import question_of, weakness_name


def review_page(review: Review) -> str:
    sheet = review.key.sheet
    remark = sheet.heading("remark")
    sheet = replace(sheet, columns=list(dict.fromkeys([*sheet.columns, remark])))
    table, lines = list(sheet_lines(sheet)), _table_lines(sheet)
    cwes = sorted({cwe for each in review.rows for cwe in review.key.cases[each.row].cwes})
    setup = {
        # Browsers share one store among local files: marks on another key must stay apart.
        "store": f"detectrank-marks-{hashlib.sha256(msgspec.json.encode(table)).hexdigest()[:16]}",
        "saveAs": f"{PurePath(review.name).stem.removesuffix('-marked')}-marked.csv",
        "table": table,
        "markColumn": sheet.columns.index(sheet.heading("vulnerable")),
        "remarkColumn": sheet.columns.index(remark),
        "weaknesses": {cwe: [weakness_name(cwe), question_of(cwe)] for cwe in cwes},
        "rows": [_row(review, each, lines[each.row]) for each in review.rows],
        "files": [
            {
                "lines": file.lines,
                "masked": file.masked,
                "length": file.length,
                "unread": file.unread and f"The code is not shown: the file {UNREAD[file.unread]}.",
            }
            for file in review.files
        ],
    }
    style, script = assets("review.css"), assets("review-marks.js", "review.js")
    return fill("review.html", name=review.name, setup=setup, style=style, script=script)


def _table_lines(sheet: KeySheet) -> list[int]:
    """Return where each row comes among the lines of the CSV, with its titles and comments."""
    steps = (1 + len(sheet.asides.get(row, ())) for row in range(len(sheet.rows)))
    return list(accumulate(steps, initial=len(sheet.titles)))[1:]


def _row(review: Review, each: RowToMark, in_table: int) -> dict[str, Any]:
    case, mark = review.key.cases[each.row], review.key.marks[each.row]
    return {
        "at": in_table,
        "id": one_line(case.id),
        "place": one_line(f"{case.project}: {place(case)}" if case.project else place(case)),
        "cwes": case.cwes,
        "category": one_line(_subject(review.key, each.row)),
        "mark": "" if mark is None else str(mark).lower(),
        "history": one_line(_history(review.key, each.row)),
        "file": each.file,
        "shown": [each.first, each.last],
        "lines": [case.line or 0, case.end_line or case.line or 0],
    }


def _subject(key: MarkedSheet, row: int) -> str:
    """Return what a row is about, to show where it has no CWE. A check is known by its title."""
    case = key.cases[row]
    titles = key.sheet.rows[row].get(key.sheet.heading("rules"), "") if case.checks else ""
    return titles or topic_of(case)


def _history(key: MarkedSheet, row: int) -> str:
    """Return why a row that had a mark has none now."""
    cells = key.sheet.rows[row]
    if key.marks[row] is not None:
        return ""
    if dispute := cells.get(DISPUTE):
        return f"Disputed ({dispute})."
    earlier = key.statuses[row] == CHANGED and cells.get(key.sheet.heading("earlier_mark"))
    return f"Its code has changed since it was marked {earlier}." if earlier else ""
