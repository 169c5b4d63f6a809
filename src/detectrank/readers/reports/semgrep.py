"""Semgrep's ``--json``, which other tools imitate."""

from typing import Any

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject, last_line


class _Metadata(JsonObject):
    cwe: Any = None
    owasp: Any = None
    confidence: Any = None


class _Extra(JsonObject):
    metadata: _Metadata | None = None
    severity: str | None = None
    is_ignored: bool | None = None


class _Position(JsonObject):
    line: int | None = None
    col: int | None = None


class _Result(JsonObject):
    check_id: str
    path: str
    start: _Position | None = None
    end: _Position | None = None
    extra: _Extra | None = None


class _Error(JsonObject):
    level: str | None = None
    path: str | None = None


class _Paths(JsonObject):
    scanned: list[str] | None = None


class _Report(JsonObject):
    results: list[_Result]
    errors: list[_Error] | None = None
    version: str | None = None
    paths: _Paths | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [_finding(result) for result in report.results]
    errors = [e.path for e in report.errors or () if e.path or e.level in (None, "error")]
    saw_nothing = not findings and report.paths is not None and report.paths.scanned == []
    is_imitation = report.errors is None or (report.version or "0")[0].isalpha()
    return [
        ToolRun(None if is_imitation else "Semgrep", report.version, findings, saw_nothing, errors)
    ]


def _finding(result: _Result) -> Finding:
    extra = result.extra or _Extra()
    about = extra.metadata or _Metadata()
    cwes = cwes_in(about.cwe)
    return Finding(
        result.check_id,
        cwes,
        severity=extra.severity,
        confidence=about.confidence if isinstance(about.confidence, str) else None,
        tags=() if about.owasp is None else ("owasp",),
        status="suppressed" if extra.is_ignored else None,
        file=result.path,
        line=result.start.line if result.start else None,
        end_line=last_line(result.end.line, result.end.col) if result.end else None,
        listed_cwes=_as_listed(about.cwe, cwes),
    )


def _as_listed(field: object, cwes: tuple[int, ...]) -> tuple[int, ...]:
    entries = field if isinstance(field, list) else [field]
    if len(entries) == 1:
        return cwes[:1] if len(cwes) > 1 else ()
    listed = tuple(cwe for entry in entries for cwe in cwes_in(entry)[:1])
    return () if listed == cwes else listed
