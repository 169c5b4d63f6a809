"""The rows of a key, followed from one version of the code to another."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.scans.update.elsewhere import EditsElsewhere, RowLines
from detectrank.evidence.scans.update.rows import KeyRows
from detectrank.methods.edits.lines import LineMap, lines_of, stripped
from detectrank.methods.edits.outline import Outline, blocks_of
from detectrank.methods.edits.renames import renamed_files
from detectrank.methods.source_text import is_program
from detectrank.model.key_sheet import CHANGED
from detectrank.model.locations import tidy_path
from detectrank.progress import track
from detectrank.readers.code.folder import Version


@dataclass
class Followed:
    """Rows by their positions, and the new path of each file that has one."""

    moved: list[int] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    edited: list[int] = field(default_factory=list)  # changed, but they had no mark
    near_edits: list[int] = field(default_factory=list)  # a scan may show that they were fixed
    retired: list[int] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)


def follow(
    rows: KeyRows, old: Version, new: Version, project: str | None, scanned: Collection[str]
) -> Followed:
    """Move, put up for review or retire each row. `scanned` has the paths in the new reports."""
    in_file = _rows_by_file(rows, project)
    start = _start(list(in_file), old)
    new_start = _new_start(start, old, new, scanned)
    in_file = {path.removeprefix(start): some for path, some in in_file.items()}
    done = Followed(renamed=_renamed([p for p in in_file if p not in new.sizes], old, new))
    now = {path: done.renamed.get(path, path) for path in in_file}
    now = {path: there for path, there in now.items() if there in new.sizes}
    elsewhere = EditsElsewhere(old, new)
    gone = [path for path in in_file if path not in now]
    for path, before in zip(gone, _read(old, gone), strict=True):
        done.retired += in_file[path]
        if len(before) <= limits.TRACED_FILE_BYTES:
            elsewhere.look_for(_first_lines(rows, in_file[path]), Outline(blocks_of(path, before)))
    versions = zip(_read(old, list(now)), _read(new, list(now.values())), strict=True)
    for path, (before, after) in zip(track(now, "Following lines"), versions, strict=True):
        old_lines = lines_of(before)
        _check_lines(rows, in_file[path], len(old_lines), old)
        file = None if start + path == new_start + now[path] else new_start + now[path]
        lines = None if before == after else LineMap(old_lines, lines_of(after))
        retired = len(done.retired)
        places = (_follow_row(rows, row, file, lines, done) for row in in_file[path])
        if edit := elsewhere.add((path, now[path]), (before, after), list(filter(None, places))):
            elsewhere.look_for(_first_lines(rows, done.retired[retired:]), edit.old)
    _settle(rows, done, elsewhere, new_start)
    return done


def _follow_row(
    rows: KeyRows, row: int, file: str | None, edit: LineMap | None, done: Followed
) -> RowLines | None:
    """Move a row. Return where it was and is, if its own lines are the same."""
    case = rows.cases[row]
    line, end_line, changed = case.line, case.end_line, False
    if edit and line:
        if (found := edit.follow(line, end_line or line)) is None:
            done.retired.append(row)
            return None
        line, end_line, changed = found.first, end_line and found.last, found.changed
    elif edit and not edit.is_unchanged:  # a mark on a whole file is about all its text
        changed = not (case.package or case.resource)
    if file or (line, end_line) != (case.line, case.end_line):
        rows.move(row, file or case.file, line, end_line)
        done.moved.append(row)
    if changed:
        done.edited.append(row)
    if changed or case.package:
        return None
    is_setting = bool(case.resource or case.checks) or not is_program(case.file or "")
    return RowLines(row, _span(case.line, case.end_line), _span(line, end_line), is_setting)


def _span(line: int | None, end_line: int | None) -> range:
    return range(line or 0, (end_line or line or 0) + 1)


def _first_lines(rows: KeyRows, some: Sequence[int]) -> list[tuple[int, int]]:
    return [(row, line) for row in some if (line := rows.cases[row].line)]


def _settle(rows: KeyRows, done: Followed, elsewhere: EditsElsewhere, new_start: str) -> None:
    """Retire the rows whose code is in no file now, and take off the marks that edits bear on."""
    went = elsewhere.finish()
    for row, (path, line) in went.items():
        case = rows.cases[row]
        end_line = case.end_line and case.end_line - (case.line or 0) + line
        rows.move(row, new_start + path, line, end_line)
    done.retired = [row for row in done.retired if row not in went]
    edited = {*done.edited, *elsewhere.reached}
    edited |= rows.other_places([*edited, *done.retired]).difference(done.retired)
    done.moved = [row for row in (*done.moved, *went) if row not in edited]
    done.changed = [row for row in edited if rows.marks[row] is not None]
    done.edited = [row for row in edited if rows.marks[row] is None]
    done.near_edits = [row for row in elsewhere.near - edited if rows.marks[row] is not False]
    for row in done.retired:
        rows.retire(row)
    for row in done.changed:
        rows.put_up_for_review(row)


def _rows_by_file(rows: KeyRows, project: str | None) -> dict[str, list[int]]:
    """Return the rows that lie in each file. A row that was marked again is no longer changed."""
    projects = list(dict.fromkeys(case.project for case in rows.cases))
    if project is None and len(projects) > 1:
        remedy = f"Say whose code this is with --project, one of {listed(projects)}"
        raise InputError("the key has several projects", remedy)
    if project is not None and project not in projects:
        remedy = f"It has {listed(projects)}" if any(projects) else "Leave out --project"
        raise InputError(f"the key has no project {quoted(project)}", remedy)
    written = defaultdict(list)
    for row in rows.in_use():
        case = rows.cases[row]
        if rows.statuses[row] == CHANGED and rows.marks[row] is not None:
            rows.set_status(row, "")
        if case.file and project in (None, case.project):
            written[case.file].append(row)
    in_file: dict[str, list[int]] = defaultdict(list)
    for path, some in written.items():
        in_file[tidy_path(path)] += some
    return in_file


def _start(paths: Sequence[str], old: Version) -> str:
    """Return what the key's paths have in front of those of the code, such as its folder's name."""
    shared = posixpath.commonprefix(paths)
    starts = ["", *(shared[: at + 1] for at, char in enumerate(shared) if char == "/")]
    lacking = {
        start: [path for path in paths if path.removeprefix(start) not in old.sizes]
        for start in starts
    }
    best = min(starts, key=lambda start: len(lacking[start]))
    if missing := lacking[best]:
        more = f", nor {len(missing) - 1:,} more of its files" if len(missing) > 1 else ""
        remedy = (
            "Give the code that was marked, from the folder at which the key's paths start, "
            "or write retired under row_status in those rows"
        )
        cause = f"there is no file {quoted(missing[0])}, which the key has{more}"
        raise InputError(cause, remedy, file=old.label)
    return best


def _new_start(start: str, old: Version, new: Version, scanned: Collection[str]) -> str:
    """Return the start of the new paths. The old folder's name stays only if scans still use it."""
    if old.name == new.name or not f"/{start}".endswith(f"/{old.name}/"):
        return start
    paths = [f"/{tidy_path(path)}" for path in scanned]
    for name in (new.name, old.name):
        if paths and all(f"/{name}/" in path for path in paths):
            return f"{start.removesuffix(f'{old.name}/')}{name}/"
    return ""


def _renamed(gone: list[str], old: Version, new: Version) -> dict[str, str]:
    """Look among the new files of the same kind or name, of a size that half could be kept in."""
    if not gone:
        return {}
    parts = {part for path in gone for part in posixpath.splitext(posixpath.basename(path))}
    largest = min(8 * max(old.sizes[path] for path in gone), limits.SOURCE_FILE.most)
    added = [
        path
        for path in sorted(new.sizes.keys() - old.sizes.keys())
        if new.sizes[path] <= largest
        and not parts.isdisjoint(posixpath.splitext(posixpath.basename(path)))
    ]
    return renamed_files(dict(_texts(old, gone)), _texts(new, added))


def _texts(version: Version, paths: list[str]) -> Iterator[tuple[str, list[bytes]]]:
    return zip(paths, (stripped(lines_of(each)) for each in _read(version, paths)), strict=True)


def _read(version: Version, paths: list[str]) -> Iterator[bytes]:
    for path in paths:
        limits.SOURCE_FILE.check(version.sizes[path], f"{version.label}: {path}")
    return version.read(paths)


def _check_lines(rows: KeyRows, some: list[int], lines: int, old: Version) -> None:
    for case in (rows.cases[row] for row in some):
        if (case.line or 0) > lines:
            cause = (
                f"{quoted(case.file)} ends at line {lines:,}, "
                f"but the key's {quoted(case.id)} is on line {case.line:,}"
            )
            raise InputError(cause, "Give the code that was marked", file=old.label)
