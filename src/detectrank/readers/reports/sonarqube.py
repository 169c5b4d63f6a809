"""SonarQube's api/issues/search and api/hotspots/search, apart or in one file."""

import re

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import CamelCaseObject, InputFile

_STATUSES = {
    **dict.fromkeys(("FALSE-POSITIVE", "FALSE_POSITIVE", "WONTFIX", "ACCEPTED"), "suppressed"),
    **dict.fromkeys(("FIXED", "REMOVED", "CLOSED"), "absent"),
    "SAFE": "suppressed",
}
_TRIAGE: dict[str, Triage] = {
    "CONFIRMED": "confirmed",
    "ACKNOWLEDGED": "confirmed",
    "FIXED": "fixed",
    "FALSE-POSITIVE": "false positive",
    "FALSE_POSITIVE": "false positive",
    "SAFE": "false positive",
    "WONTFIX": "won't fix",
    "ACCEPTED": "won't fix",
    "REMOVED": "removed",
}
# A hotspot from before version 9.7 names no rule. These words in its message tell which it is.
_TOPIC = re.compile(r"HttpOnly|pseudorandom|hash")
_DEPENDENCY_CWE = re.compile(r"\| Category: (CWE-\d+)")  # as the Dependency-Check plug-in writes it


class _Range(CamelCaseObject):
    end_line: int | None = None


class _Issue(CamelCaseObject):
    component: str
    project: str | None = None
    line: int | None = None
    text_range: _Range | None = None
    rule: str | None = None
    severity: str | None = None
    status: str | None = None
    issue_status: str | None = None
    resolution: str | None = None
    message: str = ""
    rule_key: str | None = None
    security_category: str | None = None
    vulnerability_probability: str | None = None


class _Paging(CamelCaseObject):
    total: int | None = None


class _Report(CamelCaseObject):
    issues: tuple[_Issue, ...] = ()
    hotspots: tuple[_Issue, ...] = ()
    paging: _Paging | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    is_list = input_file.opening == "["
    report = _Report(input_file.json(tuple[_Issue, ...])) if is_list else input_file.json(_Report)
    findings = [_finding(each) for each in report.issues + report.hotspots]
    return [ToolRun("SonarQube", None, findings, total=(report.paging or _Paging()).total)]


def _finding(issue: _Issue) -> Finding:
    rule = issue.rule or issue.rule_key
    tags = [rule.rpartition(":")[2]] if rule else []  # a rule has one number in every language
    if issue.security_category or not rule:
        kind = ":".join([issue.security_category or "others", *_TOPIC.findall(issue.message)[:1]])
        rule, tags = rule or kind, [f"hotspot:{kind}", *tags]
    path = issue.component.removeprefix(f"{issue.project}:").rpartition(":")[2]
    state = issue.resolution or issue.issue_status or issue.status or ""
    return Finding(
        rule,
        cwes_in(_DEPENDENCY_CWE.findall(issue.message)),
        severity=issue.severity or issue.vulnerability_probability,
        tags=tuple(tags),
        status=_STATUSES.get(state),
        file=None if issue.component == issue.project else path,
        line=issue.line or None,
        end_line=issue.text_range.end_line if issue.text_range else None,
        triage=_TRIAGE.get(state),
    )
