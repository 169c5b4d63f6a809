"""Whether the code has moved since the key was written.

Lines that are added or removed move all that follows by one distance. So the sign is several
unmatched findings that each lie that same distance from an unflagged case of their weakness,
with few findings further down that are still in place.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detectrank.model.scan import Case

_LEAST_MOVED = 3
_NEIGHBOURS = 8  # the cases on each side that a finding may have moved from


class Unmatched(NamedTuple):
    """A finding in a file of the key that matches no case there."""

    line: int
    accepted: frozenset[int]  # the CWEs of the cases that it could match


class FileOutcome(NamedTuple):
    """How a report fares in one file of the key."""

    unmatched: Sequence[Unmatched]
    unflagged: Sequence[Case]
    flagged: Sequence[Case]


def moved_findings(files: Iterable[FileOutcome]) -> int:
    """Return how many findings moved off their cases, or 0 where chance could explain it."""
    moved = candidates = 0
    lone: Counter[int] = Counter()  # files with one finding, by the distance
    for file in files:
        shifts = _shifts(file.unmatched, file.unflagged)
        if not (lines := {line for some in shifts.values() for line in some}):
            continue
        here, first = len(lines), min(lines)
        candidates += here + sum((case.line or 0) > first for case in file.flagged)
        if here == 1:
            lone.update(shifts.keys())
        else:
            moved += _explained(shifts, least=min(here, max(_LEAST_MOVED, here // 4)))
    if (alike := max(lone.values(), default=0)) >= _LEAST_MOVED:
        moved += alike
    return moved if moved >= _LEAST_MOVED and 2 * moved > candidates else 0


def _shifts(findings: Sequence[Unmatched], cases: Sequence[Case]) -> dict[int, set[int]]:
    """Return, for each distance, the lines of the findings that lie so far below a case."""
    starts = {
        accepted: sorted({c.line for c in cases if c.line and not accepted.isdisjoint(c.cwes)})
        for accepted in {finding.accepted for finding in findings}
    }
    shifts = defaultdict(set)
    for line, accepted in findings:
        after = bisect(starts[accepted], line)
        for start in starts[accepted][max(0, after - _NEIGHBOURS) : after + _NEIGHBOURS]:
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
