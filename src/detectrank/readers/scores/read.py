"""Score tables as events: in memory where they fit, and otherwise as a stream."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import polars as pl

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.events import Events, EventStream
from detectrank.readers.scores import cells
from detectrank.readers.scores.cells import Cells, LocalCells, as_label, cells_of, check_filled
from detectrank.readers.scores.columns import context_columns, detector_columns, score_column
from detectrank.readers.scores.events import AttackLabels, to_events
from detectrank.readers.scores.join import joined
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions
from detectrank.readers.scores.summary import NumberSummary, number_summaries, summary_query
from detectrank.readers.scores.weights import NOT_NEGATIVE, check_weight_range
from detectrank.readers.source import PARQUET_START
from detectrank.readers.tables.table import parsing

_EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class ScoreTable:
    """The scores of detectors on one set of labelled events."""

    events: Events | EventStream
    attack_labels: list[str]


def read_scores(
    labelled: ColumnRoles,
    others: Sequence[ColumnRoles],
    names: Sequence[str],
    options: ScoreOptions,
    when: pl.DataFrame | None = None,
) -> ScoreTable:
    """Return a labelled table's events, with the scores of `others` joined to them on their ids.

    `names` are for the detectors of all these tables, in order. `when` has each row's time and
    stream, and keeps the rows in memory.
    """
    table = labelled.table
    if options.group and "group" not in labelled.context:
        table.column(options.group)
    detectors = {name: score_column(position) for position, name in enumerate(names)}
    meaning = AttackLabels(labelled.attacks)
    if when is None and not others and (table.engine_frame is not None or is_large(labelled)):
        with parsing(table.source):
            return _from_engine(labelled, detectors, options)
    rows = table.collect(_converted(labelled, LocalCells(table)))
    if when is not None:
        rows = rows.hstack(when)
    if others:
        rows = joined(labelled, rows, others)
    rows = _with_known_labels(rows, labelled, pl)
    _check_numbers([labelled, *others], number_summaries(summary_query(rows.lazy(), pl).collect()))
    if "group" in rows.columns:
        check_filled(table, labelled.context["group"], rows["group"].unique().to_list())
    if "weight" in rows.columns:
        weight = pl.col("weight")
        rows = rows.with_columns(
            weight_sum=weight,
            squared_weight_sum=weight if options.weights_are_counts else weight**2,
        )
    return _table(to_events(rows, meaning, detectors), meaning)


def _converted(roles: ColumnRoles, own: Cells) -> Any:
    context = context_columns(roles, own)
    if "label" in context:
        context["label"] = as_label(own, roles.context["label"])
    query = own.rows.select(**context, **detector_columns(roles, own))
    is_local = own.library is pl
    return query.with_columns(pl.col(pl.String).cast(pl.Categorical)) if is_local else query


def _with_known_labels(rows: Any, roles: ColumnRoles, library: ModuleType) -> Any:
    return rows.filter(~library.col("label").is_in(list(roles.unknown))) if roles.unknown else rows


def _from_engine(
    roles: ColumnRoles, detectors: dict[str, str], options: ScoreOptions
) -> ScoreTable:
    import narwhals as nw

    from detectrank.readers.scores import engine
    from detectrank.readers.scores.ranges import fetch

    own = cells_of(roles.table)
    rows = nw.from_native(_with_known_labels(_converted(roles, own), roles, own.library))
    meaning, as_counts = AttackLabels(roles.attacks), options.weights_are_counts
    keys = [name for name in rows.collect_schema() if name != "weight"]
    counts = engine.counted_if_few(rows, keys, as_counts)
    found = None if counts is None else summary_query(counts.select(keys).lazy(), pl).collect()
    # Counts do not tell how many cells are bad, or what the single weights are.
    if (
        found is None
        or "weight" in roles.context
        or any(bad for bad, *_ in number_summaries(found).values())
    ):
        found = fetch(summary_query(rows, nw, by="label"))
    summaries = number_summaries(found)
    _check_numbers([roles], summaries)
    if counts is None:
        size = int(found["rows"].sum()) * _width(roles)
        if size > limits.CELLS_IN_MEMORY and not options.group:
            ends = {c: (summaries[c].least, summaries[c].greatest) for c in detectors.values()}
            return _table(engine.EngineStream(rows, meaning, detectors, ends, as_counts), meaning)
        limits.GROUPED_CELLS.check(size, roles.table.source.label)
        counts = engine.counted(rows, keys, as_counts)
    if options.group:
        check_filled(roles.table, roles.context["group"], counts["group"].unique().to_list())
    return _table(to_events(counts, meaning, detectors), meaning)


def _table(events: Events | EventStream, meaning: AttackLabels) -> ScoreTable:
    return ScoreTable(
        events, sorted({name.strip() for name, is_ in meaning.attacks.items() if is_})
    )


def _width(roles: ColumnRoles) -> int:
    return len(roles.detectors) + len(roles.counted_by)


def is_large(roles: ColumnRoles) -> bool:
    """Tell whether a table has too many rows for memory, without counting where it plainly fits."""
    source = roles.table.source
    if source.frame is not None and not isinstance(source.frame, pl.LazyFrame):
        return False
    is_text = source.frame is None and not source.head.startswith(PARQUET_START)
    lines = source.head.count(b"\n") * sum(each.size for each in (source, *source.rest))
    if is_text and lines / len(source.head) * _width(roles) <= limits.CELLS_IN_MEMORY:
        return False
    rows: int = roles.table.collect(roles.table.rows.select(pl.len())).item()
    return rows * _width(roles) > limits.CELLS_IN_MEMORY


def _check_numbers(tables: Sequence[ColumnRoles], summaries: dict[str, NumberSummary]) -> None:
    """Refuse what the summaries show to be there, naming the row where it can be found."""
    detectors = [(roles, column) for roles in tables for column in roles.detectors]
    numbers = {score_column(position): origin for position, origin in enumerate(detectors)}
    if weight := tables[0].context.get("weight"):
        numbers["weight"] = tables[0], weight
    for ours, (roles, column) in numbers.items():
        bad, least, greatest = summaries[ours]
        if bad:
            raise _bad_number(roles, column, bad)
        if max(-least, greatest) >= _EXACT_INTEGERS:
            cells.refuse_merged_integers(roles.table, column)
    if not weight:
        return
    table = tables[0].table
    if summaries["weight"].least < 0:
        negative = LocalCells(table).number(weight) < 0
        cells.refuse_bad_cell(table, weight, negative, "is a negative weight", NOT_NEGATIVE)
        raise table.error("a weight is negative", NOT_NEGATIVE, column=weight)
    check_weight_range(summaries["weight"].greatest, partial(table.error, column=weight))


def _bad_number(roles: ColumnRoles, column: str, count: int) -> InputError:
    cells.refuse_bad_number(roles.table, column)
    cause = f"{count:,} cells are empty, NaN, infinite or not numbers"
    return roles.table.error(cause, "Correct or remove those rows", column=column)
