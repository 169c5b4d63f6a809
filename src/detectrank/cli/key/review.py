"""``detectrank key review``"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.options import Given, RequiredOutFile, Sheet
from detectrank.cli.parameter_help import described_by
from detectrank.cli.progress_bar import progress_bar
from detectrank.errors import one_line


@described_by("marking:review_key")
def command(
    key: Given,
    /,
    *,
    source: Annotated[Path, Parameter(metavar="FOLDER")],
    out: RequiredOutFile,
    count: int | None = None,
    context: int = 15,
    allow_missing: bool = False,
    sheet: Sheet = None,
) -> None:
    r"""Write an offline page for marking, with the code around each finding.

    The page holds source code, with the lines of secrets masked.

    For example:
      detectrank key review examples/scanners/key.csv \
        --source examples/scanners --out mark.html

    Parameters
    ----------
    key
        A draft key, with or without marks.
    """
    from detectrank.render.marking import page_written

    with progress_bar():
        page = detectrank.review_key(
            key,
            source=source,
            out=out,
            count=count,
            context=context,
            allow_missing=allow_missing,
            sheet=sheet,
        )
    for line in page_written(page):
        print(one_line(line))
