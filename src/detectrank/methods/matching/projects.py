"""Which projects of a key a report is for, where the user has not said."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.locations import tidy_path
from detectrank.model.scan import ToolRun

_MOST_TRIED = 20  # past this many candidates, a report's name is trusted if its paths fit


class ProjectFinder:
    def __init__(self, index: KeyIndex) -> None:
        self._index = index

    def of(self, runs: Sequence[ToolRun], label: str) -> list[str | None]:
        """Return the projects that a report's paths, or else its file's name, show; or none."""
        named, candidates = self._named_in(label), self._candidates(runs)
        if len(candidates) > _MOST_TRIED and len(named) == 1 and self._placed(runs, named):
            return named
        seen = self._placed(runs, candidates)
        found = list(seen)
        shared = sum(map(len, seen.values())) > len(set().union(*seen.values()))
        if len(found) > 1 and not shared:
            return found
        if len(found) == 1:
            return found if not named or found[0] in named else []
        return named if len(named) == 1 else []

    def _named_in(self, label: str) -> list[str | None]:
        lower = label.casefold()
        return [
            project
            for name, project in self._spellings
            if name in lower and re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", lower)
        ]

    def _candidates(self, runs: Sequence[ToolRun]) -> list[str | None]:
        """Return the projects that have a file named as one of the report's, or other places."""
        paths = {path for run in runs for path in run.errors}
        paths.update(f.file for run in runs for f in run.findings)
        paths.update(f.sink[0] for run in runs for f in run.findings if f.sink)
        names = {None, *(_file_name(path) for path in paths if path)}
        places = set().union(*(self._by_file_name.get(name, ()) for name in names))
        return [self._index.projects[at] for at in sorted(places)]

    def _placed(
        self, runs: Sequence[ToolRun], projects: Sequence[str | None]
    ) -> dict[str | None, set[str]]:
        """Return the report's places that have cases, for each of these projects that has any."""
        seen: dict[str | None, set[str]] = {project: set() for project in projects}
        for run in runs if projects else ():
            for project, places in zip(seen, self._index.locate(run, projects), strict=True):
                for located in places.by_field.values():
                    seen[project].update(path for path, place in located.items() if place.cases)
        return {project: paths for project, paths in seen.items() if paths}

    @cached_property
    def _spellings(self) -> list[tuple[str, str | None]]:
        return [((project or "").casefold(), project) for project in self._index.projects]

    @cached_property
    def _by_file_name(self) -> dict[str | None, set[int]]:
        """The projects' positions by the names of their files; under None, if a case has others."""
        places = {project: at for at, project in enumerate(self._index.projects)}
        found = defaultdict(set)
        for case in self._index.cases:
            is_by_file = case.file and not (case.url or self._index.is_numbered(case.project))
            found[_file_name(case.file or "") if is_by_file else None].add(places[case.project])
        return found


def _file_name(path: str) -> str:
    return posixpath.basename(tidy_path(path)).casefold()
