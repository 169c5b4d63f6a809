"""``detectrank key merge``"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.options import File, Given, Sheet
from detectrank.errors import one_line


def command(
    first: Given,
    second: Given,
    /,
    *,
    out: Annotated[Path, Parameter(metavar="FILE")],
    base: File = None,
    sheet: Sheet = None,
) -> None:
    """Merge two people's marks on one draft, and say how far they agree.

    For example:
      detectrank key merge mine.csv yours.csv --out both.csv

    Parameters
    ----------
    first
        One person's key.
    second
        The other's.
    out
        Write the merged key to this new CSV file. Disputed rows are left unmarked.
    base
        The key that both started from. Its marks are left out of the agreement.
    """
    from detectrank.render.marking import agreement_lines

    agreement = detectrank.merge_keys(first, second, out=out, base=base, sheet=sheet)
    for line in agreement_lines(agreement, str(out)):
        print(one_line(line))
