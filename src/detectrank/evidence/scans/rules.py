"""A scanner's findings by rule."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from detectrank.methods.matching.how_many import Alarm, alarm_of
from detectrank.methods.matching.policies import POLICIES
from detectrank.methods.matching.settings import mean_of_runs
from detectrank.methods.matching.unjudged import RowsToMark
from detectrank.model.arrays import Floats, Ints
from detectrank.model.matches import MatchTable
from detectrank.model.outcomes import ATTACK, BENIGN, STRAY
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.scored import ScanSetting, ScoredScan, ScoredScans


class _Row(NamedTuple):
    """A case that one run flags, or the place of one of its strays."""

    case: int | None
    place: Alarm | None
    share: float  # that the run has in the mean
    rules: set[str]


def hits_of(
    scan: ScoredScan, scored: ScoredScans, true: Floats, false: Floats, group: Ints | None = None
) -> RuleHits | None:
    """Return the rules that flag each case in each run, and those of each stray.

    `true` and `false` have how much each case is either. Findings on later rows are unjudged.
    """
    names = sorted({match.rule or "" for match in scan.table.rows})
    if not any(names):
        return None
    cases = len(true)
    rows, unjudged = _rows(scan, scored, cases)
    case = np.array([-1 if row.case is None else row.case for row in rows], np.int64)
    share = np.array([row.share for row in rows])
    unflagged = 1 - np.bincount(case + 1, share, cases + 1)[1:]
    case, share = np.append(case, np.arange(cases)), np.append(share, unflagged.round(12))
    is_stray = case < 0
    groups = (np.arange(cases) if group is None else group)[case]
    groups[is_stray] = _stray_groups([row for row in rows if row.case is None], scored, group)
    numbers = {name: number for number, name in enumerate(names)}
    flagged = np.repeat(np.arange(len(rows)), [len(row.rules) for row in rows])
    return RuleHits(  # each row stands twice: as far as it is true, and as far as it is false
        names=names,
        unjudged=np.array([unjudged[name] for name in names], float),
        kind=np.append(np.full(len(case), ATTACK), np.where(is_stray, STRAY, BENIGN)),
        weight=np.append(
            share * ~is_stray * true[case], share * np.where(is_stray, 1, false[case])
        ),
        group=np.tile(groups, 2),
        row=np.append(flagged, flagged + len(case)),
        rule=np.array([numbers[rule] for row in rows for rule in sorted(row.rules)] * 2, np.int64),
    )


def _rows(scan: ScoredScan, scored: ScoredScans, cases: int) -> tuple[list[_Row], dict[str, float]]:
    """Return what each run flags, and each rule's unjudged findings."""
    runs, rows = scan.each_run, []
    counts_each = POLICIES[scored.key.policy].how_many.counts_copies
    sizes = Counter(run.projects for run in runs)
    unjudged: dict[str, float] = defaultdict(float)
    for run in runs:
        share = 1 / sizes[run.projects]
        on_case: dict[int, set[str]] = defaultdict(set)
        strays: dict[tuple[Alarm, int], set[str]] = defaultdict(set)
        for rule, findings in run.table.unjudged_by_rule.items():
            unjudged[rule] += share * findings
        for at, match in enumerate(run.table.counted()):
            rule = match.rule or ""
            for case in match.cases or match.candidates[:1]:  # a repeat's, if it had come first
                on_case[case].add(rule)
            if match.counts_as == "stray":
                strays[alarm_of(match), at * counts_each].add(rule)
            elif match.cases and min(match.cases) >= cases:
                unjudged[rule] += share
        rows += [_Row(case, None, share, rules) for case, rules in on_case.items() if case < cases]
        rows += [_Row(None, place, share, rules) for (place, _), rules in strays.items()]
    return rows, unjudged


def _stray_groups(strays: list[_Row], scored: ScoredScans, group: Ints | None) -> list[int]:
    """Return each stray's group: its project's if that lies in one, or else that of its place."""
    projects = (case.project for case in scored.rows)
    pairs = set(zip(projects, () if group is None else group.tolist(), strict=False))
    times = Counter(project for project, _ in pairs)
    project_groups = {project: own for project, own in pairs if times[project] == 1}
    places: dict[Alarm, int] = {}
    return [
        project_groups.get(place[0], places.setdefault(place, len(scored.rows) + len(places)))
        for row in strays
        if (place := row.place)
    ]


def without_rules(scan: ScoredScan, scored: ScoredScans, off: RulesOff) -> ScanSetting:
    """Return what a scanner would flag if these rules were switched off."""
    runs, kept = scan.each_run, {match.rule for match in scan.table.rows} - set(off.rules)
    how_many = POLICIES[scored.key.policy].how_many
    by_run = [how_many.outcomes(run.table.counted(), by=attrgetter("rule"))(kept) for run in runs]
    share, strays = mean_of_runs(runs, by_run, len(scored.rows))

    def find_unjudged() -> frozenset[Hashable]:
        left = MatchTable([match for match in scan.table.rows if match.rule in kept])
        return RowsToMark([each.table for each in scored.scans]).of(left, lambda _: True)

    return replace(
        scan.settings[0],
        name=off,
        share=share,
        strays=strays,
        by_run=by_run,
        find_unjudged=find_unjudged,
    )
