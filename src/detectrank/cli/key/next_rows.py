"""``detectrank key next``"""

import sys

from detectrank.cli.options import Given, Sheet
from detectrank.cli.parameter_help import described_by
from detectrank.errors import one_line


@described_by("marking:next_rows")
def command(key: Given, /, *, count: int = 20, sheet: Sheet = None) -> None:
    """List the unmarked rows whose marks would tell most, as CSV.

    For example:
      detectrank key draft examples/scanners/bandit.sarif --out draft.csv
      detectrank key next draft.csv --count 5

    Parameters
    ----------
    key
        A draft key, with or without marks.
    """
    from detectrank.api.marking import in_marking_order
    from detectrank.render.marking import next_advice, rows_csv

    marked, rows = in_marking_order(key, count, sheet)
    sys.stdout.buffer.write(rows_csv(marked.sheet, rows[:count]).encode())
    sys.stdout.flush()
    print(one_line(next_advice(len(rows[:count]), len(rows), str(key))), file=sys.stderr)
