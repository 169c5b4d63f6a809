"""Why a case was missed, or a finding did not match."""

import re
from collections.abc import Sequence
from typing import Any

from detectrank.errors import InputError, listed, quoted
from detectrank.evaluate.reports import open_reports
from detectrank.evaluate.scans import Matching, match_reports
from detectrank.evaluate.worded_scans import in_words
from detectrank.methods.matching.near_misses import accounts
from detectrank.methods.matching.where.files import lines_apart
from detectrank.model.explanation import Explanation, ToolAccount
from detectrank.model.locations import shown_path, shown_url, tidy_path
from detectrank.model.names import fold
from detectrank.model.scan import Case


def explain(
    reports: Any,
    *,
    truth: Any = None,
    case: str | Sequence[str] = (),
    at: str | None = None,
    match: str | None = None,
    rule_map: Any = None,
    line_tolerance: int | None = None,
    complete_key: bool = False,
    accept_unmatched: bool = True,
    without_dismissed: bool = False,
    sheet: str | None = None,
) -> Explanation:
    """Return each tool's misses, false alarms and unmatched findings, with their near misses.

    `case` asks about cases by id, and `at` about all that is at ``FILE``, ``FILE:LINE`` or a URL.
    The other arguments are those of `compare`.
    """
    matching = Matching(
        truth=truth,
        match=match,
        rule_map=rule_map,
        line_tolerance=line_tolerance,
        complete_key=complete_key,
        accept_unmatched=accept_unmatched,
        without_dismissed=without_dismissed,
    )
    matched, key, policy = match_reports(open_reports(reports, sheet), matching, sheet)
    scored = in_words(matched, accept_unmatched)
    asked = _ids([case] if isinstance(case, str) else case, scored.cases)
    where, line = _place(at)

    def is_there(location: str | None) -> bool:
        return bool(where and location and f"/{location}".endswith(f"/{where.lstrip('/')}"))

    def is_asked(each: Case) -> bool:
        there = is_there(each.file) or is_there(each.url) or is_there(each.id)
        return each.id in asked or (there and not lines_apart(each, line))

    tools = []
    for scan in scored.scans:
        cases, findings = accounts(scan, scored.cases, key, policy)
        if asked or where:
            cases = [each for each in cases if is_asked(each.case)]
            findings = [
                each
                for each in findings
                if (each.case and is_asked(each.case))
                or (is_there(each.finding.location) and line in (None, each.finding.line))
            ]
        else:
            cases = [each for each in cases if each.flagged != each.case.vulnerable]
            findings = [each for each in findings if not each.finding.cases]
        tools.append(ToolAccount(scan.name, cases, findings, scan.problems, scan.incomplete))
    place = [f"{where}:{line}" if line else where] if where else []
    if place and not any(tool.cases or tool.findings for tool in tools):
        cause = f"there is no case or finding at {quoted(place[0])}"
        raise InputError(cause, "Write the path as the key does")
    return Explanation(
        inputs=scored.inputs, notes=scored.notes, key=scored.key, asked=asked + place, tools=tools
    )


def _ids(asked: Sequence[str], cases: list[Case]) -> list[str]:
    ids = [case.id for case in cases]
    found = []
    for name in asked:
        if not (same := [name] if name in ids else [i for i in ids if fold(i) == fold(name)]):
            raise InputError(f"the key has no case {quoted(name)}", f"Its ids are {listed(ids, 3)}")
        found += same
    return found


def _place(at: str | None) -> tuple[str | None, int | None]:
    if not at:
        return None, None
    if "://" in at:
        return shown_url(at), None
    numbered = re.fullmatch(r"(.+):(\d{1,9})", at)
    path = tidy_path(numbered[1] if numbered else at)
    return shown_path(path), int(numbered[2]) if numbered else None
