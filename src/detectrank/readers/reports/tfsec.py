"""tfsec's ``--format json``."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject

# A status is a number from version 1, and a word before it.
_STATUSES: dict[int | str, str] = {
    1: "passed",
    2: "suppressed",
    "passed": "passed",
    "ignored": "suppressed",
}


class _Location(JsonObject):
    filename: str
    start_line: int | None = None
    end_line: int | None = None


class _Result(JsonObject):
    rule_id: str
    location: _Location
    long_id: str | None = None
    severity: str | None = None
    status: int | str = 0
    passed: bool = False  # the oldest versions have this and no status
    resource: str | None = None


class _Report(JsonObject):
    results: list[_Result] | None


def read(input_file: InputFile) -> list[ToolRun]:
    findings = [
        Finding(
            each.rule_id,
            severity=each.severity,
            tags=(each.long_id,) if each.long_id else (),
            status="passed" if each.passed else _STATUSES.get(each.status),
            file=each.location.filename,
            line=each.location.start_line or None,
            end_line=each.location.end_line or None,
            resource=each.resource or None,
            is_check=True,
        )
        for each in input_file.json(_Report).results or ()
    ]
    return [ToolRun("tfsec", None, findings)]
