"""OWASP Dependency-Check's XML and JSON."""

from collections.abc import Iterator
from typing import Any

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import CamelCaseObject, InputFile
from detectrank.readers.packages import package_in


class _Identifier(CamelCaseObject):
    id: str


class _Vulnerability(CamelCaseObject):
    name: str
    severity: str | None = None


class _Related(CamelCaseObject):
    package_ids: tuple[_Identifier, ...] = ()


class _Dependency(CamelCaseObject):
    file_name: str
    packages: tuple[_Identifier, ...] = ()
    related_dependencies: tuple[_Related, ...] = ()
    vulnerabilities: tuple[_Vulnerability, ...] = ()
    suppressed_vulnerabilities: tuple[_Vulnerability, ...] = ()


class _ScanInfo(CamelCaseObject):
    engine_version: str | None = None
    analysis_exceptions: tuple[CamelCaseObject, ...] = ()


class _Report(CamelCaseObject):
    scan_info: _ScanInfo
    dependencies: list[_Dependency]


def read(input_file: InputFile) -> list[ToolRun]:
    report = _from_xml(input_file) if input_file.opening == "<" else input_file.json(_Report)
    findings = [finding for each in report.dependencies for finding in _findings(each)]
    about = report.scan_info
    errors: list[str | None] = [None] * len(about.analysis_exceptions)
    return [ToolRun("Dependency-Check", about.engine_version, findings, errors=errors)]


def _findings(dependency: _Dependency) -> Iterator[Finding]:
    if not (dependency.vulnerabilities or dependency.suppressed_vulnerabilities):
        return
    # Files with the same vulnerabilities are reported once, under one of them.
    own = package_in(dependency.packages[0].id) if dependency.packages else None
    related = [one for each in dependency.related_dependencies for one in each.package_ids[:1]]
    packages = [own or Package(dependency.file_name), *(package_in(one.id) for one in related)]
    for package in filter(None, dict.fromkeys(packages)):
        for flaw in dependency.vulnerabilities:
            yield Finding(flaw.name, severity=flaw.severity, package=package)
        for flaw in dependency.suppressed_vulnerabilities:
            yield Finding(flaw.name, severity=flaw.severity, status="suppressed", package=package)


def _from_xml(input_file: InputFile) -> _Report:
    report = _Report(_ScanInfo(), [])
    for element in input_file.elements("scanInfo", "dependency"):
        if element.tag.endswith("scanInfo"):
            failures = element.findall("{*}analysisExceptions/{*}exception")
            version = element.findtext("{*}engineVersion")
            report.scan_info = _ScanInfo(version, (CamelCaseObject(),) * len(failures))
        else:
            related = element.iterfind("{*}relatedDependencies/{*}relatedDependency")
            report.dependencies.append(
                _Dependency(
                    element.findtext("{*}fileName", "").strip(),
                    _identifiers(element),
                    tuple(_Related(_identifiers(each)) for each in related),
                    _vulnerabilities(element, "vulnerability"),
                    _vulnerabilities(element, "suppressedVulnerability"),
                )
            )
    return report


def _identifiers(element: Any) -> tuple[_Identifier, ...]:
    ids = element.iterfind("{*}identifiers/{*}package/{*}id")
    return tuple(_Identifier((each.text or "").strip()) for each in ids)


def _vulnerabilities(element: Any, tag: str) -> tuple[_Vulnerability, ...]:
    return tuple(
        _Vulnerability(each.findtext("{*}name", "").strip(), each.findtext("{*}severity"))
        for each in element.iterfind(f"{{*}}vulnerabilities/{{*}}{tag}")
    )
