"""Severities as settings: each keeps the alerts at or above one of them."""

import re

import numpy as np

from detectrank.methods.matching.settings import rank
from detectrank.model.arrays import Ints
from detectrank.model.events import Coded
from detectrank.readers.logs.rows import Scale

ALL_ALERTS = "all alerts"
_NUMBER = re.compile(r"\d{1,9}(\.0)?")


def is_unordered(severities: Coded, scale: Scale) -> bool:
    """Tell several numbers of which either the highest or the lowest could be the most severe."""
    return scale == "severity" and sum(map(bool, map(_NUMBER.fullmatch, severities.names))) > 1


def floors_of(severities: Coded, scale: Scale) -> tuple[list[str], Ints]:
    """Return the settings from the loosest, and the strictest of them that keeps each alert."""
    ranked = [_ranked(name, scale) for name in severities.names]
    names = dict(sorted(ranked))
    positions = {height: position for position, height in enumerate(names)}
    grades = np.array([positions[height] for height, _ in ranked], np.int64)
    return [ALL_ALERTS, *list(names.values())[1:]], grades[severities.codes]


def _ranked(severity: str, scale: Scale) -> tuple[float, str]:
    """Return how severe it is, and the name of its floor. What has no order is below all else."""
    if not _NUMBER.fullmatch(severity):
        return rank(severity) or -np.inf, f"{scale} {severity.lower()} or above"
    number = int(float(severity))
    if scale == "level":
        return number, f"level {number} or above"
    if scale == "priority" and number:  # Snort writes 0 for a rule that has none
        return -number, "priority 1" if number == 1 else f"priority 1 to {number}"
    return -np.inf, ""
