"""Bearer's ``--format jsonv2``, and ``--format json``, which lists findings by severity."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _Lines(JsonObject):
    end: int | None = None


class _Finding(JsonObject):
    id: str
    filename: str
    line_number: int | None = None
    source: _Lines | None = None  # the code that starts at `line_number`
    cwe_ids: list[str | int] | None = None
    severity: str | None = None


class _Error(JsonObject):
    filename: str | None = None


class _Report(JsonObject):
    findings: list[_Finding] | None
    version: str | None = None
    errors: list[_Error] | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    if not input_file.has("findings"):
        lists = input_file.json(dict[str, list[_Finding]])
        findings = [_finding(each, severity) for severity in lists for each in lists[severity]]
        return [ToolRun("Bearer", None, findings)]
    report = input_file.json(_Report)
    findings = [_finding(each, each.severity) for each in report.findings or ()]
    errors = [error.filename for error in report.errors or ()]
    return [ToolRun("Bearer", report.version, findings, errors=errors)]


def _finding(each: _Finding, severity: str | None) -> Finding:
    cwes = cwes_in(each.cwe_ids)
    return Finding(
        each.id,
        cwes,
        severity="info" if severity == "warning" else severity,  # its lowest, below "low"
        file=each.filename,
        line=each.line_number,
        end_line=each.source.end if each.source else None,
    )
