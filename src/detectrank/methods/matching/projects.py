"""Which projects of a key a report is for, where the user has not said."""

import re
from collections.abc import Sequence

from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.scan import ToolRun


def projects_of(runs: Sequence[ToolRun], label: str, index: KeyIndex) -> list[str | None]:
    """Return the projects that a report's paths, or else its file's name, show; none if unclear."""
    seen: dict[str | None, set[str | None]] = {project: set() for project in index.projects}
    for run in runs:
        for project, places in zip(seen, index.locate(run, index.projects), strict=True):
            for located in places.by_field.values():
                seen[project].update(path for path, place in located.items() if place.cases)
    found = [project for project in seen if seen[project]]
    shared = sum(map(len, seen.values())) > len(set().union(*seen.values()))
    if len(found) > 1 and not shared:
        return found
    named = [
        project
        for project in seen
        if re.search(rf"(?<![^\W_]){re.escape(project or '')}(?![^\W_])", label, re.IGNORECASE)
    ]
    if len(found) == 1:
        return found if not named or found[0] in named else []
    return named if len(named) == 1 else []
