"""Telling a detector's column from the others, by its heading and by all of its cells."""

from collections.abc import Mapping, Sequence
from typing import Literal

import polars as pl
from msgspec import Struct

from detectrank.readers.scores import headings
from detectrank.readers.scores.cells import Cells
from detectrank.readers.scores.contents import (
    MOST_TALLIES,
    Contents,
    contents_of,
    distinct_numbers,
    tallies_of,
)
from detectrank.readers.scores.labels import plain
from detectrank.readers.scores.predictions import Answers, read_answers
from detectrank.readers.tables.cells import to_numbers
from detectrank.readers.tables.table import InputTable

# Why a column is left out.
Reason = Literal["text", "empty", "unnamed", "numbering", "time", "truth", "confidence", "feature"]

# In fewer rows than this, a detector's numbers may run 1, 2, 3 or agree with the labels by chance.
FEWEST_TELLING_ROWS = 10
_UNIX_SECONDS = 9e8, 2.2e9  # 1998 to 2039


def reason_by_type(table: InputTable, column: str) -> Reason | None:
    kind = table.schema[column]
    if kind.is_temporal():
        return "time"
    return "text" if kind.is_nested() or kind in (pl.Binary, pl.Object) else None


def is_plainly_scores(table: InputTable, column: str) -> bool:
    """Tell whether the first rows prove what all of them would: that no other kind can fit."""
    cells = table.first_cells(column)
    if cells.dtype == pl.String and headings.names_output(column):  # else, it may be mostly words
        cells = to_numbers(cells, table.decimal_mark(column))
    is_suspect = headings.names_time, headings.names_truth, headings.may_name_truth
    if not cells.dtype.is_float() or any(names(column) for names in is_suspect):
        return False
    finite = cells.filter(cells.is_finite())
    is_free = ~finite.is_between(0.5, 1) & (finite < _UNIX_SECONDS[0])
    is_confidence = headings.names_confidence(column)
    return bool((finite != finite.floor()).any() and is_free.any()) and not is_confidence


class CandidateColumn(Struct, frozen=True, kw_only=True):
    """A column that may be a detector's."""

    table: InputTable
    cells: Cells
    name: str
    contents: Contents  # by label, where the table has its own
    label: str | None
    attacks: Mapping[str, bool]

    @property
    def is_plain_alarms(self) -> bool:
        """Whether it is 1 for an alarm and 0 for none, and no copy of the label: so it is ready."""
        contents = self.contents
        is_mixed = any(span.least < span.greatest for span in contents.spans.values())
        is_usual = all(plain(label) != "1" or attack for label, attack in self.attacks.items())
        is_usual &= all(plain(label) != "0" or not attack for label, attack in self.attacks.items())
        return contents.is_yes_or_no and contents.numbers == contents.rows and is_mixed and is_usual

    def answers(self, as_scores: bool) -> Answers | None:
        """Return its predictions. With `as_scores`, numbers are not taken for labels."""
        contents = self.contents
        if not contents.are_whole or not contents.filled:
            return None
        if self.table.first_cells(self.name).n_unique() > MOST_TALLIES:
            return None
        if as_scores and contents.numbers and not contents.is_yes_or_no:
            return None
        if (tallies := tallies_of(self.cells, self.name, self.label)) is None:
            return None
        if self.label is None:
            tallies = [each._replace(label=None) for each in tallies]
        return read_answers(tallies, self.attacks, as_scores or headings.names_alarm(self.name))

    def reason(self, answers: Answers | None) -> Reason | None:
        """Return why it is no detector, if it is none."""
        name, contents = self.name, self.contents
        if not contents.filled:
            return "empty"
        if headings.names_truth(name) or (
            headings.may_name_truth(name) and self._tells_the_label(answers)
        ):
            return "truth" if answers or self._holds_numbers else "text"
        if self.is_plain_alarms or (answers and (contents.is_yes_or_no or not contents.numbers)):
            return "numbering" if contents.numbers and self._is_named_number else None
        if headings.names_time(name) or self._holds_unix_times:
            return "time"
        if answers:
            return None
        if not self._holds_numbers:
            return "text"
        return "numbering" if self._is_named_number or self._counts_rows else None

    @property
    def _holds_numbers(self) -> bool:
        contents = self.contents
        is_named = contents.numbers > 0 and headings.names_output(self.name)
        return is_named or 2 * contents.numbers >= contents.filled

    @property
    def _holds_unix_times(self) -> bool:
        first, last = _UNIX_SECONDS
        return not headings.names_output(self.name) and any(
            self.contents.span.within(first * unit, last * unit) for unit in (1, 1e3, 1e6, 1e9)
        )

    @property
    def _is_named_number(self) -> bool:
        return self.contents.are_whole and headings.names_identifier(self.name)

    @property
    def _counts_rows(self) -> bool:
        """Whether it has each of a run of whole numbers once, in any order."""
        contents, (least, greatest) = self.contents, self.contents.span
        return (
            contents.are_whole
            and contents.rows == contents.numbers == greatest - least + 1 >= FEWEST_TELLING_ROWS
            and not headings.names_output(self.name)
            and distinct_numbers(self.cells, self.name) == contents.rows
        )

    def _tells_the_label(self, answers: Answers | None) -> bool:
        """Whether it is the label again: as it is, turned round, or as a number for each class."""
        if answers and answers.copies_truth:
            return True
        if self.label is None or not self.contents.are_whole:
            return False
        tallies = tallies_of(self.cells, self.name, self.label) or []
        pairs = {(plain(text or ""), label) for text, label, _ in tallies if label in self.attacks}
        attack, benign = (
            {text for text, label in pairs if self.attacks[label or ""] is wanted}
            for wanted in (True, False)
        )
        is_one_each = len(pairs) == len(self.attacks)
        return attack.isdisjoint(benign) and (is_one_each or len(benign) == 1)


def may_be_confidence(column: str, contents: Contents) -> bool:
    return headings.names_confidence(column) or (
        contents.span.within(0.5, 1) and not contents.are_whole
    )


def predicted_class_of(
    cells: Cells, column: str, contents: Contents, predictions: Mapping[str, Answers]
) -> str | None:
    """Return the column of predictions that this one is the confidence in, if there is one.

    An attack score is higher for every alarm than for any other answer. A confidence is not.
    """
    if not may_be_confidence(column, contents):
        return None
    owner = headings.owner(column)
    partners: Sequence[str] = [each for each in predictions if headings.owner(each) == owner]
    if not partners and not owner and headings.names_confidence(column):
        partners = list(predictions)
    if len(partners) != 1:
        return None
    answers = predictions[partner := partners[0]]
    by_answer = contents_of(cells, [column], partner)[1][column]
    alarms, quiet = by_answer.span_among(answers.alarms), by_answer.span_among(answers.quiet)
    return partner if alarms.least < quiet.greatest else None
