"""Versions of the code in a git repository, which is only read."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from detectrank.errors import InputError, quoted
from detectrank.model.arguments import FilePath
from detectrank.readers.code.folder import Version, existing_folder, in_normal_form, open_folder

_FILES_AT_ONCE = 200
_LINK = b"120000"


class Repository(Struct, frozen=True):
    label: str
    folder: Path  # paths start here, which may be below the repository's top

    def git(self, *arguments: str, given: bytes = b"", failure: InputError | None = None) -> bytes:
        command = ["git", "-C", str(self.folder), "-c", "core.fsmonitor=false", *arguments]
        try:
            done = subprocess.run(command, input=given, capture_output=True, check=False)
        except FileNotFoundError:
            raise InputError("git is not installed", "Install it, or use --old and --new") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
            if "not a git repository" in said:
                remedy = "Give a clone, or two folders as --old and --new"
                raise InputError("this is not a git repository", remedy, file=self.label)
            raise failure or InputError(f"git cannot read it ({said})", file=self.label)
        return done.stdout

    def commit(self, name: str) -> "Commit":
        remedy = "Check it with git log; a shallow clone needs git fetch --unshallow"
        unknown = InputError(f"there is no commit {quoted(name)}", remedy, file=self.label)
        asked = "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"
        found = self.git(*asked, failure=unknown).decode().strip()
        sizes, blobs = {}, {}
        for entry in self.git("ls-tree", "-r", "-l", "-z", found).split(b"\0")[:-1]:
            about, _, written = entry.partition(b"\t")
            mode, kind, blob, size = about.split()
            if kind == b"blob" and mode != _LINK:
                path = in_normal_form(os.fsdecode(written))
                sizes[path], blobs[path] = int(size), blob
        return Commit(f"{self.label} at {name}", self.folder.name, sizes, blobs, self)

    def checkout(self) -> Version:
        """Return the files as they are now, committed or not, without those that git ignores."""
        if self.git("rev-parse", "--is-inside-work-tree").strip() != b"true":
            return self.commit("HEAD")
        listed = self.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return open_folder(self.label, map(os.fsdecode, listed.split(b"\0")[:-1]))


class Commit(Struct, frozen=True):
    label: str
    name: str
    sizes: dict[str, int]
    blobs: dict[str, bytes]
    repository: Repository

    def read(self, paths: Iterable[str]) -> Iterator[bytes]:
        wanted = list(paths)
        for first in range(0, len(wanted), _FILES_AT_ONCE):
            some = wanted[first : first + _FILES_AT_ONCE]
            asked = b"".join(self.blobs[path] + b"\n" for path in some)
            answer, end = self.repository.git("cat-file", "--batch", given=asked), -1
            for path in some:  # each is a line about it, its content, and a line end
                start = answer.index(b"\n", end + 1) + 1
                end = start + self.sizes[path]
                yield answer[start:end]


def open_repository(given: FilePath) -> Repository:
    repository = Repository(os.fspath(given), existing_folder(given))
    repository.git("rev-parse", "--git-dir")
    return repository
