"""Marking a draft key: which rows, a page to mark them on, and two people's marks as one."""

import os
from pathlib import Path

from detectrank import limits
from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.api.key_files import check_new_key, write_sheet
from detectrank.errors import InputError, quoted
from detectrank.evidence.scans.review import review_of
from detectrank.evidence.scans.to_mark import rows_to_mark
from detectrank.files import write_files
from detectrank.methods.marking.merge import merge_marks
from detectrank.model.arguments import FilePath, TableInput
from detectrank.model.key_sheet import MarkedSheet
from detectrank.model.marking import Agreement, Review, ReviewPage, Unread
from detectrank.readers.keys.sheet import read_sheet
from detectrank.readers.source import Source, open_source
from detectrank.render.html.review import review_page
from detectrank.render.marking import UNREAD, unread_notes


@type_checked
def next_rows(key: TableInput, count: int = 20, *, sheet: str | None = None) -> list[str]:
    """Return the ids of the unmarked rows whose marks would tell most, the most telling first.

    Parameters
    ----------
    key
        A draft key, with or without marks: a path or a data frame.
    count
        How many rows to pick.
    sheet
        The sheet to read, where the key is a workbook.

    Examples
    --------
    >>> row = {"file": "app.py", "cwe": 89, "vulnerable": None, "found_by": "a"}
    >>> draft = [row | {"id": "one", "line": 1, "vulnerable": True}, row | {"id": "two", "line": 2}]
    >>> detectrank.next_rows(draft, 5)
    ['two']
    """
    marked, rows = in_marking_order(key, count, sheet)
    return [marked.cases[row].id for row in rows[:count]]


def in_marking_order(
    key: TableInput, count: int, sheet: str | None
) -> tuple[MarkedSheet, list[int]]:
    checks.check_number("--count", count, 1)
    marked = read_sheet(_one_file(key, sheet))
    return marked, rows_to_mark(marked)


@type_checked
def review_key(
    key: TableInput,
    *,
    source: FilePath,
    out: FilePath,
    count: int | None = None,
    context: int = 15,
    allow_missing: bool = False,
    sheet: str | None = None,
) -> ReviewPage:
    """Write an offline page for marking a key's rows. It holds source code, with secrets masked.

    Parameters
    ----------
    key
        A draft key, with or without marks: a path or a data frame.
    source
        The folder at which the key's paths start. Nothing outside it is read.
    out
        The page to write.
    count
        Put only this many rows on the page, the most telling ones.
    context
        How many lines of code to show on each side of a finding.
    allow_missing
        Write the page even if some rows' files are not in the folder.
    sheet
        The sheet to read, where the key is a workbook.

    Examples
    --------
    >>> folder = detectrank.example("examples") / "scanners"
    >>> detectrank.review_key(folder / "key.csv", source=folder, out="mark.html", count=5).rows
    5
    """
    checks.check_number("--count", count, 1)
    checks.check_number("--context", context, 0, limits.CONTEXT_LINES)
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError("the page is HTML", "End its name in .html", file=os.fspath(out))
    if not (folder := Path(os.path.realpath(Path(source).expanduser()))).is_dir():
        remedy = "Give --source the folder at which the key's paths start"
        raise InputError("there is no such folder", remedy, file=os.fspath(source))
    opened = _one_file(key, sheet)
    marked = read_sheet(opened)
    limits.REVIEW_ROWS.check(len(marked.cases), opened.label)
    name = opened.name if opened.path else "key"
    review, read = review_of(marked, name, folder, count, context)
    if not allow_missing:
        _check_files(review, opened, source)
    write_files([(out, review_page(review))], [*read, *filter(None, [opened.path])])
    return ReviewPage(
        path=os.fspath(out),
        rows=len(review.rows),
        unmarked=sum(marked.marks[each.row] is None for each in review.rows),
        masked_lines=sum(len(file.masked) for file in review.files),
        notes=list(unread_notes(review)),
    )


@type_checked
def merge_keys(
    first: TableInput,
    second: TableInput,
    *,
    out: FilePath,
    base: TableInput | None = None,
    sheet: str | None = None,
) -> Agreement:
    """Write two people's marks on one draft as one key, and return how far they agree.

    Parameters
    ----------
    first
        One person's key: a path or a data frame.
    second
        The other's.
    out
        A new CSV file. A disputed row is left unmarked there, with both marks under ``dispute``.
    base
        The key that both started from. Its marks are left out of the agreement.
    sheet
        The sheet to read, where a key is a workbook.

    Examples
    --------
    >>> row = {"id": "one", "file": "app.py", "line": 7, "cwe": 89}
    >>> mine, yours = [row | {"vulnerable": True}], [row | {"vulnerable": False}]
    >>> [each.id for each in detectrank.merge_keys(mine, yours, out="both.csv").disputes]
    ['one']
    """
    check_new_key(out)
    one, other = _one_file(first, sheet), _one_file(second, sheet)
    options = (one.name, other.name), (one.label, other.label), ("the first", "the second")
    names = next(pair for pair in options if pair[0] != pair[1])
    earlier = None if base is None else read_sheet(_one_file(base, sheet))
    merged, agreement = merge_marks(read_sheet(one), read_sheet(other), names, earlier)
    write_sheet(merged, out)
    return agreement


def _one_file(key: TableInput, sheet: str | None) -> Source:
    if (source := open_source(key, sheet)).rest:
        raise source.error("this names several files", "Give one key")
    return source


def _check_files(review: Review, key: Source, source: FilePath) -> None:
    """Refuse a folder that lacks a row's file, or has none of them: it may hold other code."""
    whys = {file.unread for file in review.files}
    if "missing" not in whys and whys != {"outside"}:
        return
    why: Unread = "missing" if "missing" in whys else "outside"
    case = next(
        review.key.cases[each.row]
        for each in review.rows
        if each.file is not None and review.files[each.file].unread == why
    )
    others = sum(file.unread == why for file in review.files) - 1
    more = f" (and {others:,} more)" if others else ""
    raise InputError(
        f"the file {quoted(case.file)}{more} {UNREAD[why]}",
        f"Check that the key's paths start at {quoted(os.fspath(source))}, or add --allow-missing",
        file=key.label,
        place=f"row {quoted(case.id)}",
    )
