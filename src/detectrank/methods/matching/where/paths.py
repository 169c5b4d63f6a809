"""Which file of the key each path of a report means.

A report made in a container or another checkout has a root in front of the key's paths, and one
made in a subfolder lacks their start. Roots are worked out from all of a report's paths together,
so that ``tests/app.py`` is not taken for ``app.py``.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from detectrank.model.locations import is_windows_path, shown_path, tidy_path

_Found = dict[str, str]  # the key's file for each path of the report


@dataclass
class Resolution:
    """For each path as the report wrote it: its file, or else the files that it might be."""

    files: dict[str, str] = field(default_factory=dict)
    ambiguous: dict[str, list[str]] = field(default_factory=dict)
    namesakes: dict[str, list[str]] = field(
        default_factory=dict
    )  # files that it is taken not to be
    shown: dict[str, str] = field(default_factory=dict)  # as the key would write it


class KeyFiles:
    """The files of one project's key, as tidy relative paths."""

    def __init__(self, files: Collection[str], project: str | None, by_name: bool = False) -> None:
        self._files = set(files)
        self._project = project
        self._by_name = by_name
        self._folders = {posixpath.dirname(file) for file in files} - {""}
        self._any_case = {file.casefold(): file for file in sorted(files)}
        self._ending_in: dict[str, list[str]] = defaultdict(list)
        for file in sorted(files):
            for start, end in _splits(file):
                if start:
                    self._ending_in[end].append(file)

    def resolve(self, written: Collection[str]) -> Resolution:
        tidy = {path: tidy_path(path) for path in written}
        paths = set(tidy.values())
        roots = self._roots(paths, {tidy[path] for path in written if is_windows_path(path)})
        chosen, doubtful = self._choose(roots, paths)
        files = {path: file for root in reversed(chosen) for path, file in roots[root].items()}
        options = {path: [file] for root in doubtful for path, file in roots[root].items()}
        starts = set()
        if not chosen and not doubtful:
            files, options = self._below_the_root(paths)
            starts = {file.removesuffix(path) for path, file in files.items()}
        start = starts.pop() if len(starts) == 1 else ""
        found, taken = Resolution(), set(chosen)
        for path, clean in tidy.items():
            if clean in files:
                found.files[path] = found.shown[path] = files[clean]
                continue
            if clean in options:
                found.ambiguous[path] = options[clean]
            elif clean in self._ending_in:
                found.namesakes[path] = self._ending_in[clean]
            ends = (end for root, end in _splits(clean) if root and root in taken)
            found.shown[path] = start + shown_path(next(ends, clean))
        return found

    def _roots(self, paths: set[str], any_case: set[str]) -> dict[str, _Found]:
        """Return each folder that, taken off, leaves files of the key."""
        roots: dict[str, _Found] = defaultdict(dict)
        for path in paths:
            for root, end in _splits(path):
                if end in self._files:
                    roots[root][path] = end
                elif path in any_case and end.casefold() in self._any_case:
                    roots[root][path] = self._any_case[end.casefold()]
        return roots

    def _choose(self, roots: dict[str, _Found], paths: set[str]) -> tuple[list[str], list[str]]:
        """Return the roots that hold, best first, and those that the paths leave in doubt."""
        if self._by_name:
            return sorted(roots), []

        def strength(root: str) -> tuple[bool, bool, int]:
            return root == "", f"/{root}".endswith(f"/{self._project}/"), len(roots[root])

        ranked = sorted(sorted(roots, key=lambda r: (len(r), r)), key=strength, reverse=True)
        in_place = any(posixpath.dirname(path) in self._folders for path in paths)
        chosen: dict[str, None] = {}
        above: dict[str, str] = {}  # a chosen root under each folder
        owners: dict[tuple[bool, str], str] = {}
        doubtful = []
        for root in ranked:
            absolute, files = root.startswith("/"), sorted(roots[root].values())
            folders = [start for start, _ in _splits(root) if start or not absolute]
            nested = next((start for start in folders if start in chosen), above.get(root))
            rivals = [owners[absolute, file] for file in files if (absolute, file) in owners]
            only_names = not any("/" in file for file in files)
            if nested is not None:
                if nested == "" and len(files) > len(roots[""]):
                    doubtful.append(root)
            elif rivals:
                if strength(rivals[0]) == strength(root):
                    doubtful += [root, rivals[0]]
            elif root and (
                (in_place and not absolute) or (only_names and self._folders and chosen)
            ):
                continue
            elif not absolute and only_names and strength(root) == (False, False, 1):
                doubtful.append(root)  # one file's name is too little to go by
            else:
                chosen[root] = None
                above |= dict.fromkeys(folders, root)
                owners.update({(absolute, file): root for file in files})
        in_doubt = set(doubtful)
        return [root for root in chosen if root not in in_doubt], doubtful

    def _below_the_root(self, paths: set[str]) -> tuple[_Found, dict[str, list[str]]]:
        """Return the files, and the choices, for paths that lack the start of the key's."""
        folders = {start for path in paths for start, _ in _splits(path)}
        options = {}
        for path in paths:
            # A report that has the missing start on other paths was not made inside that folder.
            files = self._ending_in.get(path.lstrip("/"), ())
            if files := [file for file in files if file.removesuffix(path) not in folders]:
                options[path] = files
        sure = {files[0].removesuffix(path) for path, files in options.items() if len(files) == 1}
        for path, files in options.items():
            options[path] = [file for file in files if file.removesuffix(path) in sure] or files
        return {path: files[0] for path, files in options.items() if len(files) == 1}, options


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut a path into a folder and the rest, the longest rest first."""
    yield "", path
    cut = path.find("/", max(0, len(path) - 4096))  # no real path is longer
    while cut >= 0:
        yield path[: cut + 1], path[cut + 1 :]
        cut = path.find("/", cut + 1)
