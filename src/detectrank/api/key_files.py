"""Writing keys, none of which is ever written over."""

from pathlib import Path

from detectrank.errors import InputError
from detectrank.files import write_files
from detectrank.model.arguments import FilePath
from detectrank.model.key_sheet import KeySheet
from detectrank.render.key_sheet import sheet_csv


def check_new_key(out: FilePath, remedy: str = "Choose another name") -> None:
    """Refuse a name that is taken, or that does not suit CSV."""
    path = Path(out).expanduser()
    if path.is_file():
        raise InputError("this file exists, and may hold marks", remedy, file=str(out))
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError("a key is written as CSV", "End its name in .csv", file=str(out))


def write_sheet(sheet: KeySheet, out: FilePath) -> None:
    check_new_key(out)
    write_files([(out, sheet_csv(sheet))])
