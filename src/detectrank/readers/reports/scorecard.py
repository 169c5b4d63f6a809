"""The OWASP Benchmark's per-test scorecard: the key again, with a column for the tool's verdict."""

import re

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.column_names import VULNERABLE
from detectrank.readers.input_file import InputFile
from detectrank.readers.keys.table import cases_of
from detectrank.readers.reports.formats import SCORECARD_COLUMNS, table_in

_TOOL = re.compile(r"Scorecard_for_(.+?)\.csv")


def read(input_file: InputFile) -> list[ToolRun]:
    table = table_in(input_file, SCORECARD_COLUMNS)
    assert table is not None
    cases = cases_of(table, table.truths(table.column(*VULNERABLE)))
    verdict = table.column("identified by tool")
    table.names(verdict)  # which refuses an empty cell
    findings = [
        Finding(case.category, case.cwes, file=case.id)
        for case, flagged in zip(cases, table.truths(verdict), strict=True)
        if flagged
    ]
    named = _TOOL.search(input_file.source.name)
    return [ToolRun(named[1].replace("_", " ") if named else None, None, findings, cases=cases)]
