"""OSV-Scanner's ``--format json``, of version 1 or 2."""

from bisect import bisect

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.packages import ecosystem_of

_CVSS_FLOORS = (0.1, 4.0, 7.0, 9.0)  # of the qualitative ratings of CVSS 3 and 4
_CVSS_WORDS = (None, "LOW", "MEDIUM", "HIGH", "CRITICAL")


class _Package(JsonObject):
    name: str = ""
    os_package_name: str = ""  # the installed package, where `name` is its source
    version: str = ""
    ecosystem: str = ""
    commit: str = ""


class _Database(JsonObject):
    severity: str | None = None


class _Vulnerability(JsonObject):
    id: str
    aliases: tuple[str, ...] | None = None
    upstream: tuple[str, ...] | None = None  # what a distribution's advisory is about
    database_specific: _Database | None = None


class _Group(JsonObject):
    ids: list[str]
    max_severity: str = ""


class _Entry(JsonObject):
    package: _Package
    vulnerabilities: list[_Vulnerability] | None = None
    groups: list[_Group] | None = None


class _Result(JsonObject):
    packages: list[_Entry] | None = None


class _Report(JsonObject):
    results: list[_Result] | None


def read(input_file: InputFile) -> list[ToolRun]:
    findings = []
    for result in input_file.json(_Report).results or ():
        for entry in result.packages or ():
            about = entry.package
            name = about.os_package_name or about.name or about.commit  # a checkout has no name
            package = Package(name, about.version or None, ecosystem_of(about.ecosystem))
            rated = {one: _word(group) for group in entry.groups or () for one in group.ids}
            findings += [
                Finding(
                    flaw.id,
                    severity=rated.get(flaw.id) or (flaw.database_specific or _Database()).severity,
                    package=package,
                    aliases=(flaw.aliases or ()) + (flaw.upstream or ()),
                )
                for flaw in entry.vulnerabilities or ()
            ]
    return [ToolRun("OSV-Scanner", None, findings)]


def _word(group: _Group) -> str | None:
    try:
        return _CVSS_WORDS[bisect(_CVSS_FLOORS, float(group.max_severity or 0))]
    except ValueError:
        return None
