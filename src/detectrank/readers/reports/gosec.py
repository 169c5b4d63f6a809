"""gosec's ``-fmt json``."""

from typing import Any

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject, line_number


class _Issue(JsonObject):
    rule_id: str
    file: str
    line: str | int | None = None
    cwe: Any = None
    severity: str | None = None
    confidence: str | None = None
    nosec: bool = False
    suppressions: list[JsonObject] | None = None


class _Stats(JsonObject):
    files: int | None = None


class _Report(JsonObject, rename="pascal"):
    issues: list[_Issue] | None
    stats: _Stats
    gosec_version: str | None = None
    errors: dict[str, Any] | None = field(default=None, name="Golang errors")


def _end_of(lines: str | int | None) -> int | None:
    return line_number(lines.partition("-")[2]) if isinstance(lines, str) and "-" in lines else None


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [
        Finding(
            each.rule_id,
            cwes_in(each.cwe),
            severity=each.severity,
            confidence=each.confidence,
            status="suppressed" if each.nosec or each.suppressions else None,
            file=each.file,
            line=line_number(each.line),
            end_line=_end_of(each.line),
        )
        for each in report.issues or ()
    ]
    errors = [path if path.endswith(".go") else None for path in report.errors or ()]
    return [ToolRun("gosec", report.gosec_version, findings, report.stats.files == 0, errors)]
