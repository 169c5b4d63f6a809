"""Whether the code has moved since the key was written.

Lines that are added or removed move all that follows by one distance. So the sign is several
unmatched findings that each lie that same distance from an unflagged case of their weakness,
with few findings further down that are still in place.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from detectrank.methods.matching.what import What
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.matches import Match
from detectrank.model.scan import Case

_LEAST_MOVED = 3
_ENOUGH = 1000  # so many findings, of which few have moved, settle it
_NEIGHBOURS = 8  # the cases on each side that a finding may have moved from


class _File(NamedTuple):
    """How a report fares in one file of the key."""

    unmatched: Sequence[Match]  # on no case's lines
    unflagged: Sequence[Case]
    flagged: Sequence[Case]


def moved_findings(matches: Sequence[Match], index: KeyIndex, what: What) -> int:
    """Return how many findings moved off their cases, or 0 where chance could explain it."""
    moved = candidates = 0
    lone: Counter[int] = Counter()  # files with one finding, by the distance
    for file in _files(matches, index):
        shifts = _shifts(file.unmatched, file.unflagged, what)
        if not (lines := {line for some in shifts.values() for line in some}):
            continue
        here, first = len(lines), min(lines)
        candidates += here + sum((case.line or 0) > first for case in file.flagged)
        if here == 1:
            lone.update(shifts.keys())
        else:
            moved += _explained(shifts, least=min(here, max(_LEAST_MOVED, here // 4)))
        if candidates > _ENOUGH and 4 * (moved + lone.total()) < candidates:
            return 0
    if (alike := max(lone.values(), default=0)) >= _LEAST_MOVED:
        moved += alike
    return moved if moved >= _LEAST_MOVED and 2 * moved > candidates else 0


def _files(matches: Sequence[Match], index: KeyIndex) -> Iterator[_File]:
    """Yield the files that have both unmatched findings and unflagged cases."""
    unmatched: dict[str | None, list[Match]] = defaultdict(list)  # by file, in any project
    flagged = set(chain.from_iterable({match.cases for match in matches}))
    unflagged_in = {
        file
        for file, here in index.places(index.projects)
        if not flagged.issuperset(map(index.owner, here.members))
    }
    for match in matches if unflagged_in else ():
        if match.fate == "other-line" and match.location in unflagged_in:
            unmatched[match.location].append(match)
    for project in sorted(index.projects, key=str) if unmatched else ():
        for file, here in index.places([project]):
            if not (findings := [m for m in unmatched.get(file, ()) if m.project == project]):
                continue
            unflagged = [index.cases[at] for at in here.members if index.owner(at) not in flagged]
            if unflagged:
                yield _File(
                    findings, unflagged, [index.cases[at] for at in here.members if at in flagged]
                )


def _shifts(findings: Sequence[Match], cases: Sequence[Case], what: What) -> dict[int, set[int]]:
    """Return, for each distance, the lines of the findings that lie so far below a case."""
    by_label = defaultdict(set)
    for case in cases:
        for label in what.labels(case) if case.line else ():
            by_label[label].add(case.line or 0)
    labels = frozenset(by_label)
    lines: dict[frozenset[Hashable], set[int]] = defaultdict(set)
    for match in findings:
        if match.line:
            lines[what.accepted_by(match) & labels].add(match.line)
    shifts = defaultdict(set)
    for accepted, some in lines.items():
        starts = sorted(set().union(*(by_label[label] for label in accepted)))
        for line in some if starts else ():
            after = bisect(starts, line)
            for start in starts[max(0, after - _NEIGHBOURS) : after + _NEIGHBOURS]:
                shifts[line - start].add(line)
    return shifts


def _explained(shifts: dict[int, set[int]], least: int) -> int:
    """Pair findings with cases, one to one, by distances that each suit `least` of them."""
    findings: set[int] = set()
    cases: set[int] = set()
    for shift in sorted(shifts, key=lambda shift: (-len(shifts[shift]), abs(shift), shift)):
        lines = {line for line in shifts[shift] - findings if line - shift not in cases}
        if len(lines) >= least:
            findings |= lines
            cases.update(line - shift for line in lines)
    return len(findings)
