"""Rows as a person marks them, and what two people's marks come to."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from detectrank.model.key_sheet import MarkedSheet
from detectrank.model.result import Value
from detectrank.model.scan import Case

DISPUTE = "dispute"  # the column that says who marked a disputed row how

# Why a row's code is not shown.
Unread = Literal["missing", "outside", "too-large", "not-text"]


def place(case: Case) -> str:
    """Return where a row lies, as a person would look it up."""
    file = case.file and (f"{case.file}:{case.line}" if case.line else case.file)
    parts = case.package, *case.advisories[:1], file, case.resource, case.url, case.parameter
    return " ".join(str(part) for part in parts if part) or case.id


@dataclass(frozen=True)
class Excerpts:
    """The lines of one source file that are shown, by their numbers."""

    lines: dict[int, str] = field(default_factory=dict)
    masked: list[int] = field(default_factory=list)
    length: int = 0
    unread: Unread | None = None


class RowToMark(Struct, frozen=True):
    row: int  # its position in the sheet
    file: int | None = None  # its position in `Review.files`
    first: int = 0  # the lines to show
    last: int = 0


class Review(Struct, frozen=True):
    """All that the marking page holds. It is the only value with source code in it."""

    name: str
    key: MarkedSheet
    rows: list[RowToMark]  # in the order to mark them
    files: list[Excerpts]


class ReviewPage(Value, frozen=True, kw_only=True):
    """What was written for marking."""

    path: str
    rows: int
    unmarked: int
    masked_lines: int
    notes: list[str]


class Dispute(Value, frozen=True):
    """A row that two people marked differently."""

    id: str
    place: str
    first: bool
    second: bool


class Agreement(Value, frozen=True, kw_only=True):
    """Two people's marks on one key. `kappa` is Cohen's, and None where it is undefined."""

    names: tuple[str, str]
    marked: int  # in the merged key
    marked_by_both: int
    agreed: int
    kappa: float | None
    disputes: list[Dispute]
