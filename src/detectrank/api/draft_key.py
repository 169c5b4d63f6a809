"""A draft answer key, from what the tools found."""

from typing import Unpack

from detectrank.api.argument_types import type_checked
from detectrank.api.key_files import check_new_key
from detectrank.errors import InputError
from detectrank.evidence.options import FindingOptions
from detectrank.evidence.scans.draft import drafted_reports, findings_to_mark, rule_entries
from detectrank.evidence.scans.reports import (
    check_tolerance,
    open_reports,
    read_reports,
    with_project,
)
from detectrank.evidence.scans.runs import with_runs
from detectrank.files import write_files
from detectrank.methods.matching.pooling import merge
from detectrank.methods.matching.weaknesses import unused_rule_map
from detectrank.model.arguments import FilePath, TableInput
from detectrank.model.draft import Draft
from detectrank.render.draft import draft_csv, draft_notes
from detectrank.render.notes import worded


@type_checked
def draft_key(
    reports: TableInput, *, line_tolerance: int = 0, **options: Unpack[FindingOptions]
) -> Draft:
    """Return the tools' findings, merged into rows for a person to mark true or false.

    Parameters
    ----------
    reports
        Scanner reports: a path, ``"NAME=PATH"``, a data frame, or a list or mapping of those.
    line_tolerance
        Merge findings of one flaw that are up to this many lines apart.

    Examples
    --------
    >>> findings = [
    ...     {"tool": "a", "file": "app.py", "line": 7, "cwe": 89},
    ...     {"tool": "b", "file": "app.py", "line": 7, "cwe": 89},
    ... ]
    >>> [row.found_by for row in detectrank.draft_key(findings).rows]
    ['a + b']
    """
    check_tolerance(line_tolerance)
    opened = open_reports(reports, options.get("sheet"))
    read = [with_project(each) for each in with_runs(read_reports(opened))[0]]
    rules = rule_entries(options)
    findings, left_out = findings_to_mark(
        drafted_reports(read), rules, options.get("without_dismissed", False)
    )
    unused = unused_rule_map(rules, [run for each in read for run in each.runs])
    notes = list(map(worded, (*unused, *left_out)))
    if not findings:
        cause = "no finding has both a place and a CWE, so there is nothing to mark"
        raise InputError(cause, " ".join(notes), file=read[0].source.label)
    rows = merge(findings, line_tolerance)
    return Draft(rows, notes + list(draft_notes(rows)))


@type_checked
def write_draft(draft: Draft, out: FilePath) -> None:
    """Write a draft key as CSV.

    Parameters
    ----------
    draft
        The result of `draft_key`.
    out
        A new file. One that is there may hold hours of marking, and is never written over.

    Examples
    --------
    >>> draft = detectrank.draft_key([{"file": "app.py", "line": 7, "cwe": 89}])
    >>> detectrank.write_draft(draft, "draft.csv")
    """
    check_new_key(out)
    write_files([(out, draft_csv(draft))])
