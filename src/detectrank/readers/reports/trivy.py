"""Trivy's ``--format json``: vulnerable packages, misconfigurations and secrets."""

from collections.abc import Iterator

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _TrivyObject(
    JsonObject, rename=lambda name: name.title().replace("_", "").replace("Id", "ID")
):
    pass


class _Vulnerability(_TrivyObject):
    vulnerability_id: str
    severity: str | None = None
    cwe_ids: list[str] | None = None
    pkg_path: str | None = None


class _Cause(_TrivyObject):
    start_line: int | None = None


class _Misconfiguration(_TrivyObject):
    id: str
    severity: str | None = None
    status: str | None = None
    cause_metadata: _Cause | None = None


class _Secret(_TrivyObject):
    rule_id: str
    severity: str | None = None
    start_line: int | None = None


class _Result(_TrivyObject):
    target: str
    vulnerabilities: list[_Vulnerability] | None = None
    misconfigurations: list[_Misconfiguration] | None = None
    secrets: list[_Secret] | None = None


class _Trivy(_TrivyObject):
    version: str | None = None


class _Report(_TrivyObject):
    results: list[_Result] | None = None
    trivy: _Trivy = field(default_factory=_Trivy)


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [finding for result in report.results or () for finding in _findings(result)]
    return [ToolRun("Trivy", report.trivy.version, findings)]


def _findings(result: _Result) -> Iterator[Finding]:
    for flaw in result.vulnerabilities or ():
        file = flaw.pkg_path or result.target
        yield Finding(
            flaw.vulnerability_id, cwes_in(flaw.cwe_ids), severity=flaw.severity, file=file
        )
    for check in result.misconfigurations or ():
        yield Finding(
            check.id,
            severity=check.severity,
            status={"PASS": "passed", "EXCEPTION": "suppressed"}.get(check.status or ""),
            file=result.target,
            line=(check.cause_metadata or _Cause()).start_line or None,
        )
    for secret in result.secrets or ():
        yield Finding(
            secret.rule_id,
            severity=secret.severity,
            tags=("secret",),
            file=result.target,
            line=secret.start_line,
        )
