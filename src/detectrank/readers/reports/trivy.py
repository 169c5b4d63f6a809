"""Trivy's ``--format json``: vulnerable packages, misconfigurations and secrets."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import field

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.packages import ecosystem_of

_STATUSES: dict[str, str] = {"PASS": "passed", "EXCEPTION": "suppressed"}
_LISTS = {
    "vulnerability": "Vulnerabilities",
    "misconfiguration": "Misconfigurations",
    "secret": "Secrets",
}


class _TrivyObject(
    JsonObject, rename=lambda name: name.title().replace("_", "").replace("Id", "ID")
):
    pass


class _Vulnerability(_TrivyObject):
    vulnerability_id: str
    vendor_ids: tuple[str, ...] | None = None
    pkg_name: str | None = None
    installed_version: str | None = None
    severity: str | None = None
    cwe_ids: tuple[str, ...] | None = None
    pkg_path: str | None = None


class _Cause(_TrivyObject):
    resource: str | None = None
    start_line: int | None = None
    end_line: int | None = None


class _Misconfiguration(_TrivyObject):
    id: str
    title: str | None = None
    severity: str | None = None
    status: str | None = None
    cause_metadata: _Cause | None = None


class _Secret(_TrivyObject):
    rule_id: str
    severity: str | None = None
    start_line: int | None = None
    end_line: int | None = None


class _Modified(_TrivyObject):
    """What --show-suppressed adds."""

    type: str
    finding: dict[str, Any]


class _Result(_TrivyObject):
    target: str
    type: str | None = None
    vulnerabilities: list[_Vulnerability] | None = None
    misconfigurations: list[_Misconfiguration] | None = None
    secrets: list[_Secret] | None = None
    experimental_modified_findings: list[_Modified] | None = None


class _Trivy(_TrivyObject):
    version: str | None = None


class _Report(_TrivyObject):
    results: list[_Result] | None = None
    trivy: _Trivy = field(default_factory=_Trivy)


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings: list[Finding] = []
    for result in report.results or ():
        findings += _findings(result, None)
        for each in result.experimental_modified_findings or ():
            if each.type in _LISTS:
                alone = {
                    "Target": result.target,
                    "Type": result.type,
                    _LISTS[each.type]: [each.finding],
                }
                with input_file.parsing():
                    findings += _findings(msgspec.convert(alone, _Result), "suppressed")
    return [ToolRun("Trivy", report.trivy.version, findings)]


def _findings(result: _Result, status: str | None) -> Iterator[Finding]:
    ecosystem = ecosystem_of(result.type)
    known: dict[tuple[str, ...] | None, tuple[int, ...]] = {}
    for flaw in result.vulnerabilities or ():
        if (cwes := known.get(flaw.cwe_ids)) is None:
            cwes = known[flaw.cwe_ids] = cwes_in(flaw.cwe_ids)
        yield Finding(
            flaw.vulnerability_id,
            cwes,
            flaw.severity,
            status=status,
            file=flaw.pkg_path or result.target,
            package=Package(flaw.pkg_name, flaw.installed_version, ecosystem)
            if flaw.pkg_name
            else None,
            aliases=flaw.vendor_ids or (),
        )
    for check in result.misconfigurations or ():
        cause = check.cause_metadata or _Cause()
        yield Finding(
            check.id,
            severity=check.severity,
            tags=(check.title,) if check.title else (),
            status=status or _STATUSES.get((check.status or "").strip().upper()),
            file=result.target,
            line=cause.start_line or None,
            end_line=cause.end_line or None,
            resource=cause.resource or None,
            is_check=True,
        )
    for secret in result.secrets or ():
        yield Finding(
            secret.rule_id,
            severity=secret.severity,
            tags=("secret",),
            status=status,
            file=result.target,
            line=secret.start_line,
            end_line=secret.end_line,
        )
