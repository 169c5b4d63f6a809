"""Which files are one tool's log, and what each tool is called."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from detectrank.evidence.inputs import GivenInput, LoadedInputs, unused_name
from detectrank.model.alerts import Alerts
from detectrank.model.notes import Note
from detectrank.readers.logs.formats import log_format
from detectrank.readers.logs.read import read_alerts
from detectrank.readers.source import Source, paths_of
from detectrank.readers.times import Clock

# What logrotate, Suricata, Snort, Zeek and Wazuh add to the name of a file that they close.
_ROTATION = re.compile(
    r"\.gz$|\.\d+(?=(\.gz)?$)"
    r"|[-._]?(19|20)\d\d-?[01]\d-?[0-3]\d([-_T]?\d\d([-:_]?\d\d){0,2})?"
    r"|\.\d\d[:_]\d\d[:_]\d\d-\d\d[:_]\d\d[:_]\d\d"
    r"|(?<=ossec-alerts)(-\d+)+|\d{4}/[A-Z][a-z]{2}/(?=ossec-)"
)


def read_tools(loaded: LoadedInputs, inputs: Sequence[GivenInput], clock: Clock) -> list[Alerts]:
    """Return each tool's alerts. Files of one name, or that only rotation parts, are one log."""
    logs: dict[tuple[str | None, object], list[Source]] = defaultdict(list)
    for given in inputs:
        for file in given.source.files():
            loaded.record(file, "log")
            log = _before_rotation(Path(file.label)) if file.frame is None else file
            logs[given.name, None if given.name else log].append(file)
    own_names = _names([files[0] for files in logs.values()], [name for name, _ in logs])
    tools: list[Alerts] = []
    taken: set[str] = set()
    for ((given_name, _), files), own_name in zip(logs.items(), own_names, strict=True):
        found = read_alerts(files, clock)
        for each in found:
            name = each.tool or own_name
            if given_name:
                name = given_name if len(found) == 1 else f"{given_name} {each.tool}"
            tools.append(replace(each, tool=unused_name(name, taken)))
            loaded.notes += each.notes
        if len(files) > 1 and not given_name:
            loaded.notes.append(Note("log-rotated", {"files": [file.name for file in files]}))
    return tools


def without_empty_rotations(named: list[tuple[str | None, Any]]) -> list[tuple[str | None, Any]]:
    """Return inputs without the empty files that rotation leaves beside a log's others."""
    paths = [paths_of(os.fspath(g)) if isinstance(g, str | os.PathLike) else [] for _, g in named]
    sizes = {path: path.stat().st_size for own in paths for path in own if os.path.isfile(path)}  # noqa: PTH113 - Path's raises where it may not look
    filled = {_before_rotation(path) for path, size in sizes.items() if size}
    empty = {path for path, size in sizes.items() if not size and _before_rotation(path) in filled}
    return [
        (name, each)
        for (name, given), own in zip(named, paths, strict=True)
        for each in ([given] if empty.isdisjoint(own) else [p for p in own if p not in empty])
    ]


def _before_rotation(path: Path) -> Path:
    return Path(_ROTATION.sub("", path.as_posix()).replace("ossec-alerts", "alerts"))


def _names(files: Sequence[Source], given: Sequence[str | None]) -> list[str]:
    """Return each log's tool, with what tells the paths apart where several are of one tool."""
    tools = [
        name or ((known := log_format(file)) and known.tool) or _stem(file)
        for file, name in zip(files, given, strict=True)
    ]
    times = Counter(tools)
    names = []
    for file, tool in zip(files, tools, strict=True):
        others = [each for each, its in zip(files, tools, strict=True) if its == tool]
        shared = set.intersection(*(set(_parts(each)) for each in others))
        own = "/".join(part for part in _parts(file) if part not in shared) or file.name
        names.append(f"{tool} ({own})" if times[tool] > 1 else tool)
    return names


def _stem(file: Source) -> str:
    return "alerts" if file.frame is not None else Path(file.name.removesuffix(".gz")).stem


def _parts(file: Source) -> list[str]:
    """Return the folder and the name, which are all of a path that a result may show."""
    return [*filter(None, [Path(file.label).parent.name]), _stem(file)]
