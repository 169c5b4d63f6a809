"""What every layout is read into: each respondent's answers, and where they stand in the file."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from math import nan
from typing import NamedTuple

from msgspec import Struct

from detectrank import limits
from detectrank.errors import InputError, quoted
from detectrank.methods.metrics import metric_name
from detectrank.model.judgments import SCALES, ExpertId, Scale
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.table import InputTable

# The headings that say who answered. A name goes before an address, as results are passed on.
EXPERT = (
    *("expert", "expert id", "respondent", "participant"),
    *("name", "your name", "email address", "email", "username", "id"),
    *("response id", "respondent id"),
)
_HALF_ANSWER = "Fill it in, or clear the rest of this answer and pass --fill-missing"
_EQUAL = {"equal", "equally", "equallyimportant", "same", "thesame", "tie", "="}
_UNNAMED = {"", "anonymous", "anonym", "anonyme", "anónimo"}
_WHOLE = re.compile(r"(0|[1-9][0-9]{0,14})(\.0+)?|[1-9](\.[0-9]+)?E\+0[0-9]")
# A form's options are often labelled: "3 - clearly more", "5 (extremely)".
_RATING = re.compile(r"([0-9]{1,9}(?:[.,][0-9]+)?(?:[eE]\+00)?)(?:\W+[^\W\d]\D*|[x\u00d7])?")

Pair = tuple[str, str]


class Response(NamedTuple):
    """One expert's answers for one scenario."""

    expert: ExpertId
    scenario: str
    ratios: dict[Pair, float]  # the first criterion to the second; NaN where left empty
    error: Callable[[Pair | None, str, str], InputError]  # at the pair's cell, if it has one


class Answers(Struct, frozen=True):
    """Everything that one input says."""

    source: Source
    responses: list[Response]
    scale: Scale | None = None  # None for matrices, which hold ratios and not intensities
    familiarity: Callable[[], dict[ExpertId, float]] = dict  # read only where it is to count
    criteria: list[str] | None = None  # where the layout has an order of its own
    timestamps: list[str] | None = None  # where rows have no names: one for each, maybe empty
    cr_limit: float | None = None  # the one that a questionnaire held the respondent to


class AnswerError(Exception):
    """An answer that cannot be used: the part at fault, the cause and the remedy."""


@lru_cache(maxsize=4096)
def ratio_of(a: str, b: str, preferred: str, intensity: str, scale: Scale) -> float:
    """Return the ratio of `a` to `b` that an answer stands for, or NaN if it was left out."""
    if criterion_key(a) == criterion_key(b):
        raise AnswerError(
            "b", f"{quoted(a)} is compared with itself", "Name two different criteria"
        )
    side = {criterion_key(a): 1, criterion_key(b): -1}.get(criterion_key(preferred))
    equal = side is None and normalise(preferred) in _EQUAL
    if preferred and side is None and not equal:
        cause = f"{quoted(preferred)} names neither {quoted(a)} nor {quoted(b)}"
        raise AnswerError("preferred", cause, "Write one of them, or 'equal'")
    if not intensity and side:
        raise AnswerError("intensity", "the intensity is missing", _HALF_ANSWER)
    if not intensity:
        return 1.0 if equal else nan
    steps, step = SCALES[scale], rating(intensity)
    if step not in range(1, len(steps) + 1):
        remedy = f"Write a whole number from 1 to {len(steps)}"
        hint = ", or pass --scale 1-9" if step in SCALES["1-9"] else ""
        raise AnswerError(
            "intensity", f"intensity {quoted(intensity)} is off the scale", remedy + hint
        )
    if equal and step > 1:
        cause = f"the two are called equal, but the intensity is {quoted(intensity)}"
        raise AnswerError("intensity", cause, "Write 1, or name the one that matters more")
    if not preferred and step > 1:
        raise AnswerError("preferred", "the preferred criterion is missing", _HALF_ANSWER)
    return float(steps[int(step) - 1] ** (side or 0))


@lru_cache(maxsize=256)
def rating(cell: str) -> float:
    """Return the number that a cell starts with, or NaN."""
    found = _RATING.fullmatch(unicodedata.normalize("NFKC", cell))
    return float(found[1].replace(",", ".")) if found else nan


@lru_cache(maxsize=4096)
def criterion_key(name: str) -> str:
    """Return what all spellings of a criterion have in common."""
    return normalise(metric_name(name))


@lru_cache(maxsize=4096)
def unordered(a: str, b: str) -> Pair:
    """Return what all spellings and both orders of a pair have in common."""
    first, second = sorted(map(criterion_key, (a, b)))
    return first, second


def expert_id(name: str) -> ExpertId:
    """Return a plain whole number as a number, and any other name with its spaces evened out."""
    whole = _WHOLE.fullmatch(unicodedata.normalize("NFKC", name).strip())
    return (
        int(float(whole[0])) if whole and float(whole[0]).is_integer() else " ".join(name.split())
    )


def expert_key(expert: ExpertId) -> str:
    return str(expert).casefold()


def respondents(
    table: InputTable, stem: str | None = None
) -> tuple[list[ExpertId], list[str] | None]:
    """Return who gave each row and, only where the rows have no names, their timestamps."""
    limits.EXPERTS.check(len(table), table.source.label)
    if (column := _naming_column(table)) is None:
        stamp = table.find("timestamp", "completion time", "recorded date")
        return numbered(len(table), stem), table.text(stamp) if stamp else [""] * len(table)
    experts = list(map(expert_id, table.names(column)))
    first: dict[str, int] = {}
    for row, expert in enumerate(experts):
        if first.setdefault(expert_key(expert), row) != row:
            cause = f"respondent {quoted(expert)} is repeated"
            raise table.error(cause, "Keep one row for each respondent", row, column)
    return experts, None


def _naming_column(table: InputTable) -> str | None:
    """Return the first column that says who answered. An anonymous form leaves some unused."""
    for column in filter(None, map(table.find, EXPERT)):
        if not _UNNAMED.issuperset(map(normalise, table.text(column))):
            return column
    return None


def numbered(count: int, stem: str | None) -> list[ExpertId]:
    """Return ids for nameless experts: their numbers, after the `stem` of one of several inputs."""
    if stem is None:
        return list(range(1, count + 1))
    return [expert_id(stem)] if count == 1 else [f"{stem} {n + 1}" for n in range(count)]
