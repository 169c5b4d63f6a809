"""Brakeman's ``-f json``."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _Warning(JsonObject):
    check_name: str | None = None
    warning_type: str | None = None
    cwe_id: list[int] | None = None
    confidence: str | None = None
    file: str | None = None
    line: int | None = None


class _ScanInfo(JsonObject):
    brakeman_version: str | None = None
    number_of_controllers: int = 0
    number_of_models: int = 0
    number_of_templates: int = 0


class _Report(JsonObject):
    scan_info: _ScanInfo
    warnings: list[_Warning]
    ignored_warnings: tuple[_Warning, ...] = ()
    errors: tuple[JsonObject, ...] = ()


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [
        Finding(
            each.check_name or each.warning_type,
            cwes_in(each.cwe_id),
            confidence=each.confidence,
            status=status,
            file=each.file,
            line=each.line,
        )
        for status, warnings in ((None, report.warnings), ("suppressed", report.ignored_warnings))
        for each in warnings
    ]
    info = report.scan_info
    scanned = any((info.number_of_controllers, info.number_of_models, info.number_of_templates))
    errors: list[str | None] = [None] * len(report.errors)
    return [ToolRun("Brakeman", info.brakeman_version, findings, errors=errors, scanned=scanned)]
