"""Telling an earlier output, which may be written over, from data that would be lost.

``--csv a.csv b.csv`` makes an output of what was meant as an input, and a result in Python no
longer knows where its inputs are. So only the content of the file in the way can tell.
"""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path

from detectrank.errors import InputError
from detectrank.files import Target, is_replaced, writing

RULES_HEADING = "# Rules to switch off, chosen by detectrank"
_REMEDY = "Name a new file for the output, or delete this one first"
_ENDS = 1 << 16  # bytes that are looked at, at each end of a file
_OWN_SUFFIXES = {"html": (".html", ".htm"), "markdown": (".md", ".markdown"), "latex": (".tex",)}
# The start of the main table of each command, in every release.
_OWN_TABLE = re.compile(
    rb"tool,(.*,)?(incomplete|passed)(,|\r?\n)|name,(new,)?score,tier,status,|Scenario,"
)
_OWN_RESULT = re.compile(rb'\s*\{.*"command": ?"\w+".*"format": ?\d', re.DOTALL)
_OWN_DOCUMENT = re.compile(rb"Made by detectrank|\\toprule")


def check_replaceable(form: str, target: Target, input_hashes: Collection[str | None] = ()) -> None:
    """Refuse a target that holds an input, or any data that is not an output of this form."""
    with writing(target):
        path = Path(target).expanduser()
        if not (path.is_file() and is_replaced(path)):
            return
        with path.open("rb") as stream:
            if input_hashes and hashlib.file_digest(stream, "sha256").hexdigest() in input_hashes:
                cause = "this output would overwrite an input"
                raise InputError(cause, "Choose another file name", file=os.fspath(target))
            stream.seek(0)
            start = stream.read(_ENDS)
            stream.seek(max(0, path.stat().st_size - _ENDS))
            end = stream.read()
    if path.suffix.lower() in _OWN_SUFFIXES.get(form, ()) or not _is_data(start):
        return
    own = {"csv": _OWN_TABLE.match, "json": _OWN_RESULT.match}.get(form)
    if not (own(start.removeprefix(b"\xef\xbb\xbf")) if own else _OWN_DOCUMENT.search(start + end)):
        cause = f"the {form} output would overwrite data that detectrank did not write"
        raise InputError(cause, _REMEDY, file=os.fspath(target))


def check_list_replaceable(target: Target) -> None:
    """Refuse a target that holds anything but an earlier list of rules."""
    with writing(target):
        path = Path(target).expanduser()
        if not (path.is_file() and is_replaced(path)):
            return
        with path.open("rb") as stream:
            start = stream.read(len(RULES_HEADING))
    if start not in (b"", RULES_HEADING.encode()):
        cause = "the list of rules would overwrite data that detectrank did not write"
        raise InputError(cause, _REMEDY, file=os.fspath(target))


def _is_data(start: bytes) -> bool:
    """Tell a table, a report or a binary file from an empty file or a note."""
    rows = [line for line in start.splitlines()[:100] if re.search(rb"[,;\t|]", line)]
    is_report = re.match(rb"(\xef\xbb\xbf)?\s*[{\[<]", start)
    return len(rows) > 1 or b"\0" in start or bool(is_report)
