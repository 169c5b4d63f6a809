"""A tool's problems over many reports, each kind said once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from detectrank.model.matches import MatchTable
from detectrank.model.notes import EMPTY_FILE, Problem

_ADDING_UP = (
    EMPTY_FILE,
    "key-out-of-date",
    "no-match",
    "scanner-errors",
    "some-without-cwe",
    "unfinished",
    "unread-in-key",
    "unread-outside-key",
)


def merged_problems(problems: Sequence[Problem], tables: Sequence[MatchTable]) -> list[Problem]:
    """Return the problems, with those of one kind as one, where their figures add up.

    Once a report matches a case, the tool's CWEs are known to be read. Another report that
    has none then shows a few rules without one, which does not stop the work.
    """
    has_cwes = any(table.fates.keys() & {"caught", "false-alarm", "unmarked"} for table in tables)
    alike = defaultdict(list)
    for at, problem in enumerate(problems):
        is_eased = has_cwes and problem.code == "all-without-cwe"
        kept = replace(problem, code="some-without-cwe", blocking=False) if is_eased else problem
        alike[kept.code if kept.code in _ADDING_UP else at].append(kept)
    return [_as_one(some) for some in alike.values()]


def _as_one(problems: Sequence[Problem]) -> Problem:
    first = problems[0]
    if len(problems) == 1:
        return first
    return replace(
        first,
        values={name: _total([p.values[name] for p in problems]) for name in first.values},
        incomplete=any(problem.incomplete for problem in problems),
        doubts=[doubt for problem in problems for doubt in problem.doubts],
        projects=list(dict.fromkeys(each for problem in problems for each in problem.projects)),
    )


def _total(values: list[Any]) -> Any:
    return sum(values) if isinstance(values[0], int) else sorted(set().union(*values))
