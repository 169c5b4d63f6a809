"""Checkmarx One's results, from ``cx results show --report-format json`` or from its API.

A result in code is a flow, which matches a case at its start or its end.
"""

import re
from functools import lru_cache

from msgspec import field

from detectrank.model.scan import BESIDE_CODE, Finding, Package, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import CamelCaseObject, InputFile
from detectrank.readers.packages import ecosystem_of

_STATES: dict[str, Triage] = {
    "NOT_EXPLOITABLE": "false positive",
    "CONFIRMED": "confirmed",
    "URGENT": "confirmed",
}
# As in Maven-org.example:text-utils-1.4.5-beta. A version starts with a number and a dot.
_PACKAGE = re.compile(r"(\w+)-(.+?)-(v?\d+(?:\..*)?)")


class _Node(CamelCaseObject):
    file_name: str | None = None
    line: int | None = None


class _Data(CamelCaseObject):
    query_name: str | None = None
    rule_name: str | None = None
    nodes: list[_Node] | None = None
    file_name: str | None = None  # the API's spelling
    filename: str | None = None
    line: int | None = None
    package_identifier: str | None = None
    package_name: str | None = None
    package_version: str | None = None


class _Details(CamelCaseObject):
    cwe_id: int | str | None = None
    cve_name: str | None = None


class _Result(CamelCaseObject):
    type: str
    id: str | None = None
    state: str = ""
    severity: str | None = None
    data: _Data = field(default_factory=_Data)
    vulnerability_details: _Details | None = None


class _Report(CamelCaseObject):
    results: list[_Result] | None
    total_count: int | None = None


_UNKNOWN = _Details()


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = list(map(_finding, report.results or ()))
    return [ToolRun("Checkmarx One", None, findings, total=report.total_count)]


def _finding(result: _Result) -> Finding:
    data, details = result.data, result.vulnerability_details or _UNKNOWN
    rule, triage = data.query_name or data.rule_name, _STATES.get(result.state)
    file, line, sink, package = data.filename or data.file_name, data.line, None, None
    if data.nodes:
        first, last = data.nodes[0], data.nodes[-1]
        file, line = first.file_name, first.line
        sink = (last.file_name, last.line or None) if last.file_name else None
    elif data.package_identifier:
        package = _package(data.package_identifier)
    elif data.package_name:
        package = Package(data.package_name, data.package_version)
    is_secret = "secret" in result.type or (rule or "").startswith("Passwords And Secrets")
    return Finding(
        details.cve_name or result.id if package else rule,
        cwes_in(details.cwe_id),
        result.severity,
        tags=("secret",) if is_secret else (BESIDE_CODE,) if package else (),
        status=status_of(triage),
        file=file,
        line=line or None,
        sink=sink,
        package=package,
        is_check=result.type == "kics" and not is_secret,
        triage=triage,
    )


@lru_cache(maxsize=4096)
def _package(identifier: str) -> Package:
    if not (parts := _PACKAGE.fullmatch(identifier)):
        return Package(identifier)
    return Package(parts[2], parts[3], ecosystem_of(parts[1]))
