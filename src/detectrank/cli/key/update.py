"""``detectrank key update``"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import NO_FLAGS, FindingFlags
from detectrank.cli.options import Given, RequiredOutFile
from detectrank.cli.parameter_help import described_by
from detectrank.cli.progress_bar import progress_bar

Folder = Annotated[Path | None, Parameter(metavar="FOLDER")]
Commit = Annotated[str | None, Parameter(metavar="COMMIT")]


@described_by("update_key:update_key")
def command(
    key: Given,
    /,
    *reports: Given,
    out: RequiredOutFile,
    old: Folder = None,
    new: Folder = None,
    repo: Folder = None,
    since: Commit = None,
    until: Commit = None,
    project: Annotated[str | None, Parameter(metavar="NAME")] = None,
    line_tolerance: int = 0,
    options: FindingFlags = NO_FLAGS,
) -> None:
    r"""Carry a key's marks over to newer code, and add new findings and tools to it.

    For example:
      detectrank key update examples/scanners/key.csv \
        examples/scanners/bandit.sarif --out updated.csv

    Parameters
    ----------
    reports
        Scans of the newer code. NAME=PATH names a tool, and NAME@PROJECT=PATH its project too.
    repo
        In place of those two, a git repository. The default is the current folder.
    """
    with progress_bar():
        done = detectrank.update_key(
            key,
            reports,
            out=out,
            old=old,
            new=new,
            repo=repo,
            since=since,
            until=until,
            project=project,
            line_tolerance=line_tolerance,
            **options,
        )
    print(done)
