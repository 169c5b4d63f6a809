"""The steps of updating a key or importing into one, and the account of what they did."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct, structs

from detectrank.evidence.options import FindingOptions
from detectrank.evidence.scans.draft import paths_in, rule_entries
from detectrank.evidence.scans.reports import Report
from detectrank.evidence.scans.update.findings import OUT_OF_DATE, FindingsMerger, Merged
from detectrank.evidence.scans.update.follow import Followed, follow
from detectrank.evidence.scans.update.packages import rows_of_old_versions
from detectrank.evidence.scans.update.rows import KeyRows
from detectrank.evidence.scans.update.triage import (
    Triaged,
    add_uncounted,
    apply_decisions,
)
from detectrank.garbage import collector_paused
from detectrank.methods.matching.weaknesses import unused_rule_map
from detectrank.model.key_sheet import UNMAPPED, KeySheet, MarkedSheet
from detectrank.model.key_update import Conflict, KeyUpdate
from detectrank.model.notes import Note, Problem
from detectrank.readers.code.folder import Version

_LEAST_MOVED = 3
_BY_CHANCE = 0.01  # the share of rows that may seem moved after the code was followed


class CodeChange(Struct, frozen=True):
    old: Version
    new: Version
    project: str | None


class Updated(NamedTuple):
    sheet: KeySheet
    account: KeyUpdate
    notes: list[Note]
    problems: list[Problem]


@collector_paused()
def updated(
    marked: MarkedSheet,
    reports: Sequence[Report],
    options: FindingOptions,
    *,
    change: CodeChange | None = None,
    tolerance: int = 0,
    is_import: bool = False,
) -> Updated:
    """Return the key after the change to its code, with the reports' findings and their triage."""
    rows = KeyRows(marked)
    was_drafted, tools = rows.has("found_by"), rows.tools()
    followed = Followed()
    if change:
        scanned = set().union(*map(paths_in, reports))
        followed = follow(rows, change.old, change.new, change.project, scanned)
    rules = rule_entries(options)
    merger = FindingsMerger(rows, rules, options.get("without_dismissed", False), tolerance)
    drafted = merger.drafted(reports)
    merger.add(drafted)
    merged = merger.merged
    # Such rows may well have been fixed, and would be taken for misses.
    stale = set(followed.edited) - merger.flagged() if followed.edited else set()
    stale.update(merger.dropped(followed.near_edits))
    if not is_import:
        stale.update(rows_of_old_versions(rows, drafted, change is not None))
    for row in stale:
        rows.put_up_for_review(row)
    followed.changed += stale
    followed.moved = [row for row in followed.moved if row not in stale]
    triaged = apply_decisions(rows, merged.decisions)
    uncounted = add_uncounted(rows, drafted, rules) if is_import else []
    new_tools = sorted({each.tool for each in drafted} - tools) if tools else []
    account = _account(rows, followed, merged, triaged, uncounted, new_tools)
    if marked.sheet.rows and not was_drafted and rows.has("found_by"):
        account = structs.replace(account, now_drafted=True)
    # An export may be of just some findings, so what it lacks is too little to refuse it on.
    must_be_in_place = not (change or is_import)
    problems = [
        each for one in merged.problems for each in _judged(one, must_be_in_place, len(rows))
    ]
    runs = [run for report in reports for run in report.runs]
    unused = unused_rule_map(rules, runs) if runs else ()
    return Updated(rows.sheet(), account, [*unused, *merged.notes], problems)


def _judged(problem: Problem, must_be_in_place: bool, rows: int) -> Iterator[Problem]:
    """Refuse to add a row for each finding that has only moved, as its old row would be missed."""
    if problem.code != OUT_OF_DATE:
        yield problem
    elif must_be_in_place:
        yield replace(problem, blocking=problem.values["findings"] >= _LEAST_MOVED)
    elif problem.values["findings"] >= max(_LEAST_MOVED, _BY_CHANCE * rows):
        yield problem


def _account(
    rows: KeyRows,
    followed: Followed,
    merged: Merged,
    triaged: Triaged,
    uncounted: list[int],
    new_tools: list[str],
) -> KeyUpdate:
    def ids(some: Iterable[int]) -> list[str]:
        return [rows.cases[row].id for row in sorted(some)]

    return KeyUpdate(
        rows=len(rows),
        to_mark=sum(rows.marks[row] is None for row in rows.in_use()),
        moved=ids(followed.moved),
        renamed=dict(sorted(followed.renamed.items())),
        changed=ids(followed.changed),
        retired=ids(followed.retired),
        added=ids(merged.added),
        widened=ids(merged.widened),
        new_tools=new_tools,
        marked_true=ids(row for row in triaged.marked if rows.marks[row]),
        marked_false=ids(row for row in triaged.marked if not rows.marks[row]),
        set_aside=ids(triaged.set_aside),
        closed=ids(row for row in uncounted if rows.statuses[row] != UNMAPPED),
        unmapped=ids(row for row in uncounted if rows.statuses[row] == UNMAPPED),
        conflicts=[_conflict(rows, row) for row in triaged.conflicts],
    )


def _conflict(rows: KeyRows, row: int) -> Conflict:
    case = rows.cases[row]
    place = ":".join(
        str(part) for part in (case.package or case.file or case.url, case.line) if part
    )
    return Conflict(case.id, place, rows.marks[row], rows.cell(row, "triage"))
