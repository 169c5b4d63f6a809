"""GitLab's security report, gl-sast-report.json, and its DAST and secret detection siblings."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _Identifier(JsonObject):
    type: str
    value: str | int
    name: str = ""


class _Location(JsonObject):
    file: str | None = None
    start_line: int | None = None
    end_line: int | None = None
    hostname: str | None = None
    path: str | None = None
    param: str | None = None


class _Vulnerability(JsonObject):
    identifiers: list[_Identifier]
    location: _Location
    severity: str | None = None
    confidence: str | None = None


class _Scanner(JsonObject):
    name: str | None = None
    version: str | None = None


class _Scan(JsonObject):
    scanner: _Scanner | None = None
    status: str | None = None
    type: str | None = None


class _Report(JsonObject):
    vulnerabilities: list[_Vulnerability]
    scan: _Scan | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    scan = report.scan or _Scan()
    scanner = scan.scanner or _Scanner()
    findings = [_finding(each, (scan.type or "",)) for each in report.vulnerabilities]
    kind = "DAST" if scan.type == "dast" or input_file.has("site") else "SAST"
    tool = f"GitLab {(scanner.name or kind).removeprefix('GitLab ')}"
    return [ToolRun(tool, scanner.version, findings, failed=scan.status == "failure")]


def _finding(each: _Vulnerability, tags: tuple[str, ...]) -> Finding:
    at = each.location
    named = [one for one in each.identifiers if one.type.lower() == "cwe"]
    return Finding(
        str(each.identifiers[0].value) if each.identifiers else None,
        cwes_in([cwes_in(one.value) or one.name for one in named]),
        severity=each.severity,
        confidence=each.confidence,
        tags=tags,
        file=at.file,
        line=at.start_line,
        end_line=at.end_line,
        url=(at.hostname or "") + (at.path or "") or None,
        parameter=at.param or None,
    )
