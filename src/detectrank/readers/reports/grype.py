"""Grype's ``-o json``."""

from functools import cache

from msgspec import field

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import CamelCaseObject, InputFile
from detectrank.readers.packages import ecosystem_of, package_in


class _Vulnerability(CamelCaseObject):
    id: str
    severity: str | None = None


class _Artifact(CamelCaseObject):
    name: str
    version: str | None = None
    type: str | None = None
    purl: str | None = None


class _Match(CamelCaseObject):
    vulnerability: _Vulnerability
    artifact: _Artifact
    related_vulnerabilities: list[_Vulnerability] | None = None


class _Descriptor(CamelCaseObject):
    version: str | None = None


class _Report(CamelCaseObject):
    matches: list[_Match] | None
    ignored_matches: list[_Match] | None = None
    descriptor: _Descriptor = field(default_factory=_Descriptor)


def read(input_file: InputFile) -> list[ToolRun]:
    report, package = input_file.json(_Report), cache(_package)
    findings = []
    for matches, status in ((report.matches, None), (report.ignored_matches, "suppressed")):
        for match in matches or ():
            flaw, found = match.vulnerability, match.artifact
            others = [each.id for each in match.related_vulnerabilities or () if each.id != flaw.id]
            findings.append(
                Finding(
                    flaw.id,
                    severity=flaw.severity,
                    status=status,
                    package=package(found.name, found.version, found.type, found.purl),
                    aliases=tuple(others),
                )
            )
    return [ToolRun("Grype", report.descriptor.version, findings)]


def _package(name: str, version: str | None, kind: str | None, url: str | None) -> Package:
    ecosystem = ecosystem_of(kind)
    # Only a jar's URL has its group. Where that is unknown, the URL repeats the name in its place.
    if ecosystem == "maven" and (by_url := package_in(url)) and by_url.name != f"{name}:{name}":
        name = by_url.name
    return Package(name, version or None, ecosystem)
