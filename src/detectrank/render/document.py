"""What a result says, apart from the format that it is written in.

Every string here is plain text. Each writer escapes it for its own format.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from msgspec import Struct

DASH = "-"

Mood = Literal["good", "unsure", "bad"]
Record = dict[str, str | float | bool | None]


class Text(Struct, frozen=True):
    """A paragraph. A lead gives the answer; a note gives the small print."""

    text: str
    tone: Literal["plain", "lead", "note", "warning", "under-lead"] = "plain"


class Answer(Struct, frozen=True, kw_only=True):
    """What to do in one situation, why, and how sure that is. A page shows it as a card."""

    situation: str
    choice: str
    setting: str = ""
    meaning: str = ""
    standing: str = ""  # in a few words, such as "Clear winner"
    mood: Mood = "unsure"
    evidence: str = ""  # for the standing
    reasons: str = ""
    runner_up: str = ""
    caveats: Sequence[str] = ()

    def paragraphs(self) -> Iterator[Text]:
        """Yield the answer in few lines. A good standing needs no evidence there."""
        setting = f", with {self.setting}" if self.setting else ""
        standing = f" ({self.standing.lower()})" if self.standing else ""
        yield Text(f"{self.situation}: {self.choice}{setting}{standing}", "lead")
        doubts = list(self.caveats)
        if self.evidence and self.mood != "good":
            doubts.insert(0, f"{capitalised(self.evidence)}.")
        for line in filter(None, (self.reasons, self.runner_up, " ".join(doubts))):
            yield Text(line, "under-lead")


class Legend(Struct, frozen=True):
    """What the situations of the answers mean. A page has that on each answer's card instead."""

    text: str


class Count(str):
    """A cell that, on a page, leads to the cases or findings that `filters` select."""

    filters: Mapping[str, str]

    def __new__(cls, text: str, **filters: str) -> Self:
        count = super().__new__(cls, text)
        count.filters = filters
        return count


class Failed(str):
    """A cell or a paragraph that tells of a failure. A page gives it a colour."""


class Table(Struct, frozen=True):
    """Formatted cells. The columns in `left` hold words; the others hold figures."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    left: Sequence[int] = (0,)

    @classmethod
    def of(
        cls,
        rows: Sequence[Mapping[str, str]],
        title: str = "",
        *,
        words: Sequence[str],
        kept: Sequence[str] = (),
    ) -> Self:
        """Return a table of rows by heading. A column of only dashes goes, unless it is `kept`."""
        columns = [c for c in rows[0] if c in kept or any(row[c] != DASH for row in rows)]
        left = [at for at, column in enumerate(columns) if column in words]
        return cls(columns, [[row[column] for column in columns] for row in rows], title, left)


@dataclass(frozen=True)
class Chart:
    """A Vega-Lite chart, built only by the formats that draw it. `name` is its file's stem."""

    name: str
    title: str
    caption: str  # what the chart shows, in words, for those who cannot see it too
    build: Callable[[], Any]  # returns a specification


class Control(Struct, frozen=True):
    """A live part of a page: the template and script called `name`, and the data for them."""

    name: Literal["weights", "costs", "cases", "units"]
    data: Callable[[], Mapping[str, Any]]


Block = Text | Answer | Legend | Table | Chart | Control


@dataclass(frozen=True)
class Section:
    """Blocks under a heading.

    A page collapses a `detail` section. The terminal shows it only with --detail, and so too one
    that is `for_page`.
    """

    title: str
    blocks: Sequence[Block]
    detail: bool = False
    for_page: bool = False

    def written(self) -> Iterator[Text | Table]:
        """Return what can be said without pictures."""
        for block in self.blocks:
            if isinstance(block, Answer):
                yield from block.paragraphs()
            elif isinstance(block, Legend):
                yield Text(block.text, "note")
            elif isinstance(block, Text | Table):
                yield block


@dataclass(frozen=True)
class Document:
    """The first section answers the question. `records` are the unrounded rows of the CSV."""

    title: str
    sections: Sequence[Section]
    records: Sequence[Record]
    subtitle: str = ""
    provenance: Section | None = None  # for the formats that travel without their inputs
    one_screen: bool = False  # the terminal leaves to --detail the sections that do not fit on one


def series(words: Sequence[str], word: str = "and") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    return f" {word} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def capitalised(text: str) -> str:
    """Return text with its first letter in upper case, and the others as they are."""
    return text[:1].upper() + text[1:]
