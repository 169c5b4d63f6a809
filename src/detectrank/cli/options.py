"""The kinds of value that several commands take, as --help names them and the shell completes."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from detectrank.errors import InputError

# It arrives as the text that was typed, since a Path would alter NAME=PATH. Naming Path as well
# makes the shell complete file names.
Given = str | Path

File = Annotated[Given | None, Parameter(metavar="FILE")]
OutFile = Annotated[Path | None, Parameter(metavar="FILE")]
RequiredOutFile = Annotated[Path, Parameter(metavar="FILE")]
OutFolder = Annotated[Path | None, Parameter(metavar="FOLDER")]
ColumnFlag = Annotated[str | None, Parameter(metavar="COLUMN")]
Sheet = Annotated[
    str | None, Parameter(metavar="NAME", help="The sheet to read, where an input is a workbook.")
]
Seed = Annotated[int, Parameter(help="Seed for resampling. The same seed gives the same result.")]

_DATA = {".csv", ".gz", ".json", ".jsonl", ".parquet", ".sarif", ".tsv", ".xlsx", ".xml"}


def check_suffix(option: str, target: Path | None) -> None:
    """Refuse to write under a data file's name: ``--html a.json b.json`` would destroy a report."""
    if target and target.suffix.lower() in _DATA - {f".{option}"}:
        cause = f"--{option} does not write {target.suffix} files"
        raise InputError(
            cause, f"Put the name of the file to write after --{option}", file=str(target)
        )
