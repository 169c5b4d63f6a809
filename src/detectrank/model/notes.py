"""What a user should be told, as a code with values. The words are chosen elsewhere."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

EMPTY_FILE = "empty-file"  # the problem of a tool that raised nothing, or else crashed
BY_PLACE = "checks-by-place"  # of one whose flags may be about other faults than the cases


@dataclass(frozen=True)
class Note:
    code: str
    values: Mapping[str, Any] = field(default_factory=dict)


class Doubt(Struct, frozen=True):
    """Cases that a tool may have flagged although they count as not flagged, or the reverse."""

    cases: Collection[int]  # by their index in the key
    most: int | None = None  # for how many of them that can hold, if not for all
    are_flagged: bool = False


@dataclass(frozen=True, kw_only=True)
class Problem(Note):
    """What stands in the way of scoring one tool fairly."""

    blocking: bool = False  # it stops the work, unless the user accepts it
    incomplete: bool = False  # some of the code was not scanned, or not scored
    projects: Sequence[str | None] = ()  # where it concerns only some of the key's
    file: str | None = None  # the report, as the user named it
    doubts: Sequence[Doubt] = ()  # no winner is named while they could change it
