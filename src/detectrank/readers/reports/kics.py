"""KICS' results.json."""

import re

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject

# Only a search key has Terraform's own name for a resource. The rest of it may quote a secret.
_RESOURCE = re.compile(r"(?:resource\.)?(\w+)\[(?:\{\{)?([\w-]+)(?:\}\})?\]")


class _Place(JsonObject):
    file_name: str
    line: int = 0
    search_key: str = ""


class _Query(JsonObject):
    query_id: str
    query_name: str
    files: list[_Place]
    severity: str | None = None
    platform: str | None = None
    cwe: str | None = None


class _Report(JsonObject):
    queries: list[_Query] | None
    kics_version: str | None = None
    files_scanned: int | None = None
    files_failed_to_scan: int = 0
    queries_failed_to_execute: int = 0


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = []
    for query in report.queries or ():
        is_secret = query.query_name.startswith("Passwords And Secrets")
        tags = (query.query_name, "secret") if is_secret else (query.query_name,)
        cwes, has_resources = cwes_in(query.cwe), query.platform == "Terraform" and not is_secret
        for each in query.files:
            named = _RESOURCE.match(each.search_key) if has_resources else None
            findings.append(
                Finding(
                    query.query_id,
                    cwes,
                    query.severity,
                    tags=tags,
                    file=each.file_name,
                    line=each.line if each.line > 0 else None,
                    resource=f"{named[1]}.{named[2]}" if named else None,
                    is_check=not is_secret,
                )
            )
    has_errors = report.files_failed_to_scan or report.queries_failed_to_execute
    failed = report.files_scanned == 0
    errors: list[str | None] = [None] if has_errors else []
    scanned = (report.files_scanned or 0) > report.files_failed_to_scan
    return [ToolRun("KICS", report.kics_version, findings, failed, errors, scanned=scanned)]
