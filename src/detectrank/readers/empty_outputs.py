"""Empty files. A few tools write one when they raise nothing, but so does any export that fails."""

import re
from dataclasses import replace

from detectrank.errors import InputError
from detectrank.model.names import normalise
from detectrank.readers.source import Source, open_source

SILENT_SCANNERS = ("TruffleHog", "Nuclei")
_LOG_NAMES = {  # a tool's own name, or the name that it gives its log
    "Suricata": r"suricata|^eve\b.*\.json|^fast\b.*\.log",
    "Snort": r"snort|^alert_(json|fast)\b",
    "Zeek": r"zeek|^notice\b.*\.log",
    "Wazuh": r"wazuh|^ossec-alerts",
}


def open_output(name: str | None, given: object, sheet: str | None, may_be_log: bool) -> Source:
    """Return a tool's output. It may be empty if its names show that it then means no alarms."""
    source = open_source(given, sheet, may_be_empty=True)
    if all(each.content != b"" for each in (source, *source.rest)):
        return source
    first, *rest = (
        replace(each, left_empty_by=_writer(name, each, may_be_log))
        if each.content == b""
        else each
        for each in source.files()
    )
    return replace(first, label=source.label, rest=tuple(rest))


def is_empty_report(source: Source) -> bool:
    return source.left_empty_by in SILENT_SCANNERS


def is_empty_log(source: Source) -> bool:
    return source.left_empty_by is not None and not is_empty_report(source)


def unexplained(empty: Source) -> InputError:
    """Return the refusal of an empty file that may be a failed export."""
    remedy = (
        "Export it again. If the tool raised nothing, write NAME=PATH for an alert log, with flows "
        "or incidents after --truth; TruffleHog=PATH or Nuclei=PATH for their clean scans; "
        "or [] in the file for another scanner's"
    )
    return empty.error("the file is empty", remedy)


def _writer(name: str | None, empty: Source, may_be_log: bool) -> str:
    for said in (name or "", empty.name):
        for tool in SILENT_SCANNERS:
            if normalise(tool) in normalise(said):
                return tool
    logs = (tool for tool, own in _LOG_NAMES.items() if re.search(own, empty.name, re.IGNORECASE))
    if may_be_log and (writer := next(logs, name)):
        return writer
    raise unexplained(empty)
