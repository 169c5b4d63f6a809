"""How well each respondent says that they know the criteria, from 1 to 5."""

import math
import re
from collections.abc import Collection

from detectrank.errors import listed, quoted
from detectrank.model.judgments import ExpertId
from detectrank.model.names import normalise
from detectrank.readers.panel.answers import (
    EXPERT,
    Answers,
    criterion_key,
    expert_key,
    rating,
    respondents,
)
from detectrank.readers.source import Source
from detectrank.readers.tables.read import read_table
from detectrank.readers.tables.table import InputTable

FAMILIARITY = (1, 5)
_BRACKETED = re.compile(r"\[([^\[\]]+)\]$")


def mean_familiarity(ratings: Collection[float]) -> float:
    """Return the geometric mean, to the same last digit in whatever order the ratings come."""
    return math.exp(math.fsum(map(math.log, ratings)) / len(ratings))


def familiarity_in(table: InputTable, columns: list[str], criteria: Collection[str]) -> list[float]:
    """Return each row's mean familiarity: over a column for each criterion, or overall ones."""
    subjects = {c: found[1] if (found := _BRACKETED.search(c)) else c for c in columns}
    rated = set(map(criterion_key, subjects.values()))
    unrated = sorted(name for name in criteria if criterion_key(name) not in rated)
    if 0 < len(unrated) < len(criteria):
        raise table.error(f"there is no familiarity column for {listed(unrated)}", "Add one")
    if not unrated:  # a question on familiarity with something else, such as the tools, is apart
        columns = [c for c in columns if subjects[c] != c or "familiar" not in normalise(c)]
    if repeated := table.repeated.intersection(columns):
        raise table.error("this column is there twice", "Remove one", column=min(repeated))
    least, most = FAMILIARITY
    ratings = []
    for column in columns:
        cells = table.text(column)
        ratings.append(list(map(rating, cells)))
        for row, value in enumerate(ratings[-1]):
            if not least <= value <= most:
                cause = f"familiarity {quoted(cells[row])} is off the scale"
                remedy = f"Write a number from {least} to {most}, or pass --equal-experts"
                raise table.error(cause if cells[row] else "the cell is empty", remedy, row, column)
    return list(map(mean_familiarity, zip(*ratings, strict=True)))


def read_familiarity(
    source: Source, inputs: list[Answers], criteria: Collection[str]
) -> dict[ExpertId, float]:
    """Return the familiarity that a table gives for respondents of these inputs."""
    keys = set(map(criterion_key, criteria))

    def is_rating(heading: str) -> bool:
        return "familiar" in normalise(heading) or criterion_key(heading) in keys

    def is_header(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and any(map(is_rating, cells))

    table = read_table(source, is_header, "'Expert' and a familiarity column for each criterion")
    values = familiarity_in(table, list(filter(is_rating, table.columns)), criteria)
    names, timestamps = respondents(table)
    known = {expert_key(response.expert) for each in inputs for response in each.responses}
    if timestamps is not None:
        names = _nameless(table, timestamps, inputs)
    for row, name in enumerate(names):
        if expert_key(name) not in known:
            cause = f"{quoted(name)} has a familiarity but is not among the respondents"
            raise table.error(cause, "Correct or remove the row", row, table.find(*EXPERT))
    return dict(zip(names, values, strict=True))


def _nameless(table: InputTable, ours: list[str], inputs: list[Answers]) -> list[ExpertId]:
    """Return whose rows these are, where they are those of the very same form."""
    theirs = inputs[0].timestamps
    if len(inputs) == 1 and theirs is not None:
        if theirs == ours:
            return list(range(1, len(ours) + 1))
        numbers = {stamp: number for number, stamp in enumerate(theirs, 1)}
        if len(numbers) == len(theirs) and sorted(theirs) == sorted(ours):
            return [numbers[stamp] for stamp in ours]
    raise table.error(
        "the familiarity rows do not match the respondents: they have no names, "
        "and are not the same rows by their timestamps",
        "Add an Expert column to both tables",
    )
