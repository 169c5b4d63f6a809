"""Nuclei's ``-jsonl`` and ``-json-export``."""

from typing import Any

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _Classification(JsonObject, rename="kebab"):
    cwe_id: Any = None


class _Info(JsonObject):
    severity: str | None = None
    classification: _Classification | None = None


class _Event(JsonObject, rename=lambda name: name if "fuzzing" in name else name.replace("_", "-")):
    template_id: str
    info: _Info
    type: str | None = None
    host: str | None = None
    matched_at: str | None = None
    matched_line: list[int] | None = None
    matcher_status: bool = True
    fuzzing_parameter: str | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    events = (
        input_file.json(list[_Event])
        if input_file.opening == "["
        else input_file.json_lines(_Event)
    )
    return [ToolRun("Nuclei", None, list(map(_finding, events)))]


def _finding(event: _Event) -> Finding:
    place, in_file = event.matched_at or event.host, event.type == "file"
    return Finding(
        event.template_id,
        cwes_in((event.info.classification or _Classification()).cwe_id),
        severity=event.info.severity,
        status=None if event.matcher_status else "passed",
        file=place if in_file else None,
        line=event.matched_line[0] if event.matched_line else None,
        url=None if in_file else place,
        parameter=event.fuzzing_parameter or None,
    )
