"""Several tools' findings merged into the rows of a draft key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import structs

from detectrank.methods.matching.linking import connected
from detectrank.methods.matching.pooling_topics import (
    CheckFinding,
    PackageFinding,
    check_rows,
    package_rows,
)
from detectrank.methods.matching.same_flaw import same_flaw
from detectrank.methods.matching.where.paths import KeyFiles
from detectrank.model.draft import DraftRow
from detectrank.model.locations import shown_path, tidy_path, under_root
from detectrank.model.triage import AND, cell_of, mark_of
from detectrank.model.urls import parse_url


class PlacedFinding(NamedTuple):
    """A live finding, at a path or URL that may be shown."""

    project: str
    file: str
    url: str
    parameter: str
    line: int  # 0 for none
    cwes: tuple[int, ...]
    tool: str
    rule: str
    triage: str = ""


FindingToMark = PlacedFinding | CheckFinding | PackageFinding


def shared_paths(
    reports: Sequence[set[str]], folder: str, in_key: Iterable[str] = ()
) -> list[dict[str, str]]:
    """Return, for each report, a relative path for each of its paths: one for a file in all.

    An absolute path that no other report explains is taken from `folder` if it is in there, or
    else from the folder that holds all of that report's files.
    """
    known = set(in_key)
    shared: dict[int, dict[str, str]] = {}
    tidy = [{path: tidy_path(path) for path in paths} for paths in reports]
    outside = [[p for p in each.values() if p.startswith(("/", "../"))] for each in tidy]
    for index in sorted(range(len(reports)), key=lambda i: (bool(outside[i]), -len(reports[i]))):
        found = KeyFiles(known, None).resolve(reports[index])
        shared[index] = found.shown
        if outside[index] and not found.files:
            relative = under_root(outside[index], f"{tidy_path(folder).rstrip('/')}/")
            shared[index] = {p: relative.get(t, shown_path(t)) for p, t in tidy[index].items()}
        known.update(shared[index].values())
    return [shared[index] for index in range(len(reports))]


def merge(findings: Sequence[FindingToMark], tolerance: int) -> list[DraftRow]:
    """Return the rows of a draft: those of code, then of configuration, then of packages."""
    rows = _weakness_rows([each for each in findings if isinstance(each, PlacedFinding)], tolerance)
    others = check_rows(each for each in findings if isinstance(each, CheckFinding))
    others += package_rows(each for each in findings if isinstance(each, PackageFinding))
    return rows + [
        structs.replace(row, id=f"finding-{n}") for n, row in enumerate(others, len(rows) + 1)
    ]


def _weakness_rows(findings: Iterable[PlacedFinding], tolerance: int) -> list[DraftRow]:
    """Return a row for the findings of related weaknesses at one place, or on nearby lines."""
    places = defaultdict(list)
    for each in set(findings):
        url = parse_url(each.url) if each.url else None
        page = (url.page, url.query, url.host) if url else ()
        places[each.project, each.file, page, each.parameter, bool(each.line)].append(each)
    groups = []
    for place in sorted(places):
        here = sorted(places[place], key=lambda each: (each.line, each))
        linked = linked_groups([(each.line, each.cwes) for each in here], tolerance)
        groups += [[here[index] for index in group] for group in linked]
    return [_row(number, group) for number, group in enumerate(groups, 1)]


def linked_groups(by_line: list[tuple[int, tuple[int, ...]]], tolerance: int) -> list[list[int]]:
    """Return the indexes of findings linked, directly or not, by a near line and a like CWE."""
    latest: dict[int, int] = {}
    pairs = []
    for index, (line, cwes) in enumerate(by_line):
        for cwe in cwes:
            for near in same_flaw(cwe) & latest.keys():
                if line - by_line[latest[near]][0] <= tolerance:
                    pairs.append((index, latest[near]))
            latest[cwe] = index
    return connected(len(by_line), pairs)


def _row(number: int, group: list[PlacedFinding]) -> DraftRow:
    first, last = group[0], group[-1]
    cwes = Counter(cwe for each in group for cwe in each.cwes)
    triage = cell_of((each.tool, each.triage) for each in group)
    return DraftRow(
        id=f"finding-{number}",
        project=first.project or None,
        file=first.file or None,
        line=first.line or None,
        end_line=last.line if last.line > first.line else None,
        url=max(each.url for each in group) or None,
        parameter=first.parameter or None,
        cwe=" ".join(f"CWE-{cwe}" for cwe, _ in cwes.most_common()),
        vulnerable=mark_of(triage) if triage else None,
        found_by=AND.join(sorted({each.tool for each in group})),
        rules=AND.join(sorted({each.rule for each in group} - {""})),
        triage=triage,
    )
