"""Coverity's ``cov-format-errors --json-output-v2`` and later."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import CamelCaseObject, InputFile, JsonObject

_CLASSIFICATIONS: dict[str | None, Triage] = {
    "Bug": "confirmed",
    "False Positive": "false positive",
    "Intentional": "won't fix",
}


class _Checker(CamelCaseObject):
    cwe_category: str | int | None = None
    impact: str | None = None


class _Review(CamelCaseObject):
    classification: str | None = None
    action: str | None = None


class _State(CamelCaseObject):
    triage: _Review | None = None


class _Issue(CamelCaseObject):
    checker_name: str
    main_event_file_pathname: str
    stripped_main_event_file_pathname: str | None = None
    main_event_line_number: int | None = None
    subcategory: str | None = None
    checker_properties: _Checker | None = None
    state_on_server: _State | None = None


class _Report(CamelCaseObject):
    issues: list[_Issue]
    error: JsonObject | str | None = None


_UNKNOWN = _Checker()


def read(input_file: InputFile) -> list[ToolRun]:
    report = input_file.json(_Report)
    findings = list(map(_finding, report.issues))
    return [ToolRun("Coverity", None, findings, failed=report.error is not None)]


def _finding(issue: _Issue) -> Finding:
    checker, about = issue.checker_name, issue.checker_properties or _UNKNOWN
    triage: Triage | None = None
    if review := issue.state_on_server and issue.state_on_server.triage:
        ignored: Triage | None = "dismissed" if review.action == "Ignore" else None
        triage = _CLASSIFICATIONS.get(review.classification, ignored)
    return Finding(
        checker if issue.subcategory in (None, "", "none") else f"{checker}:{issue.subcategory}",
        cwes_in(about.cwe_category),
        about.impact,
        tags=(checker,),
        status=status_of(triage),
        file=issue.stripped_main_event_file_pathname or issue.main_event_file_pathname,
        line=issue.main_event_line_number or None,
        triage=triage,
    )
