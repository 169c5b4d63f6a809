"""What each column of a score table is for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from detectrank import limits
from detectrank.model.names import normalise
from detectrank.model.notes import Note
from detectrank.readers.scores.headings import TIME
from detectrank.readers.scores.labels import Labelling, plain, usual_meaning
from detectrank.readers.tables.cells import nameless
from detectrank.readers.tables.header import IsHeader, has
from detectrank.readers.tables.table import InputTable


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    """What the user said of a score table."""

    label: str = "label"
    labelling: Labelling = field(default_factory=Labelling)
    score: Sequence[str] = ()
    group: str | None = None
    weights_are_counts: bool = False

    def is_header(self) -> IsHeader:
        """Return the test for a table of labels, of scores with ids, or of both."""
        labelled, with_ids = has(self.label), has("id")
        return lambda cells: sum(map(bool, cells)) > 1 and (labelled(cells) or with_ids(cells))


@dataclass(frozen=True)
class ColumnRoles:
    """Columns by the table's own names. `worded` detectors predict in words, such as "attack"."""

    table: InputTable
    context: dict[str, str]  # those of label, category, weight, group and time that are there
    detectors: list[str]
    worded: list[str]
    notes: list[Note]

    @property
    def counted_by(self) -> dict[str, str]:
        """The context that counting needs."""
        return {role: column for role, column in self.context.items() if role != "time"}


def find_roles(table: InputTable, options: ScoreOptions) -> ColumnRoles:
    names = {
        "label": options.label,
        "category": "category",
        "weight": "weight",
        "group": options.group,
    }
    context = {role: found for role, name in names.items() if name and (found := table.find(name))}
    if time := _time_column(table, options):
        context["time"] = time
    if options.score:
        candidates = list(dict.fromkeys(filter(None, map(table.find, options.score))))
    else:
        taken = {*context.values(), table.find("id"), *table.unnamed}
        candidates = [column for column in table.columns if column not in taken]
        for column in table.repeated.intersection(candidates):
            table.column(column)  # refuses it
    labels = set(map(plain, _words(table, context["label"]))) if "label" in context else set()
    textual = [name for name in candidates if _words(table, name) and not table.holds_numbers(name)]
    worded = [
        name
        for name in textual
        if all(plain(w) in labels or usual_meaning(w) is not None for w in _words(table, name))
    ]
    ignored = [] if options.score else [name for name in textual if name not in worded]
    detectors = [name for name in candidates if name not in ignored]
    limits.TOOLS.check(len(detectors), table.source.label)
    notes = [Note("not-scores", {"columns": ignored})] if ignored else []
    return ColumnRoles(table, context, detectors, worded, notes)


def _time_column(table: InputTable, options: ScoreOptions) -> str | None:
    """Return the column that says when each event happened, by its heading or else its type."""
    spoken_for = {normalise(name) for name in (options.label, *options.score)}
    free = {normalise(c): c for c in reversed(table.columns) if normalise(c) not in spoken_for}
    named = (free[name] for name in map(normalise, TIME) if name in free)
    typed = (c for c in sorted(free.values()) if table.sample.schema[c] in (pl.Datetime, pl.Date))
    return next(named, None) or next(typed, None)


def _words(table: InputTable, column: str) -> list[str]:
    """Return the distinct cells at the top of a column."""
    cells = nameless(table.sample[column])
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object):
        return [str(cells.dtype)]
    return [cell for cell in cells.unique().drop_nulls().cast(pl.String) if cell.strip()]
