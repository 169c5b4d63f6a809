"""Paths with ``{tool}``, ``{project}`` and ``{run}`` in them, which name many files at once."""

import glob
import os
import re
from collections.abc import Iterator

from detectrank.errors import InputError, quoted

_FIELDS = {"{tool}": "[^/]+", "{project}": "[^/]+", "{run}": "[^/.]+"}
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}
_FIELD = re.compile("|".join(map(re.escape, _FIELDS)))
_PIECE = re.compile(f"({'|'.join(map(re.escape, _FIELDS | _WILDCARDS))})")


def as_glob(pattern: str) -> str:
    """Return a glob for every file that a pattern could name, and any other path as it is."""
    return re.sub(f"(?:{_FIELD.pattern})+", "*", pattern)


def expanded(name: str | None, given: object) -> list[tuple[str | None, object]]:
    """Return what a pattern names, each as TOOL@PROJECT#RUN with its path; else the input itself.

    Files that differ only in a wildcard stay one glob, to be taken together.
    """
    path = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    if not _FIELD.search(path) or os.path.lexists(path):
        return [(name, given)]
    pattern = os.path.normpath(os.path.expanduser(path)).replace(os.sep, "/")  # noqa: PTH111
    found = {tuple(fields.items()): fields for fields in _fields_of_files(pattern, path)}
    if not found:
        remedy = "Check the folders, and put the pattern in quotes; {run} holds no dot"
        raise InputError("this pattern matches no file", remedy, file=path)
    has_runs = len({fields.get("run") for fields in found.values()}) > 1
    return [(_name(name, each, has_runs), _filled(pattern, each)) for each in found.values()]


def _fields_of_files(pattern: str, given: str) -> Iterator[dict[str, str]]:
    longest, shortest = (_regex(pattern, suffix) for suffix in ("", "?"))
    for file in sorted(glob.glob(as_glob(pattern), recursive=True)):  # noqa: PTH207
        file = file.replace(os.sep, "/")
        if not (match := longest.fullmatch(file)) or os.path.isdir(file):  # noqa: PTH112
            continue
        fields = match.groupdict()
        other = shortest.fullmatch(file)
        if other and all(fields.get(n) != other.groupdict().get(n) for n in ("tool", "project")):
            cause = f"it is unclear where the tool ends and the project starts in {quoted(file)}"
            raise InputError(cause, "Give each tool its own NAME=PATTERN", file=given)
        yield fields


def _regex(pattern: str, suffix: str) -> re.Pattern[str]:
    seen: set[str] = set()

    def part(piece: str) -> str:
        if piece not in _FIELDS:
            return _WILDCARDS.get(piece) or re.escape(piece)
        if piece in seen:
            return f"(?P={piece[1:-1]})"
        seen.add(piece)
        return f"(?P<{piece[1:-1]}>{_FIELDS[piece]}{suffix})"

    return re.compile("".join(map(part, _PIECE.split(pattern))))


def _name(given: str | None, fields: dict[str, str], has_runs: bool) -> str | None:
    name = " ".join(filter(None, (given, fields.get("tool"))))
    name += f"@{fields['project']}" if "project" in fields else ""
    return name + (f"#{fields['run']}" if has_runs else "") or None


def _filled(pattern: str, fields: dict[str, str]) -> str:
    is_glob = any(wildcard in pattern for wildcard in _WILDCARDS)
    values = {name: glob.escape(value) if is_glob else value for name, value in fields.items()}
    return _FIELD.sub(lambda field: values[field[0][1:-1]], pattern)
