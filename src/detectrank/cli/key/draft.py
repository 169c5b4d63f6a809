"""``detectrank key draft``"""

import sys

import detectrank
from detectrank.cli.inputs import NO_FLAGS, FindingFlags
from detectrank.cli.options import Given, OutFile
from detectrank.cli.parameter_help import described_by
from detectrank.cli.progress_bar import progress_bar
from detectrank.errors import one_line


@described_by("draft_key:draft_key")
def command(
    *reports: Given,
    out: OutFile = None,
    line_tolerance: int = 0,
    options: FindingFlags = NO_FLAGS,
) -> None:
    r"""Merge the tools' findings into a table to mark true or false, which then serves as a key.

    For example:
      detectrank key draft examples/scanners/bandit.sarif \
        examples/scanners/semgrep.json --out draft.csv

    Parameters
    ----------
    reports
        Scanner reports. NAME=PATH names a tool, and NAME@PROJECT=PATH its project too.
    out
        Write the table to this new CSV file, not to standard output.
    """
    from detectrank.render.draft import draft_csv

    with progress_bar():
        result = detectrank.draft_key(reports, line_tolerance=line_tolerance, **options)
    if out is None:
        sys.stdout.buffer.write(draft_csv(result).encode())
    else:
        detectrank.write_draft(result, out)
    to_mark = sum(row.vulnerable is None for row in result.rows)
    advice = (
        f"Rows to mark: {to_mark:,}. Mark them on a page with detectrank key review, or write "
        "true or false in the column 'vulnerable'. "
        f"Then give {out or 'the table'} to detectrank compare as --truth."
    )
    for note in (*result.notes, advice):
        print(one_line(note), file=sys.stderr)
