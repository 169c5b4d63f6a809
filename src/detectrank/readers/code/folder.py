"""A version of the code as a folder."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from detectrank.errors import InputError
from detectrank.model.arguments import FilePath


class Version(Protocol):
    """The files of some code. Only those that it lists are ever read."""

    @property
    def label(self) -> str: ...

    @property
    def name(self) -> str:
        """The name of the folder at which its paths start."""

    @property
    def sizes(self) -> Mapping[str, int]:
        """The bytes in each file, by its path in normal form."""

    def read(self, paths: Iterable[str]) -> Iterator[bytes]: ...


class Folder(Struct, frozen=True):
    label: str
    name: str
    sizes: dict[str, int]
    files: dict[str, Path]

    def read(self, paths: Iterable[str]) -> Iterator[bytes]:
        return (self.files[path].read_bytes() for path in paths)


def open_folder(given: FilePath, listed: Iterable[str] | None = None) -> Folder:
    """Return a folder with all its files, or with those that are `listed`."""
    root = existing_folder(given)
    found = {
        in_normal_form(path): root / path for path in (_walk(root) if listed is None else listed)
    }
    files = {path: file for path, file in found.items() if file.is_file()}
    sizes = {path: file.stat().st_size for path, file in files.items()}
    return Folder(os.fspath(given), root.name, sizes, files)


def existing_folder(given: FilePath) -> Path:
    root = Path(os.path.abspath(Path(given).expanduser()))  # noqa: PTH100 - a link keeps its name
    if not root.is_dir():
        raise InputError("there is no such folder", "Check the path", file=os.fspath(given))
    return root


def in_normal_form(path: str) -> str:
    return unicodedata.normalize("NFC", path)


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        start = Path(folder).relative_to(root).as_posix()
        yield from (name if start == "." else f"{start}/{name}" for name in names)
