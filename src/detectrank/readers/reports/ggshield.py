"""``ggshield secret scan --json``. The fields that hold the secret or its hash are never read."""

from collections.abc import Iterator

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Occurrence(JsonObject):
    line_start: int | None = None  # none where a commit removed the line
    line_end: int | None = None


class _Incident(JsonObject):
    type: str
    occurrences: list[_Occurrence]
    validity: str | None = None
    ignore_reason: JsonObject | None = None


class _File(JsonObject):
    filename: str
    incidents: tuple[_Incident, ...] = ()


class _Error(JsonObject):
    files: tuple[_File, ...] = ()


class _Scan(JsonObject):
    entities_with_incidents: tuple[_File, ...] = ()
    errors: tuple[_Error, ...] = ()
    scans: tuple["_Scan", ...] = ()  # one for each commit or layer


def read(input_file: InputFile) -> list[ToolRun]:
    scans = list(_within(input_file.json(_Scan)))
    findings = [
        Finding(
            incident.type,
            confidence="verified" if incident.validity == "valid" else "unverified",
            status=None if incident.ignore_reason is None else "suppressed",
            file=file.filename,
            line=each.line_start,
            end_line=each.line_end,
        )
        for scan in scans
        for file in scan.entities_with_incidents
        for incident in file.incidents
        for each in incident.occurrences
    ]
    errors: list[str | None] = []
    for error in (error for scan in scans for error in scan.errors):
        errors += [file.filename for file in error.files] if error.files else [None]
    return [ToolRun("ggshield", None, findings, errors=errors)]


def _within(scan: _Scan) -> Iterator[_Scan]:
    yield scan
    for inner in scan.scans:
        yield from _within(inner)
