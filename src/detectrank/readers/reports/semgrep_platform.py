"""The findings of Semgrep's platform, as its API lists them."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.reports.repositories import check_one_repository

# "provisionally_ignored" is a model's opinion that awaits a person's, and so is not here.
_STATUSES: dict[str | None, Triage] = {"fixed": "fixed", "fixing": "confirmed"}
_REASONS: dict[str | None, Triage] = {
    "false_positive": "false positive",
    "acceptable_risk": "accepted risk",
    "no_time": "won't fix",
    "duplicate": "duplicate",
}


class _Location(JsonObject):
    file_path: str | None = None
    line: int | None = None
    end_line: int | None = None


class _Named(JsonObject):
    name: str | None = None
    cwe_names: tuple[str, ...] | None = None


class _Finding(JsonObject):
    location: _Location
    rule_name: str | None = None
    rule: _Named | None = None
    repository: _Named | None = None
    severity: str | None = None
    confidence: str | None = None
    status: str | None = None
    triage_reason: str | None = None


class _Export(JsonObject):
    findings: list[_Finding]


def read(input_file: InputFile) -> list[ToolRun]:
    findings = input_file.json(_Export).findings
    check_one_repository(input_file, {each.repository.name for each in findings if each.repository})
    return [ToolRun("Semgrep", None, list(map(_finding, findings)))]


def _finding(each: _Finding) -> Finding:
    triage = _STATUSES.get(each.status)
    if each.status == "ignored":  # a reopened finding keeps its old reason
        triage = _REASONS.get(each.triage_reason, "dismissed")
    rule = each.rule or _Named()
    return Finding(
        each.rule_name or rule.name,
        cwes_in(rule.cwe_names or ()),
        severity=each.severity,
        confidence=each.confidence,
        status=status_of(triage),
        file=each.location.file_path,
        line=each.location.line or None,
        end_line=each.location.end_line or None,
        triage=triage,
    )
