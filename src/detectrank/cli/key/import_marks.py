"""``detectrank key import``"""

import detectrank
from detectrank.cli.inputs import NO_FLAGS, FindingFlags
from detectrank.cli.options import File, Given, RequiredOutFile
from detectrank.cli.parameter_help import described_by
from detectrank.cli.progress_bar import progress_bar


@described_by("update_key:import_marks")
def command(
    *exports: Given,
    out: RequiredOutFile,
    into: File = None,
    count_fixed: bool = False,
    line_tolerance: int = 0,
    options: FindingFlags = NO_FLAGS,
) -> None:
    """Take the marks for a key from the triage that your team has done already.

    For example:
      detectrank key import examples/scanners/bandit.sarif --out imported.csv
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
