"""The rows whose own lines are as they were, but on which an edit elsewhere bears."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from detectrank import limits
from detectrank.methods.edits.outline import Outline, Scope, blocks_of
from detectrank.methods.edits.reach import FileEdit, Reach
from detectrank.methods.source_text import is_program
from detectrank.progress import track
from detectrank.readers.code.folder import Version

_SIGNS = re.sub(rb"[^\w\x80-\xff-]", b" ", bytes(range(256)))
_NAMED_BY_FOLDER = re.compile(r"(__init__|index|mod)\.\w+|.*\.go")

_Origins = dict[bytes, set[str]]


class RowLines(NamedTuple):
    """A row's lines in both versions. A row about a whole file has none."""

    row: int
    old: range
    new: range
    is_setting: bool  # of configuration, which a block anywhere in its file may put right


class _RowsFile(NamedTuple):
    new_path: str
    places: Sequence[RowLines]
    uses: set[bytes]  # the modules that it names


class EditsElsewhere:
    """Edits reach a row from its own file, from a file that it names, and from one that names it.

    `reached` has the rows to which an edit was traced, and `near` those that it may still concern.
    """

    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new
        self._modules = set(map(_module, old.sizes))
        self._files: dict[str, _RowsFile] = {}
        # By module and then by name, the paths at which a name or a call into it has changed.
        self._names: dict[bytes, _Origins] = defaultdict(lambda: defaultdict(set))
        self._calls: dict[bytes, _Origins] = defaultdict(lambda: defaultdict(set))
        self._gone: dict[tuple[str, ...], list[tuple[int, int, int]]] = defaultdict(list)
        self._arrived: dict[tuple[str, ...], list[tuple[str, list[int]]]] = defaultdict(list)
        self.reached: set[int] = set()
        self.near: set[int] = set()

    def add(
        self, paths: tuple[str, str], contents: tuple[bytes, bytes], places: Sequence[RowLines]
    ) -> FileEdit | None:
        """Take in a file with rows, and return its edit if it has one."""
        times = Counter(_words(contents[1]))
        uses = self._modules.intersection(times)
        self._files[paths[0]] = _RowsFile(paths[1], places, uses)
        if contents[0] == contents[1]:
            return None
        if not _is_traced(contents):
            self.near.update(each.row for each in places)
            return None
        edit = self._taken_in(paths, contents, uses)
        if edit.has_edits:
            self._reach(edit, places, Reach())
            is_used = any(times[name.encode()] > 1 for name in edit.own.names)
            self.near.update(
                each.row
                for each in places
                if is_used or each.is_setting or edit.is_near(each.old[0], each.new[0])
            )
        return edit

    def look_for(self, rows: Iterable[tuple[int, int]], outline: Outline) -> None:
        """Take in rows that are gone from their file, each with its line there."""
        for row, line in rows:
            if (scope := outline.scope_at(line)).is_function:
                for at, each in enumerate(scope.statements):
                    if each.first <= line <= each.last:
                        self._gone[_whole(scope)].append((row, at, line - each.first))

    def finish(self) -> dict[int, tuple[str, int]]:
        """Follow the edits of all other files. Return where rows went with their whole function."""
        self._add_other_files()
        paths = [path for path in self._files if any(map(any, self._linked(path)))]
        now = [self._files[path].new_path for path in paths]
        for path, *contents in zip(paths, self._old.read(paths), self._new.read(now), strict=True):
            places, words = self._files[path].places, set(_words(contents[1]))
            names, calls = (_from_others(each, words, path) for each in self._linked(path))
            if any(_has_others(each, path) for some in self._linked(path) for each in some):
                self.near.update(each.row for each in places)
            if (names or calls) and _is_traced(contents):
                self._reach(_edit(path, *contents), places, Reach(names=names, calls=calls))
        return {
            row: (found[0][0], found[0][1][statement] + offset)
            for whole, rows in self._gone.items()
            if len(found := self._arrived[whole]) == 1
            for row, statement, offset in rows
        }

    def _add_other_files(self) -> None:
        used = set().union(*(file.uses for file in self._files.values()))
        with_rows = set(map(_module, self._files))
        sought = {whole[0].encode() for whole in self._gone}
        for path, before, after in self._other_files():
            words = set(_words(after))
            is_linked = before and (_module(path) in used or not words.isdisjoint(with_rows))
            if is_linked or not words.isdisjoint(sought):
                self._taken_in((path, path), (before, after), words & with_rows)

    def _other_files(self) -> Iterator[tuple[str, bytes, bytes]]:
        """Yield the programs without rows that differ. A new one has nothing before."""
        old, new = self._old, self._new
        with_rows = {file.new_path for file in self._files.values()}
        paths = [
            path
            for path, size in new.sizes.items()
            if is_program(path) and path not in with_rows
            if max(size, old.sizes.get(path, 0)) <= limits.TRACED_FILE_BYTES
        ]
        kept = [path for path in paths if path in old.sizes]
        both = zip(track(kept, "Looking for edits"), old.read(kept), new.read(kept), strict=True)
        yield from (each for each in both if each[1] != each[2])
        added = [path for path in paths if path not in old.sizes] if self._gone else []
        yield from ((path, b"", text) for path, text in zip(added, new.read(added), strict=True))

    def _taken_in(
        self, paths: tuple[str, str], contents: tuple[bytes, bytes], uses: set[bytes]
    ) -> FileEdit:
        edit = _edit(paths[0], *contents)
        for name in edit.own.names:
            self._names[_module(paths[0])][name.encode()].add(paths[0])
        for module, name in product(uses, edit.own.calls):
            self._calls[module][name.encode()].add(paths[0])
        for path, scope in edit.new.scopes.items():
            if scope.is_function and path not in edit.old.scopes:
                lines = [each.first for each in scope.statements]
                self._arrived[_whole(scope)].append((paths[1], lines))
        return edit

    def _linked(self, path: str) -> tuple[list[_Origins], list[_Origins]]:
        """Return the changed names of the modules that a file names, and the calls into it."""
        own, uses = _module(path), self._files[path].uses
        names = [self._names[module] for module in uses if module != own and module in self._names]
        return names, [self._calls[own]] if own in self._calls else []

    def _reach(self, edit: FileEdit, places: Sequence[RowLines], outside: Reach) -> None:
        old, new = edit.lines(outside)
        self.reached.update(
            each.row
            for each in places
            if not (old.isdisjoint(each.old) and new.isdisjoint(each.new))
        )


def _from_others(changes: Sequence[_Origins], words: set[bytes], path: str) -> set[str]:
    """Return those of a file's words that another file changed."""
    found = ((word, each[word]) for each in changes for word in filter(each.__contains__, words))
    return {word.decode() for word, paths in found if paths != {path}}


def _has_others(changes: _Origins, path: str) -> bool:
    return any(paths != {path} for paths in changes.values())


def _is_traced(contents: Iterable[bytes]) -> bool:
    return max(map(len, contents)) <= limits.TRACED_FILE_BYTES


def _edit(path: str, before: bytes, after: bytes) -> FileEdit:
    return FileEdit(blocks_of(path, before), blocks_of(path, after))


def _words(content: bytes) -> list[bytes]:
    return content.translate(_SIGNS).split()


def _whole(function: Scope) -> tuple[str, ...]:
    return function.name, *function.texts


def _module(path: str) -> bytes:
    """Return the word by which other files name this one."""
    folder, name = posixpath.split(path)
    word = posixpath.basename(folder) if _NAMED_BY_FOLDER.fullmatch(name) else name.split(".")[0]
    return word.encode(errors="replace")
