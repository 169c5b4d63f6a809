"""``detectrank key merge``"""

import detectrank
from detectrank.cli.options import File, Given, RequiredOutFile, Sheet
from detectrank.cli.parameter_help import described_by
from detectrank.errors import one_line


@described_by("marking:merge_keys")
def command(
    first: Given,
    second: Given,
    /,
    *,
    out: RequiredOutFile,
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
    out
        A new CSV file for the merged key. Disputed rows are left unmarked.
    """
    from detectrank.render.marking import agreement_lines

    agreement = detectrank.merge_keys(first, second, out=out, base=base, sheet=sheet)
    for line in agreement_lines(agreement, str(out)):
        print(one_line(line))
