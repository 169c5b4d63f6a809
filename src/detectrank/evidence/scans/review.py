"""The rows of a key with the code around them, for a person to mark."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from detectrank import limits
from detectrank.errors import one_line
from detectrank.evidence.scans.to_mark import rows_in_use, rows_to_mark
from detectrank.methods.marking import secrets
from detectrank.methods.marking.masking import Line, Masker, read_lines
from detectrank.model.key_sheet import MarkedSheet
from detectrank.model.marking import Excerpts, Review, RowToMark
from detectrank.model.scan import Case
from detectrank.progress import track
from detectrank.readers.source_code import files_of, lines_of

_WIDEST_LINE = 400
_LONGEST_FINDING = 100  # lines


class _File(NamedTuple):
    """A file before it is masked, for which all files' names and secrets are needed."""

    excerpts: Excerpts  # with the lines of its secrets, which are masked already
    other_lines: dict[int, Line]
    names: set[str]
    secrets: set[str]


def review_of(
    key: MarkedSheet, name: str, folder: Path, count: int | None, context: int
) -> tuple[Review, list[Path]]:
    """Return the unmarked rows and then the marked ones, and the files that were read for them."""
    marked = [row for row in rows_in_use(key) if key.marks[row] is not None]
    paths = files_of(key.cases, folder)
    wanted: dict[Path, set[int]] = {}
    places: dict[Path, int] = {}
    rows, lines = [], 0
    for row in (rows_to_mark(key) + marked)[:count]:
        if (path := paths[row]) is None:
            rows.append(RowToMark(row))
            continue
        first, last = _span(key.cases[row], context)
        lines -= len(own := wanted.setdefault(path, set()))
        own.update(range(first, last + 1))
        limits.REVIEW_LINES.check(lines := lines + len(own), name)
        rows.append(RowToMark(row, places.setdefault(path, len(places)), first, last))
    secret_rows = _secret_rows(key, paths)
    files = {
        path: _read(path, folder, wanted.get(path, ()), secret_rows[path])
        for path in track({**secret_rows, **wanted}, "Reading the code")
    }
    names = set().union(*(file.names for file in files.values()))
    masker = Masker(names, set().union(*(file.secrets for file in files.values())))
    shown = [_shown(files[path], masker) for path in track(wanted, "Masking the code")]
    return Review(name, key, rows, shown), list(files)


def _span(case: Case, context: int) -> tuple[int, int]:
    if not case.line:
        return 1, _LONGEST_FINDING
    last = min(case.end_line or case.line, case.line + _LONGEST_FINDING - 1)
    return max(case.line - context, 1), last + context


def _secret_rows(key: MarkedSheet, paths: Sequence[Path | None]) -> dict[Path, list[Case]]:
    """Return every row about a secret by its file, whether or not the row is on the page."""
    headings = [key.sheet.heading(column) for column in ("found_by", "rules")]
    rows = defaultdict(list)
    for case, cells, path in zip(key.cases, key.sheet.rows, paths, strict=True):
        if path and secrets.is_secret(case, " ".join(cells.get(each, "") for each in headings)):
            rows[path].append(case)
    return rows


def _read(path: Path, folder: Path, wanted: Collection[int], secret_rows: Sequence[Case]) -> _File:
    if isinstance(lines := lines_of(path, folder), str):
        return _File(Excerpts(unread=lines), {}, set(), set())
    hidden = secrets.secret_lines(lines, secret_rows)
    # It is cut after masking, since half a secret would not be recognised.
    others, names = (
        read_lines(path.name, lines, wanted, 10 * _WIDEST_LINE) if wanted else ({}, set())
    )
    masked = {
        number: secrets.masked_line(others.pop(number).text) for number in hidden & others.keys()
    }
    words = secrets.secret_words(lines[number - 1] for number in hidden)
    return _File(Excerpts(masked, length=len(lines)), others, names - words, words)


def _shown(file: _File, masker: Masker) -> Excerpts:
    """Return excerpts without what may be a secret, and without characters that could hide code."""
    masked = file.excerpts.lines | {n: masker.masked(line) for n, line in file.other_lines.items()}
    lines = {
        number: one_line(text[:_WIDEST_LINE].expandtabs(4))
        + ("…" if len(text) > _WIDEST_LINE else "")
        for number, text in sorted(masked.items())
    }
    with_mask = [number for number, text in lines.items() if secrets.MASK in text]
    return replace(file.excerpts, lines=lines, masked=with_mask)
