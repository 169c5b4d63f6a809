"""Ruff's ``--output-format json``."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject, last_line

_UNPARSED = frozenset({None, "invalid-syntax", "E999"})


class _Location(JsonObject):
    row: int | None = None
    column: int | None = None


class _Diagnostic(JsonObject):
    filename: str
    code: str | None = None
    location: _Location | None = None
    end_location: _Location | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    findings = [
        Finding(
            each.code,
            file=each.filename,
            line=each.location.row if each.location else None,
            end_line=last_line(end.row, end.column) if (end := each.end_location) else None,
        )
        for each in input_file.json(list[_Diagnostic])
    ]
    return [ToolRun("ruff", None, findings, errors=unparsed_files(findings))]


def unparsed_files(findings: list[Finding]) -> list[str | None]:
    """Return the files that Ruff could not parse, which it reports as findings."""
    return [each.file for each in findings if each.rule in _UNPARSED]
