"""``npm audit --json``: of npm 6, which pnpm writes too, and of npm 7 and later."""

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Installed(JsonObject):
    version: str


class _Advisory6(JsonObject):
    id: int
    module_name: str
    findings: list[_Installed]
    severity: str | None = None
    github_advisory_id: str | None = None
    cves: tuple[str, ...] | None = None


class _Advisory7(JsonObject):
    source: int | str
    name: str
    url: str | None = None
    severity: str | None = None
    range: str | None = None


class _Vulnerable(JsonObject):
    via: list[_Advisory7 | str]  # a name is a dependency, which has an entry of its own
    nodes: tuple[str, ...] = ()  # the folders in which an affected version is installed


class _Report(JsonObject):
    advisories: dict[str, _Advisory6] = {}  # noqa: RUF012 - msgspec copies it
    vulnerabilities: dict[str, _Vulnerable] = {}  # noqa: RUF012


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = [
        Finding(
            each.github_advisory_id or str(each.id),
            severity=each.severity,
            package=Package(each.module_name, installed.version, "npm"),
            aliases=each.cves or (),
        )
        for each in report.advisories.values()
        for installed in each.findings
    ]
    findings += [
        Finding(
            each.url.rpartition("/")[2] if each.url else str(each.source),
            severity=each.severity,
            package=Package(each.name, None, "npm", each.range, len(vulnerable.nodes) or None),
        )
        for vulnerable in report.vulnerabilities.values()
        for each in vulnerable.via
        if type(each) is _Advisory7
    ]
    return [ToolRun("npm audit", None, findings)]
