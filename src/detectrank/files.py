"""Writing outputs: all or none, whole, and never over an input."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from detectrank.errors import InputError

Target = str | os.PathLike[str]
_DESCRIPTOR = re.compile(r"/(dev|proc/\w+)/fd/\d+")


def write_files(
    contents: Sequence[tuple[Target, str | bytes]], inputs: Iterable[Path] = ()
) -> None:
    """Write each content beside its target, and move them into place once all are complete."""
    check_targets([target for target, _ in contents], inputs)
    drafts: dict[Path, Path] = {}
    streams = []
    try:
        for target, content in contents:
            data = content.encode(errors="replace") if isinstance(content, str) else content
            with writing(target):
                path = Path(target).expanduser()
                if not is_replaced(path):
                    streams.append((path, data))
                    continue
                path = path.resolve()
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = path.with_name(f".{secrets.token_hex(6)}.part")
                _write_draft(drafts[path], data, like=path)
        for path, data in streams:
            with writing(path):
                _append(path, data)
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def check_targets(targets: Iterable[Target], inputs: Iterable[Path]) -> None:
    """Refuse a target that is an input, a folder, or another target."""
    kept = [path for path in inputs if os.path.isfile(path)]  # noqa: PTH113 - never raises
    seen = set()
    for target in targets:
        with writing(target):
            path = Path(target).expanduser().resolve()
            if path.is_dir():
                cause = "this is a folder"
            elif path in seen:
                cause = "two outputs have this path"
            elif path.is_file() and any(map(path.samefile, kept)):
                cause = "this output would overwrite an input"
            else:
                seen.add(path)
                continue
        raise InputError(cause, "Choose another file name", file=os.fspath(target))


def is_replaced(path: Path) -> bool:
    """Tell a file from a device, a pipe or an open stream, which are only ever added to."""
    if not path.exists():
        return True
    is_descriptor = _DESCRIPTOR.fullmatch(os.path.normpath(path.absolute()))
    return path.is_file() and not is_descriptor and _standard_stream(path) is None


def _standard_stream(path: Path) -> TextIO | None:
    """Return standard output or standard error, if it goes to this file."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        with suppress(OSError, ValueError):  # it is closed
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                return stream
    return None


def _append(path: Path, data: bytes) -> None:
    # Opened anew, a standard stream's file would have a second position, and be written over.
    if standard := _standard_stream(path):
        standard.flush()
    with open(standard.fileno() if standard else path, "ab", closefd=not standard) as stream:
        stream.write(data)


def _write_draft(draft: Path, data: bytes, like: Path) -> None:
    with draft.open("xb") as stream:
        if like.exists():
            shutil.copymode(like, draft)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def writing(target: Target) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        remedy = "Check the folder and the free space"
        raise InputError(cause, remedy, file=os.fspath(target)) from error
