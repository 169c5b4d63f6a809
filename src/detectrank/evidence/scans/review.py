"""The rows of a key with the code around them, for a person to mark."""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import replace
from pathlib import Path

from detectrank.errors import one_line
from detectrank.evidence.scans.to_mark import rows_in_use, rows_to_mark
from detectrank.methods.marking import secrets
from detectrank.model.key_sheet import MarkedSheet
from detectrank.model.marking import Excerpts, Review, RowToMark
from detectrank.model.scan import Case
from detectrank.progress import track
from detectrank.readers.source_code import files_of, lines_of

_WIDEST_LINE = 400
_LONGEST_FINDING = 100  # lines


def review_of(
    key: MarkedSheet, name: str, folder: Path, count: int | None, context: int
) -> tuple[Review, list[Path]]:
    """Return the unmarked rows and then the marked ones, and the files that were read for them."""
    marked = [row for row in rows_in_use(key) if key.marks[row] is not None]
    paths = files_of(key.cases, folder)
    wanted: dict[Path, set[int]] = {}
    places: dict[Path, int] = {}
    rows = []
    for row in (rows_to_mark(key) + marked)[:count]:
        if (path := paths[row]) is None:
            rows.append(RowToMark(row))
            continue
        first, last = _span(key.cases[row], context)
        wanted.setdefault(path, set()).update(range(first, last + 1))
        rows.append(RowToMark(row, places.setdefault(path, len(places)), first, last))
    secret_rows = _secret_rows(key, paths)
    files, words = {}, set()
    for path in track({**secret_rows, **wanted}, "Reading the code"):
        files[path], found = _excerpts(path, folder, wanted.get(path, ()), secret_rows[path])
        words |= found
    return Review(name, key, rows, [_shown(files[path], words) for path in wanted]), list(files)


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


def _excerpts(
    path: Path, folder: Path, wanted: Collection[int], secret_rows: Sequence[Case]
) -> tuple[Excerpts, set[str]]:
    """Return a file's wanted lines with its secrets' lines masked, and the words of those."""
    if isinstance(lines := lines_of(path, folder), str):
        return Excerpts(unread=lines), set()
    hidden = secrets.secret_lines(lines, secret_rows)
    shown = {
        number: secrets.masked_line(lines[number - 1]) if number in hidden else lines[number - 1]
        for number in sorted(wanted)
        if number <= len(lines)
    }
    words = secrets.secret_words(lines[number - 1] for number in hidden)
    return Excerpts(shown, length=len(lines)), words


def _shown(file: Excerpts, words: Set[str]) -> Excerpts:
    """Return excerpts without copies of secrets, and without characters that could hide code."""
    lines = {}
    for number, line in file.lines.items():
        # It is cut after masking, since half a secret would not be recognised.
        text = secrets.masked_values(line[: 10 * _WIDEST_LINE], words)
        is_cut = len(text) > _WIDEST_LINE
        lines[number] = one_line(text[:_WIDEST_LINE].expandtabs(4)) + "…" * is_cut
    masked = [number for number, text in lines.items() if secrets.MASK in text]
    return replace(file, lines=lines, masked=masked)
