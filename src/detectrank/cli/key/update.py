"""``detectrank key update``"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import NO_FLAGS, FindingFlags
from detectrank.cli.options import Given
from detectrank.cli.progress_bar import progress_bar

Folder = Annotated[Path | None, Parameter(metavar="FOLDER")]
Commit = Annotated[str | None, Parameter(metavar="COMMIT")]


def command(
    key: Given,
    /,
    *reports: Given,
    out: Annotated[Path, Parameter(metavar="FILE")],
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
    key
        A key that is a table. It is left as it is.
    reports
        Scans of the newer code. NAME=PATH names a tool, and NAME@PROJECT=PATH its project too.
    out
        A new CSV file for the updated key.
    old
        The folder with the code that was marked.
    new
        The folder with the code as it is now.
    repo
        In place of those two, a git repository. The default is the current folder.
    since
        The commit that was marked.
    until
        The commit that was scanned, if it is not the files as they are now.
    project
        The project whose code this is, where the key has several.
    line_tolerance
        Merge findings of one flaw that are up to this many lines apart.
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
