"""Bandit's ``-f json``."""

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Cwe(JsonObject):
    id: int = 0


class _Result(JsonObject):
    test_id: str
    filename: str
    line_number: int | None = None
    line_range: tuple[int, ...] | None = None
    issue_cwe: _Cwe | None = None
    issue_severity: str | None = None
    issue_confidence: str | None = None


class _Error(JsonObject):
    filename: str | None = None


class _Totals(JsonObject):
    loc: int | None = None


class _Metrics(JsonObject):
    totals: _Totals | None = field(default=None, name="_totals")


class _Report(JsonObject):
    results: list[_Result]
    metrics: _Metrics
    errors: tuple[_Error, ...] = ()


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [
        Finding(
            each.test_id,
            (each.issue_cwe.id,) if each.issue_cwe and each.issue_cwe.id else (),
            severity=each.issue_severity,
            confidence=each.issue_confidence,
            file=each.filename,
            line=each.line_number,
            start_line=each.line_range[0] if each.line_range else None,
            end_line=each.line_range[-1] if each.line_range else None,
        )
        for each in report.results
    ]
    saw_nothing = report.metrics.totals is not None and report.metrics.totals.loc == 0
    return [
        ToolRun(
            "Bandit", None, findings, failed=saw_nothing, errors=[e.filename for e in report.errors]
        )
    ]
