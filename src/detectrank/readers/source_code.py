"""The source files that a key's rows lie in. Nothing outside the given folder is opened."""

import codecs
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.marking import Unread
from detectrank.model.scan import Case
from detectrank.readers.source import Source
from detectrank.readers.text import blocks, utf8

_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def files_of(cases: Sequence[Case], folder: Path) -> list[Path | None]:
    """Return the real path of each row's file, with every link followed, or None if it has none.

    A project's files are in the subfolder of its name, or else in `folder` itself unless another
    project has the same path. A path may also start with the name of `folder`.
    """
    named = {(case.project, case.file) for case in cases}
    projects = Counter(file for _, file in named)
    found: dict[tuple[str | None, str | None], Path] = {}
    for project, file in named:
        if file:
            roots = [folder / project] if project else []
            roots += [folder] if projects[file] == 1 else []
            spellings = [normalize(form, file).replace("\\", "/") for form in ("NFC", "NFD")]
            spellings += [each.removeprefix(f"{folder.name}/") for each in spellings]
            options = [_real(root / each) for each in dict.fromkeys(spellings) for root in roots]
            there = (each for each in options if is_inside(each, folder) and os.path.isfile(each))  # noqa: PTH113 - never raises
            found[project, file] = next(there, options[0])
    return [found.get((case.project, case.file)) for case in cases]


def is_inside(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder)


def lines_of(path: Path, folder: Path) -> list[str] | Unread:
    """Return the lines of a file from `files_of`, or why there are none to show."""
    if not is_inside(path, folder):
        return "outside"
    try:
        if not path.is_file() or path.resolve(strict=True) != path:  # past a loop, links remain
            return "missing"
        if path.stat().st_size > limits.SOURCE_FILE_BYTES:
            return "too-large"
        content = path.read_bytes()
        if b"\0" in content and not content.startswith(_UTF_16):
            return "not-text"
        text = b"".join(blocks(utf8(Source(path.name, content=content)))).decode()
    except InputError:
        return "not-text"
    except OSError:
        return "missing"
    # Not splitlines: scanners do not count a form feed or a Unicode separator as a line end.
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(str(path).replace("\0", "\N{REPLACEMENT CHARACTER}")))
