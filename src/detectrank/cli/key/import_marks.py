"""``detectrank key import``"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import NO_FLAGS, FindingFlags
from detectrank.cli.options import File, Given
from detectrank.cli.progress_bar import progress_bar


def command(
    *exports: Given,
    out: Annotated[Path, Parameter(metavar="FILE")],
    into: File = None,
    count_fixed: bool = False,
    line_tolerance: int = 0,
    options: FindingFlags = NO_FLAGS,
) -> None:
    """Take the marks for a key from the triage that your team has done already.

    For example:
      detectrank key import examples/scanners/bandit.sarif --out imported.csv

    Parameters
    ----------
    exports
        Findings from GitHub code scanning, Semgrep's platform, DefectDojo or SonarQube, or SARIF.
    out
        A new CSV file for the key.
    into
        A key to merge them with. Its marks stand, and its file is left as it is.
    count_fixed
        Count fixed findings as flaws, for scans of the code from before they were fixed.
    line_tolerance
        Merge findings of one flaw that are up to this many lines apart.
    """
    with progress_bar():
        done = detectrank.import_marks(
            exports,
            out=out,
            into=into,
            count_fixed=count_fixed,
            line_tolerance=line_tolerance,
            **options,
        )
    print(done)
