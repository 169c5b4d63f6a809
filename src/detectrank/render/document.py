"""What a result says, apart from the format that it is written in.

Every string here is plain text. Each writer escapes it for its own format.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import Any, Literal, Self

DASH = "-"
_SMALLEST_SHARE = 1e-10  # that is written out in full

Record = dict[str, str | float | bool | None]


@dataclass(frozen=True)
class Text:
    """A paragraph. A lead gives the answer; a note gives the small print."""

    text: str
    tone: Literal["plain", "lead", "note", "warning", "under-lead"] = "plain"


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What to do in one situation, why, and how sure that is. A page shows it as a card."""

    situation: str
    choice: str
    setting: str = ""
    meaning: str = ""
    standing: str = ""  # in a few words, such as "Clear winner"
    mood: Literal["good", "unsure", "bad"] = "unsure"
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
            doubts.insert(0, f"{self.evidence[0].upper()}{self.evidence[1:]}.")
        for line in filter(None, (self.reasons, self.runner_up, " ".join(doubts))):
            yield Text(line, "under-lead")


@dataclass(frozen=True)
class Legend:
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


@dataclass(frozen=True)
class Table:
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


@dataclass(frozen=True)
class Control:
    """A live part of a page: the template and script called `name`, and the data for them."""

    name: Literal["weights", "costs", "cases", "units"]
    data: Callable[[], Mapping[str, Any]]


Block = Text | Answer | Legend | Table | Chart | Control


@dataclass(frozen=True)
class Section:
    """Blocks under a heading.

    A page folds a `detail` section away. The terminal shows it only with --detail, and so too one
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


def percent(share: float | None, places: int = 1) -> str:
    """Return a share as a percentage, never rounded to all or nothing when it is not.

    Unless it is to have no `places`, a small share keeps two significant digits.
    """
    if share is None:
        return DASH
    if places and _SMALLEST_SHARE <= share < 0.01:
        return f"{share:.{max(places, -floor(log10(float(f'{share:.2g}'))) - 1)}%}"
    text = f"{share:z.{places}%}"
    if float(text[:-1]) == 0 < share:
        return f"{100 * share:.2g}%" if places else "<1%"
    if float(text[:-1]) == 100 and share < 1:
        return f">{100 - 10**-places:.{places}f}%"
    return text


def decimal(value: float | None, places: int = 3) -> str:
    return DASH if value is None else f"{value:z.{places}f}"


def amount(value: float | None) -> str:
    """Return a count or a sum of money: whole numbers in full, others to about four figures."""
    if value is None:
        return DASH
    return f"{value:,.0f}" if value % 1 == 0 or abs(value) >= 1000 else f"{value:z.4g}"


def series(words: Sequence[str], word: str = "and") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    return f" {word} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
