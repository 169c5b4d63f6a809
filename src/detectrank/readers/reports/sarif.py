"""SARIF 2.1.0, from any tool. Section numbers are those of the OASIS standard."""

from operator import attrgetter
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Raw, structs

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, last_line
from detectrank.readers.reports.ruff import unparsed_files
from detectrank.readers.reports.sarif_objects import ArtifactLocation, Invocation, Log, Result, Run
from detectrank.readers.reports.sarif_rules import RunRules

_WEB = ("http://", "https://")
_all_but_locations = attrgetter(*(name for name in Result.__struct_fields__ if name != "locations"))


def read(input_file: InputFile) -> list[ToolRun]:
    # Each result stays a slice of the file until its turn: decoded together they would outgrow it.
    log = input_file.json(Log[Raw])
    if not (log.version or "2").startswith("2"):
        raise input_file.source.error("only SARIF 2.1.0 is read", "Export it in that version")
    runs = log.runs or [Run()]
    if any((files := run.external_property_file_references) and files.results for run in runs):
        cause = "its results are kept in external property files, which are not read"  # 3.14.2
        raise input_file.source.error(cause, "Export it as one file")
    try:
        return list(map(_read_run, runs))
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        input_file.json(Log[Result])  # whose error names the place in the file, not in the slice
        raise


def _read_run(run: Run[Raw]) -> ToolRun:
    findings = _findings(run)
    invocations = run.invocations or ()
    if run.tool.driver.name == "SpotBugs":
        invocations = tuple(_as_spotbugs_means(each, bool(findings)) for each in invocations)
    # A run with no list of results did not run (3.14.23), but Bearer writes a clean scan so.
    is_unlisted = run.results is None and run.tool.driver.name != "Bearer"
    failed = is_unlisted or any(not each.execution_successful for each in invocations)
    errors = [path for each in invocations for path in _errors(run, each)]
    driver = run.tool.driver
    if driver.name == "ruff":
        errors += unparsed_files(findings)
    version = driver.semantic_version or driver.version
    return ToolRun(driver.name, str(version) if version else None, findings, failed, errors)


def _as_spotbugs_means(invocation: Invocation, has_bugs: bool) -> Invocation:
    """SpotBugs calls a run unsuccessful if a library's classes are missing, or if it found bugs."""
    ran = has_bugs or bool(invocation.tool_configuration_notifications)
    return msgspec.structs.replace(
        invocation,
        execution_successful=ran or invocation.execution_successful,
        tool_configuration_notifications=None,
    )


def _findings(run: Run[Raw]) -> list[Finding]:
    """Return a finding for each result. Those that differ only in place share a rule look-up."""
    rules = RunRules(run)
    decode, encode = (
        msgspec.json.Decoder(Result, strict=False).decode,
        msgspec.json.Encoder().encode,
    )
    paths: dict[object, str | None] = {}  # by the URI where that is all, which is quicker to find
    unplaced: dict[object, Finding] = {}
    findings, replace = [], structs.replace
    for result in map(decode, run.results or ()):
        alike: object = _all_but_locations(result)
        if result.properties:
            alike = encode(alike)  # since they may hold lists, which have no hash
        if (finding := unplaced.get(alike)) is None:
            finding = unplaced[alike] = rules.finding_of(result)
        for location in result.locations or ():
            if place := location.physical_location:
                at, lines = place.artifact_location, place.region
                name = at.uri if at and at.uri and at.uri_base_id is None else at
                if (file := paths.get(name)) is None:
                    file = paths[name] = artifact_path(run, at)
                if file and file[0] == "h" and file.startswith(_WEB):
                    finding = replace(finding, url=file)
                elif lines is None:
                    finding = replace(finding, file=file)
                elif lines.end_line is None or lines.end_line == lines.start_line:
                    finding = replace(finding, file=file, line=lines.start_line)
                else:
                    end = last_line(lines.end_line, lines.end_column)  # 3.30.8
                    finding = replace(finding, file=file, line=lines.start_line, end_line=end)
                break
        findings.append(finding)
    return findings


def artifact_path(run: Run[Any], location: ArtifactLocation | None) -> str | None:
    """Return the path or URL of an artifact, through its index (3.4.5) and bases (3.14.14)."""
    artifacts = run.artifacts or ()
    if location and location.uri is None and 0 <= location.index < len(artifacts):
        location = artifacts[location.index].location
    if location is None or location.uri is None:
        return None
    uri, name, bases = location.uri, location.uri_base_id, dict(run.original_uri_base_ids or {})
    while ":/" not in uri and not uri.startswith("/") and (base := bases.pop(name or "", None)):
        uri, name = f"{base.uri.rstrip('/')}/{uri}" if base.uri else uri, base.uri_base_id
    if uri.startswith(_WEB):
        return uri
    return unquote(
        uri.removeprefix("file:").removeprefix("//") if uri.startswith("file:/") else uri
    )


def _errors(run: Run[Raw], invocation: Invocation) -> list[str | None]:
    """Return the file of each error (3.20.21), and of each warning that is about a file."""
    found = []
    for notice in (
        *(invocation.tool_execution_notifications or ()),
        *(invocation.tool_configuration_notifications or ()),
    ):
        place = notice.locations[0].physical_location if notice.locations else None
        path = artifact_path(run, place.artifact_location) if place else None
        if notice.level == "error" or (notice.level == "warning" and path):
            found.append(path)
    return found
