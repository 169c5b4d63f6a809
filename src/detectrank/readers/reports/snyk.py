"""``snyk test --json`` and ``snyk container test --json``, for one project or a list of them."""

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import CamelCaseObject, InputFile, JsonObject
from detectrank.readers.packages import ecosystem_of


class _Identifiers(JsonObject, rename="upper"):
    cve: tuple[str, ...] = ()
    ghsa: tuple[str, ...] = ()


class _Issue(CamelCaseObject):
    id: str
    package_name: str
    version: str | None = None
    name: str | None = None
    type: str | None = None
    language: str | None = None
    package_manager: str | None = None
    severity: str | None = None
    identifiers: _Identifiers | None = None


class _Filtered(CamelCaseObject):
    ignore: tuple[_Issue, ...] = ()


class _Project(CamelCaseObject):
    vulnerabilities: tuple[_Issue, ...] = ()
    filtered: _Filtered | None = None
    applications: tuple["_Project", ...] = ()  # those found in a container
    error: str | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    given = input_file.json_objects(_Project)
    projects = [each for project in given for each in (project, *project.applications)]
    findings = [
        _finding(issue, status)
        for each in projects
        for issues, status in (
            (each.vulnerabilities, None),
            (each.filtered.ignore if each.filtered else (), "suppressed"),
        )
        for issue in issues
        if issue.type != "license"
    ]
    return [ToolRun("Snyk", None, findings, errors=[None for each in projects if each.error])]


def _finding(issue: _Issue, status: str | None) -> Finding:
    name, known = issue.package_name, issue.identifiers
    if issue.language == "linux" and issue.name:
        name = issue.name.rpartition("/")[2]  # it is written source/installed
    return Finding(
        issue.id,
        severity=issue.severity,
        status=status,
        package=Package(name, issue.version, ecosystem_of(issue.package_manager)),
        aliases=known.cve + known.ghsa if known else (),
    )
