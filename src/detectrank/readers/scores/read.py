"""Score tables as events: in memory where they fit, and otherwise as a stream."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import polars as pl

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.events import EventStream
from detectrank.readers.scores import cells
from detectrank.readers.scores.batches import (
    batch_rows,
    batches_of,
    converted,
    is_large,
    with_positions,
)
from detectrank.readers.scores.cells import LocalCells, cells_of, check_filled
from detectrank.readers.scores.columns import score_column
from detectrank.readers.scores.events import AttackLabels, to_events
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions
from detectrank.readers.scores.summary import (
    NumberSummary,
    number_summaries,
    summary_of_counts,
    summary_query,
    with_sums,
)
from detectrank.readers.scores.weights import NOT_NEGATIVE, check_weight_range

_EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class ScoreTable:
    """The scores of detectors on one set of labelled events."""

    events: EventStream
    attack_labels: list[str]


def read_scores(
    labelled: ColumnRoles,
    others: Sequence[ColumnRoles],
    names: Sequence[str],
    options: ScoreOptions,
    when: pl.DataFrame | None = None,
    *,
    in_memory: bool = False,
) -> ScoreTable:
    """Return a labelled table's events, with the scores of `others` joined to them on their ids.

    `names` are for the detectors of all these tables, in order. `when` has each row's time.
    """
    tables, table, as_counts = [labelled, *others], labelled.table, options.weights_are_counts
    if options.group and "group" not in labelled.context:
        table.column(options.group)
    detectors = {name: score_column(position) for position, name in enumerate(names)}
    meaning = AttackLabels(labelled.attacks)
    attack_labels = sorted({name.strip() for name, is_ in labelled.attacks.items() if is_})
    is_in_engine = table.engine_frame is not None and when is None and not others
    if is_in_engine and (counts := _counted_in_engine(labelled, as_counts)) is not None:
        return ScoreTable(to_events(counts, meaning, detectors), attack_labels)
    if in_memory or not (is_in_engine or is_large(*tables)):
        rows = pl.concat(_batches(labelled, others, when, None))
        _check_numbers(tables, number_summaries(summary_query(rows.lazy(), pl).collect()))
        events = to_events(with_sums(rows, pl, as_counts), meaning, detectors)
        return ScoreTable(events, attack_labels)
    from detectrank.readers.scores.stream import Collector

    collector = Collector(meaning, detectors, as_counts, size := batch_rows(*tables))
    for batch in _batches(labelled, others, when, size):
        collector.add(batch.drop("stream", strict=False))
    _check_numbers(tables, number_summaries(pl.concat(collector.summaries)))
    return ScoreTable(collector.events(), attack_labels)


def _batches(
    labelled: ColumnRoles,
    others: Sequence[ColumnRoles],
    when: pl.DataFrame | None,
    size: int | None,
) -> Iterator[pl.DataFrame]:
    """Yield the rows whose truth is known, with all their scores and any time."""
    table, as_codes = labelled.table, pl.col(pl.String).exclude("written").cast(pl.Categorical)
    if others:
        from detectrank.readers.scores.join import joined

        batches = joined(labelled, others)
    else:
        query = converted(labelled, timed=when is not None)
        query = query.with_columns(as_codes) if table.engine_frame is None else query
        batches = batches_of(table, query, size)
        batches = batches if when is None else with_positions(batches)
    if when is not None and "written" in when.columns:
        when = when.select("written", "time").unique("written").sort("written")
    for batch in batches:
        if when is None:
            rows = batch.drop("stream", strict=False)
        elif "written" in when.columns:
            rows = batch.with_columns(when["time"][when["written"].search_sorted(batch["written"])])
        else:
            rows = batch.with_columns(when["time"][batch["position"]])
        rows = rows.drop("position", "written", strict=False).with_columns(as_codes)
        yield _with_filled_groups(_with_known_labels(rows, labelled, pl), labelled)


def _with_known_labels(rows: Any, roles: ColumnRoles, library: ModuleType) -> Any:
    return rows.filter(~library.col("label").is_in(list(roles.unknown))) if roles.unknown else rows


def _with_filled_groups(rows: pl.DataFrame, roles: ColumnRoles) -> pl.DataFrame:
    if "group" in rows.columns:
        names = rows["group"].unique().cast(pl.String).fill_null("").str.strip_chars()
        check_filled(roles.table, roles.context["group"], names.filter(names == "").to_list())
    return rows


def _counted_in_engine(roles: ColumnRoles, as_counts: bool) -> pl.DataFrame | None:
    """Return the engine's count of each distinct row, if there are few enough of them."""
    from detectrank.readers.scores import engine

    library = cells_of(roles.table).library
    rows = _with_known_labels(converted(roles), roles, library)
    most = min(limits.SLICE_ROWS, limits.CELLS_IN_MEMORY // len(rows.collect_schema()))
    if (counts := engine.counted_if_few(rows, as_counts, most)) is None:
        return None
    counts = _with_filled_groups(counts, roles)
    found = None if "weight" in roles.context else summary_of_counts(counts)
    found = engine.fetch(summary_query(rows, library)) if found is None else found
    _check_numbers([roles], number_summaries(found))
    return counts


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
