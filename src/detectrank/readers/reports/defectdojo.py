"""DefectDojo's findings: a page of its API, or its generic JSON."""

from typing import Any

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject, line_number

# The first flag that is set decides: closing a false positive sets is_mitigated too.
_FLAGS: dict[str, Triage] = {
    "false_p": "false positive",
    "duplicate": "duplicate",
    "out_of_scope": "out of scope",
    "risk_accepted": "accepted risk",
    "is_mitigated": "fixed",
    "verified": "confirmed",
}


class _Finding(JsonObject):
    vuln_id_from_tool: str | None = None  # the title is no stand-in, as it may quote a secret
    cwe: Any = None
    severity: str | None = None
    file_path: str | None = None
    line: Any = None
    endpoints: tuple[Any, ...] | None = None
    param: str | None = None
    false_p: bool | None = None
    duplicate: bool | None = None
    out_of_scope: bool | None = None
    risk_accepted: bool | None = None
    is_mitigated: bool | None = None
    verified: bool | None = None


class _Export(JsonObject):
    results: tuple[_Finding, ...] = ()
    findings: tuple[_Finding, ...] = ()
    count: int | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    export = input_file.json(_Export)
    findings = list(map(_finding, export.results + export.findings))
    return [ToolRun("DefectDojo", None, findings, total=export.count)]


def _finding(each: _Finding) -> Finding:
    triage = next((said for flag, said in _FLAGS.items() if getattr(each, flag)), None)
    # The API gives an endpoint's number only; the generic format may give its URL.
    url = next((at for at in each.endpoints or () if isinstance(at, str)), None)
    return Finding(
        each.vuln_id_from_tool,
        cwes_in(each.cwe),
        severity=each.severity,
        status=status_of(triage),
        file=each.file_path,
        line=line_number(each.line),
        url=None if each.file_path else url,
        parameter=None if each.file_path else each.param or None,
        triage=triage,
    )
