"""Which file of the key each path of a report means.

A report made in a container or another checkout has a root in front of the key's paths, and one
made in a subfolder lacks their start. Roots are worked out from all of a report's paths together,
so that ``tests/app.py`` is not taken for ``app.py``.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from detectrank.model.locations import is_windows_path, shown_path, tidy_path

_Found = dict[str, str]  # the key's file for each path of the report
_Options = dict[str, list[str]]  # the files that each path might be
_BY_PACKAGE = (".java", ".kt", ".scala", ".groovy")  # reported from any of several source roots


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
        options: _Options = defaultdict(list)
        for root in dict.fromkeys(doubtful):
            for path, file in roots[root].items():
                options[path].append(file)
        taken = set(chosen)
        rests = {path: _without_root(path, taken) for path in paths}
        if chosen:
            files, below = self._or_further_down(files, rests)
            options = below | options
        elif not doubtful:
            files, options = self._below_the_root(rests)
        starts = {file[: -len(rests[path])] for path, file in files.items()}
        start = starts.pop() if len(starts) == 1 else ""
        found = Resolution()
        for path, clean in tidy.items():
            if clean in files:
                found.files[path] = found.shown[path] = files[clean]
                continue
            if clean in options:
                found.ambiguous[path] = options[clean]
            elif rests[clean] in self._ending_in:
                found.namesakes[path] = self._ending_in[rests[clean]]
            found.shown[path] = ("" if clean in options else start) + shown_path(rests[clean])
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
                elif strength(root) == strength(nested) and _all_inside(paths, nested, root):
                    doubtful += [nested, root]  # as where a project with src/ is mounted at /src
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

    def _or_further_down(self, files: _Found, rests: dict[str, str]) -> tuple[_Found, _Options]:
        """Return the files and the choices, if a folder of the key explains more than its root."""
        options = self._longer_files(rests)
        if not (others := options.keys() - files.keys()):
            return files, {}
        starts = _by_start(options, rests)
        best, *rivals = sorted(starts.values(), key=len, reverse=True)
        either = options | {path: [file, *options.get(path, ())] for path, file in files.items()}
        if len(best) > len(files):
            is_sure = files.keys() <= best.keys() and len(best) >= len(files) + 2
            if is_sure and all(len(rival) < len(best) for rival in rivals):
                return best, {}
        elif any("/" in rest for rest in rests.values()):
            return files, {}
        elif len(others) > len(files):  # the tool writes names without their folders
            return {path: some[0] for path, some in either.items() if len(some) == 1}, either
        else:
            return files, {path: options[path] for path in others}
        return {}, either

    def _below_the_root(self, rests: dict[str, str]) -> tuple[_Found, _Options]:
        """Return the files, and the choices, for paths that lack the start of the key's."""
        options = self._longer_files(rests)
        sure = Counter(some[0].removesuffix(p) for p, some in options.items() if len(some) == 1)
        for path, some in options.items():
            options[path] = [file for file in some if file.removesuffix(path) in sure] or some
        files = {path: some[0] for path, some in options.items() if len(some) == 1}
        if len(sure) > 1 and any("/" in p and not p.endswith(_BY_PACKAGE) for p in files):
            # A scan is made in one folder, so a file that only another folder has is in doubt.
            (start, most), (_, fewer) = sure.most_common(2)
            files = _by_start(options, rests)[start] if most > fewer else {}
        return files, options

    def _longer_files(self, rests: dict[str, str]) -> _Options:
        """Return the key's files that end in each path, once its root is taken off."""
        options = {
            path: self._ending_in[end]
            for path, rest in rests.items()
            if (end := rest.lstrip("/")) in self._ending_in
        }
        if not options:
            return {}
        # A report that has the missing start on other paths was not made inside that folder.
        folders = {start for rest in rests.values() for start, _ in _splits(rest)}
        return {
            path: kept
            for path, some in options.items()
            if (kept := [file for file in some if file.removesuffix(rests[path]) not in folders])
        }


def _by_start(options: _Options, rests: dict[str, str]) -> dict[str, _Found]:
    """Return each folder of the key in which the scan may have been made, with what it explains."""
    starts: dict[str, _Found] = defaultdict(dict)
    for path, files in options.items():
        for file in files:
            starts[file.removesuffix(rests[path])][path] = file
    return starts


def _without_root(path: str, roots: set[str]) -> str:
    if roots <= {""}:
        return path
    return next((end for root, end in _splits(path) if root and root in roots), path)


def _all_inside(paths: set[str], outer: str, inner: str) -> bool:
    """Tell whether no path shows that the scan went beyond the inner of two folders."""
    return all(path.startswith(inner) for path in paths if path.startswith(outer))


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut a path into a folder and the rest, the longest rest first."""
    yield "", path
    cut = path.find("/", max(0, len(path) - 4096))  # no real path is longer
    while cut >= 0:
        yield path[: cut + 1], path[cut + 1 :]
        cut = path.find("/", cut + 1)
