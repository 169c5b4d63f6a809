"""GitHub's code scanning alerts, as its REST API lists them."""

from collections import defaultdict

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import named_cwes
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.reports.repositories import check_one_repository

_REASONS: dict[str | None, Triage] = {
    "false positive": "false positive",
    "won't fix": "won't fix",
    "used in tests": "used in tests",
}


class _Rule(JsonObject):
    id: str | None = None
    tags: tuple[str, ...] | None = None
    severity: str | None = None
    security_severity_level: str | None = None


class _Tool(JsonObject):
    name: str | None = None
    version: str | None = None


class _Location(JsonObject):
    path: str | None = None
    start_line: int | None = None
    end_line: int | None = None


class _Instance(JsonObject):
    location: _Location | None = None
    state: str | None = None


class _Repository(JsonObject):
    full_name: str | None = None


class _Alert(JsonObject):
    rule: _Rule
    tool: _Tool
    most_recent_instance: _Instance
    state: str | None = None
    dismissed_reason: str | None = None
    repository: _Repository | None = None  # in an organisation's list


def read(input_file: InputFile) -> list[ToolRun]:
    """Return a run for each tool. The file is one list of alerts, or a list of pages of them."""
    pages = input_file.json(list[_Alert | list[_Alert]])
    alerts = [each for page in pages for each in (page if isinstance(page, list) else [page])]
    check_one_repository(input_file, {a.repository.full_name for a in alerts if a.repository})
    by_tool = defaultdict(list)
    for alert in alerts:
        by_tool[alert.tool.name].append(alert)
    return [
        ToolRun(tool, some[0].tool.version, list(map(_finding, some)))
        for tool, some in by_tool.items()
    ]


def _finding(alert: _Alert) -> Finding:
    at = alert.most_recent_instance.location or _Location()
    triage: Triage | None = None
    if alert.state == "dismissed":
        triage = _REASONS.get(alert.dismissed_reason, "dismissed")
    elif alert.state == "fixed":
        triage = "fixed"
    is_gone = alert.most_recent_instance.state == "fixed"  # which a dismissed alert may be as well
    return Finding(
        alert.rule.id,
        named_cwes(" ".join(alert.rule.tags or ())),
        severity=alert.rule.security_severity_level or alert.rule.severity,
        status="absent" if is_gone and alert.state != "open" else status_of(triage),
        file=at.path,
        line=at.start_line or None,
        end_line=at.end_line or None,
        triage=triage,
    )
