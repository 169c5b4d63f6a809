"""One key from one or several files."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from detectrank.errors import InputError, listed, quoted
from detectrank.methods.matching.fixes import project_named
from detectrank.model.locations import tidy_path, under_root
from detectrank.model.names import normalise
from detectrank.model.scan import Case, Key
from detectrank.readers.input_file import InputFile
from detectrank.readers.keys.formats import BUILT_IN
from detectrank.readers.registry import format_of
from detectrank.readers.source import Source

_MOST_NAMED = 3


def read_key(sources: Sequence[tuple[str | None, Source]], group: str | None = None) -> Key:
    """Return the key in these files, each given with its project's name or with None."""
    files = [(name, part) for name, source in sources for part in source.files()]
    keys = [_read(source, group) for _, source in files]
    if not any(key.cases for key in keys):
        raise files[0][1].error("the key has no cases", "Check that this is the answer key")
    policy = keys[0].policy if len({key.policy for key in keys}) == 1 else "related"
    cases, unmarked, other_places = [], [], []
    defaults = _project_names([source for _, source in files])
    for (name, _), default, key in zip(files, defaults, keys, strict=True):
        own = key.cases + key.unmarked
        rows = placed(own + key.other_places, name, default if len(keys) > 1 else None)
        cases += rows[: len(key.cases)]
        unmarked += rows[len(key.cases) : len(own)]
        other_places += rows[len(own) :]
    title = _title(list(dict.fromkeys(key.name for key in keys)))
    rows = _with_unique_ids(cases + unmarked, title)
    if len({case.project for case in rows}) == 1 and rows[0].project and not files[0][0]:
        rows = [structs.replace(case, project=None) for case in rows]  # one needs no name
    other_places = _named_as(other_places, cases + unmarked, rows)
    cases, unmarked = rows[: len(cases)], rows[len(cases) :]
    groups = None
    if group is not None:
        given = _of_rows(keys, [key.groups or [] for key in keys])
        groups = [cell or _field(row, group, title) for row, cell in zip(rows, given, strict=True)]
    pooled, by_name = any(key.pooled for key in keys), all(key.by_file_name for key in keys)
    found_by = _of_rows(keys, [key.found_by for key in keys]) if pooled else []
    one_line = all(key.one_line_each for key in keys)
    return Key(
        title, cases, policy, unmarked, pooled, by_name, groups, found_by, other_places, one_line
    )


def _title(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names) if more < 2 else f"{', '.join(names[:_MOST_NAMED])} and {more:,} more"


def _named_as(places: list[Case], before: list[Case], after: list[Case]) -> list[Case]:
    """Return other places with the id and the project that their cases have come to have."""
    if not places:
        return places
    now = {(old.project, old.id): new for old, new in zip(before, after, strict=True)}
    cases = (now[place.project, place.id] for place in places)
    return [
        structs.replace(place, id=case.id, project=case.project)
        for place, case in zip(places, cases, strict=True)
    ]


def _of_rows(keys: Sequence[Key], columns: Sequence[list[str]]) -> list[str]:
    """Return the cells of all the keys' cases, then of their unmarked rows; empty where lacking."""
    marked, unmarked = [], []
    for key, cells in zip(keys, columns, strict=True):
        whole = cells + [""] * (len(key.cases) + len(key.unmarked) - len(cells))
        marked += whole[: len(key.cases)]
        unmarked += whole[len(key.cases) :]
    return marked + unmarked


def _read(source: Source, group: str | None) -> Key:
    input_file = InputFile(source)
    if (known := format_of(input_file, BUILT_IN)) is None:
        remedy = "--truth takes the key and not a report; detectrank formats lists what is read"
        raise source.error("not an answer key of a known format", remedy)
    if group is not None and known.read_grouped:
        return known.read_grouped(input_file, group)
    return known.read(input_file)


def _project_names(sources: Sequence[Source]) -> list[str]:
    """Return a name for each key's project: its file's, or its folder's if the files' are alike."""
    stems = [source.name.partition(".")[0] for source in sources]
    if len(set(stems)) == len(stems):
        return stems
    return [Path(source.label).absolute().parent.name for source in sources]


def placed(rows: list[Case], name: str | None, default: str | None) -> list[Case]:
    """Return one file's rows with their project, and with tidy, relative paths."""
    files = {file: tidy_path(file) for file in {case.file for case in rows} if file}
    if not (files or name or default):
        return rows
    relative = under_root([path for path in files.values() if path.startswith(("/", "../"))])
    files = {file: relative.get(path, path) for file, path in files.items()}
    return [
        structs.replace(
            case,
            file=files[case.file] if case.file else None,
            project=project_named(name, case.project) or default,
        )
        for case in rows
    ]


def _with_unique_ids(rows: list[Case], title: str) -> list[Case]:
    """Return the rows, with the project before each id if two projects have an id in common."""
    if len({case.id for case in rows}) == len(rows):
        return rows
    rows = [structs.replace(c, id=f"{c.project}/{c.id}") if c.project else c for c in rows]
    name, times = Counter(case.id for case in rows).most_common(1)[0]
    if times > 1:
        cause = f"the case {quoted(name)} is repeated"
        raise InputError(cause, "Remove one, or give each its own id", file=title)
    return rows


def _field(case: Case, name: str, title: str) -> str:
    values = {"category": case.category, "file": case.file, "project": case.project, "id": case.id}
    if normalise(name) not in values:
        cause = f"there is no column {quoted(name)}"
        raise InputError(cause, f"Group by one of {listed(values)}", file=title)
    return values[normalise(name)] or case.id
