"""One input, however it arrives: a file, a glob, standard input or a data frame."""

import glob
import gzip
import hashlib
import io
import os
import re
import signal
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, wraps
from pathlib import Path
from typing import IO, Any, TypeVar
from weakref import WeakKeyDictionary

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.result import Input
from detectrank.readers import path_patterns

T = TypeVar("T")

_PATTERN = re.compile("[*?{]")
HEAD_BYTES = 2 * limits.MIB
_BLOCK_BYTES = 4 * limits.MIB
_LARGE_GZIP = limits.MIB
PARQUET_START = b"PAR1"
ZIP_START = b"PK\x03\x04"  # a workbook is a zip archive
_GZIP_START = b"\x1f\x8b"
_WEB_PAGE = re.compile(rb"\s*<(!doctype )?html[\s>]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Source:
    """An input that is not yet understood.

    A plain file or a large gzip file stays on disk until its content is asked for. Standard input,
    pipes and small gzip files are read at once into `content`.
    """

    label: str  # as the user wrote it, for messages
    path: Path | None = None
    content: bytes | None = None
    frame: Any = None
    sheet: str | None = None
    rest: tuple["Source", ...] = ()  # the other files of a glob
    packed: Path | None = None  # a large gzip file
    left_empty_by: str | None = None  # the tool whose way of raising nothing this empty file is

    @cached_property
    def held(self) -> bytes | None:
        """The content of what is not a plain file, in memory."""
        if self.packed is None:
            return self.content
        with _reading(self.label), gzip.open(self.packed) as stream:
            return _read_within_limit(self.label, stream, self.packed.stat().st_size)

    @property
    def name(self) -> str:
        """The name without its folder, which is all that a result records."""
        return legible(Path(self.label).name)

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else len(self.held or b"")

    @cached_property
    def head(self) -> bytes:
        """The first bytes: enough to recognise a format, and the whole of a small file."""
        with self.unpacking() as stream:
            return stream.read(HEAD_BYTES)

    def files(self) -> list["Source"]:
        """Return each file of a glob as a source of its own."""
        if not self.rest:
            return [self]
        return [replace(self, label=legible(str(paths_of(self.label)[0])), rest=()), *self.rest]

    def stream(self) -> IO[bytes]:
        return self.path.open("rb") if self.path else io.BytesIO(self.held or b"")

    @contextmanager
    def unpacking(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        """Open the content to read it once from its start, without holding a large gzip file."""
        if self.packed is None or "held" in vars(self):
            with self.stream() as stream:
                yield stream
        else:
            with _reading(self.label), gzip.open(self.packed) as unpacked:
                yield unpacked

    def check_expansion(self, unpacked: int) -> None:
        """Refuse a gzip file of which so many bytes have come."""
        if self.packed:
            limits.check_expansion(unpacked, self.packed.stat().st_size, self.label)

    def read(self) -> bytes:
        limits.FILE_SIZE.check(self.size, self.label)
        return self.path.read_bytes() if self.path else self.held or b""

    def provenance(self, role: str) -> Input:
        """Return the name and the SHA-256 of the content, a glob's files taken in order."""
        if self.frame is not None:
            return Input(role, self.name)
        digest = hashlib.sha256()
        for part in (self, *self.rest):
            with part.unpacking() as stream:
                while block := stream.read(_BLOCK_BYTES):
                    part.check_expansion(stream.tell())
                    digest.update(block)
        return Input(role, self.name, digest.hexdigest())

    def error(self, cause: str, remedy: str = "", place: str | None = None) -> InputError:
        return InputError(cause, remedy, file=self.label, place=place)


def cached_per_source(read: Callable[[Source], T]) -> Callable[[Source], T]:
    """Remember what is read from a source while it lives: it is looked at for several headers."""
    known: WeakKeyDictionary[Source, T] = WeakKeyDictionary()

    @wraps(read)
    def remembered(source: Source) -> T:
        if source not in known:
            known[source] = read(source)
        return known[source]

    return remembered


def open_source(given: object, sheet: str | None = None, may_be_empty: bool = False) -> Source:
    """Return the source for a path, a glob, ``-`` (standard input) or a data frame."""
    if not isinstance(given, str | os.PathLike):
        return Source("the data frame", frame=given)
    label = os.fspath(given)
    if label == "-":
        if sys.stdin is None or sys.stdin.closed:
            raise InputError("standard input is closed", "Name a file in place of -")
        _let_ctrl_c_end_a_wait()
        return _held("standard input", sys.stdin.buffer, sheet, may_be_empty)
    first, *rest = (_open_file(path, sheet, may_be_empty) for path in paths_of(label))
    if not rest:
        return first
    return replace(first, label=label, rest=tuple(rest))


def paths_of(pattern: str) -> list[Path]:
    """Return the files that a path or glob names; one that names nothing is returned as it is."""
    if pattern == "-":
        return [Path("/dev/stdin")]  # which is a file's other name where the shell redirects one
    expanded = os.path.expanduser(pattern)  # noqa: PTH111 - Path's raises for an unknown user
    if os.path.lexists(expanded):
        return [Path(expanded)]
    found = glob.glob(path_patterns.as_glob(expanded), recursive=True)  # noqa: PTH207 - Path's takes no absolute pattern
    return [Path(path) for path in sorted(found) or [expanded]]


def split_name(given: object) -> tuple[str | None, Any]:
    """Return the name and the input of ``NAME=PATH``. A file with ``=`` in its path has no name."""
    if isinstance(given, str) and not os.path.lexists(paths_of(given)[0]):
        name, _, path = given.partition("=")
        if name.strip() and path:
            return legible(name.strip()), path
    return None, given


def named_inputs(given: Any) -> list[tuple[str | None, Any]]:
    """Return (name, input) pairs for one input, a list of them, or a mapping of names to them."""
    if isinstance(given, dict) and all(_is_input(each) for each in given.values()):
        return [pair for n, each in given.items() for pair in path_patterns.expanded(str(n), each)]
    if isinstance(given, list | tuple) and not all(map(_is_record, given)):
        return [pair for each in given for pair in named_inputs(each)]
    is_empty = isinstance(given, list | tuple) and not given
    return [] if is_empty else path_patterns.expanded(*split_name(given))


def legible(name: str) -> str:
    """Return a name from the system as text. One that is not UTF-8 is read as Latin-1."""
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), name)


def _let_ctrl_c_end_a_wait() -> None:
    """Polars has the system resume a read after Ctrl-C, so that Python never hears of it."""
    if hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, True)


def _is_input(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(each, dict) for each in value)
    return isinstance(value, str | os.PathLike | dict) or hasattr(value, "columns")


def _is_record(value: object) -> bool:
    """Tell one row of a table from a mapping of names to inputs or to columns."""
    if not isinstance(value, dict):
        return False
    cells = value.values()
    is_text = len(cells) > 1 and all(isinstance(each, str) for each in cells)
    if is_text and not any(_PATTERN.search(each) or os.path.lexists(each) for each in cells):
        return True
    return any(isinstance(each, int | float | date) for each in cells)


def _open_file(path: Path, sheet: str | None, may_be_empty: bool) -> Source:
    label = legible(str(path))
    with _reading(label):
        if path.is_fifo() or path.is_char_device():
            _let_ctrl_c_end_a_wait()
    with _reading(label), path.open("rb") as stream:
        if _WEB_PAGE.match(stream.peek()):
            remedy = "Give the data behind it: a report as SARIF or JSON, a table, or saved answers"
            raise InputError("this is a web page", remedy, file=label)
        is_usable = path.is_file() and label == str(path)  # libraries want UTF-8
        if is_usable and stream.peek()[: len(_GZIP_START)] not in (_GZIP_START, b""):
            return Source(label, path, sheet=sheet)
        if is_usable and path.stat().st_size > _LARGE_GZIP:
            return Source(label, packed=path, sheet=sheet)
        return _held(label, stream, sheet, may_be_empty)


def _held(label: str, stream: IO[bytes], sheet: str | None, may_be_empty: bool) -> Source:
    with _reading(label):
        content = _read_within_limit(label, stream)
        if content.startswith(_GZIP_START):
            unpacked = gzip.GzipFile(fileobj=io.BytesIO(content))
            content = _read_within_limit(label, unpacked, packed=len(content))
    if not (content or may_be_empty):
        raise InputError("the file is empty", "Export it again", file=label)
    return Source(label, content=content, sheet=sheet)


def _read_within_limit(label: str, stream: IO[bytes] | gzip.GzipFile, packed: int = 0) -> bytes:
    content = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        content.write(block)
        limits.FILE_SIZE.check(content.tell(), label)
        if packed:
            limits.check_expansion(content.tell(), packed, label)
    return content.getvalue()


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"the gzip data is damaged or truncated ({error})"
        raise InputError(cause, "Compress or copy it again", file=label) from error
    except IsADirectoryError as error:
        remedy = f"Name the files in it, such as {Path(label) / '*'}"
        raise InputError("this is a folder", remedy, file=label) from error
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise InputError(cause, "Check the path", file=label) from error
