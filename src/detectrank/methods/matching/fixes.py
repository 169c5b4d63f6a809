"""Flaws that a key lists both before and after their fix."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

from detectrank.model.matches import MatchTable
from detectrank.model.notes import Problem
from detectrank.model.scan import Case

_STAGE = re.compile(r"(?i)(?:(.*)[-_/. ])?(pre|before|post|after)(?:[-_ ]?(?:patch|fix))?")
_SILENCE = ("all-outside-key", "no-match")
_IN_THE_KEY = {"caught", "false-alarm", "unmarked", "other-cwe", "other-line", "other-parameter"}


@cache
def stage_of(project: str | None) -> tuple[str, bool] | None:
    """Return the code that a project such as "shop-before" is of, and whether it is fixed."""
    found = _STAGE.fullmatch(project or "")
    return (found[1] or "", found[2].lower() in ("post", "after")) if found else None


def project_named(name: str | None, project: str | None) -> str | None:
    """Return a project under the name that the user gave its key. Before and after stay apart."""
    found = _STAGE.fullmatch(project or "") if name and not stage_of(name) else None
    return f"{name}-{found[2]}" if found else name or project


def fix_pairs(cases: Sequence[Case]) -> dict[int, list[int]]:
    """Return, for each flaw that has them, the safe cases that stand for it after its fix.

    That is the case with the same id, or else those at its file or page with one of its CWEs.
    """
    fixed: dict[Hashable, list[int]] = defaultdict(list)
    flaws = []
    for index, case in enumerate(cases):
        if stage := stage_of(case.project):
            code, is_fixed = stage
            name = code, case.id.removeprefix(f"{case.project}/")
            places = [(code, case.file, case.url, cwe) for cwe in case.cwes or (None,)]
            if is_fixed and not case.vulnerable:
                for each in (name, *places):
                    fixed[each].append(index)
            elif case.vulnerable and not is_fixed:
                flaws.append((index, name, places))
    pairs = {
        index: fixed.get(name) or sorted({at for each in places for at in fixed.get(each, ())})
        for index, name, places in flaws
    }
    return {index: fixes for index, fixes in pairs.items() if fixes}


def without_expected_silence(
    problems: list[Problem], tables: Sequence[MatchTable], projects: Sequence[str | None]
) -> list[Problem]:
    """Return a tool's problems, less that it is silent on the few files of one flaw or one fix.

    That is its result there, once any of its reports has shown that it is of the key's code.
    """
    stages = {stage: project for project in projects if (stage := stage_of(project))}
    paired = {project for (code, fixed), project in stages.items() if (code, not fixed) in stages}
    if not (paired and any(table.fates.keys() & _IN_THE_KEY for table in tables)):
        return problems
    return [
        each
        for each in problems
        if not (each.code in _SILENCE and each.projects and paired.issuperset(each.projects))
    ]
