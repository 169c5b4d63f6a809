"""The files that rotation makes of one log."""

import os
import re
from pathlib import Path
from typing import Any

from detectrank.readers.source import paths_of

# What logrotate, Suricata, Snort, Zeek and Wazuh add to the name of a file that they close.
_ROTATION = re.compile(
    r"\.gz$|\.\d+(?=(\.gz)?$)"
    r"|[-._]?(19|20)\d\d-?[01]\d-?[0-3]\d([-_T]?\d\d([-:_]?\d\d){0,2})?"
    r"|\.\d\d[:_]\d\d[:_]\d\d-\d\d[:_]\d\d[:_]\d\d"
    r"|(?<=ossec-alerts)(-\d+)+|\d{4}/[A-Z][a-z]{2}/(?=ossec-)"
)


def without_empty_rotations(named: list[tuple[str | None, Any]]) -> list[tuple[str | None, Any]]:
    """Return inputs without the empty files that rotation leaves beside a log's others."""
    paths = [paths_of(os.fspath(g)) if isinstance(g, str | os.PathLike) else [] for _, g in named]
    sizes = {path: path.stat().st_size for own in paths for path in own if os.path.isfile(path)}  # noqa: PTH113 - Path's raises where it may not look
    filled = {before_rotation(path) for path, size in sizes.items() if size}
    empty = {path for path, size in sizes.items() if not size and before_rotation(path) in filled}
    return [
        (name, each)
        for (name, given), own in zip(named, paths, strict=True)
        for each in ([given] if empty.isdisjoint(own) else [p for p in own if p not in empty])
    ]


def before_rotation(path: Path) -> Path:
    return Path(_ROTATION.sub("", path.as_posix()).replace("ossec-alerts", "alerts"))
