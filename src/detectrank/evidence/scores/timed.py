"""Score tables whose rows have times."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank import limits
from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.evidence.scores.cutoffs import Cutoffs
from detectrank.methods.counting import added
from detectrank.methods.dataset import Dataset
from detectrank.methods.incidents.runs import incidents_in, time_groups
from detectrank.methods.periods import Periods, calendar, scored_by_period
from detectrank.model.events import Events, EventStream
from detectrank.model.notes import Note
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.signals import Incidents, Signal, TimedRows
from detectrank.readers.scores.batches import is_large
from detectrank.readers.scores.events import AttackLabels, coded
from detectrank.readers.scores.read import ScoreTable, read_scores
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions
from detectrank.readers.scores.timestamps import read_timestamps, tells_when

_AS_ROWS = "If each row is an event of its own, pass --independent-rows"


class Labelled(Struct, frozen=True):
    """A labelled table's scores, with its incidents if its attacks run on."""

    scores: ScoreTable
    incidents: Incidents | None = None


def add_signals(
    loaded: LoadedInputs,
    roles: ColumnRoles,
    names: Sequence[str],
    columns: ScoreOptions,
    cutoffs: Cutoffs,
    request: Request,
) -> None:
    """Add a table's detectors, to be judged against the incidents in the truth."""
    if "time" not in roles.context:
        cause = "there is no column 'timestamp' to place its rows among the incidents"
        raise roles.table.error(cause, "Add or rename it")
    if label := roles.context.get("label"):
        loaded.notes.append(Note("labels-unused", {"column": label}))
    context = {r: column for r, column in roles.context.items() if r in ("time", "stream")}
    roles = replace(roles, context=context, unknown={})
    when = read_timestamps(roles, request.clock)
    events = _in_memory(roles, [], names, columns, when).events
    assert isinstance(events, Events)
    origins = dict.fromkeys(names, roles.table.source.name)
    loaded.signals += signals_of(events, origins, cutoffs, is_labelled=False)


def read_labelled(
    loaded: LoadedInputs,
    parts: Sequence[ColumnRoles],
    names: Sequence[str],
    columns: ScoreOptions,
    request: Request,
) -> Labelled:
    """Read the tables of one set of events. The first has the labels and any times."""
    first, *others = parts
    if "time" not in first.context or not tells_when(first):
        return Labelled(read_scores(first, others, names, columns))
    column, as_rows = (
        first.context["time"],
        request.options.get("independent_rows") or columns.group,
    )
    try:
        when = read_timestamps(first, request.clock)
    except InputError as error:
        if not as_rows:
            remedy = f"{error.remedy}. {_AS_ROWS}"
            raise InputError(error.cause, remedy, file=error.file, place=error.place) from error
        loaded.notes.append(Note("time-unread", {"reason": error.cause}))
        return Labelled(read_scores(first, others, names, columns))
    apart = [] if as_rows else [Note("attacks-apart", {"column": column})]
    if is_large(*parts) and (as_rows or not _run_on(first, when)):
        loaded.notes += apart
        return Labelled(read_scores(first, others, names, columns, when))
    scores = _in_memory(first, others, names, columns, when)
    events = scores.events
    assert isinstance(events, Events)
    assert events.time is not None
    found = (
        None
        if as_rows
        else incidents_in(events.time, events.attack, events.stream, events.category)
    )
    if found is None:
        loaded.notes += apart
        return Labelled(scores)
    if events.weights is not None:
        loaded.notes.append(Note("weighted-runs", {"column": column}))
        groups = time_groups(events.time, events.attack, found)
        return Labelled(replace(scores, events=replace(events, group=groups)))
    sizes = {"rows": int(events.attack.sum()), "incidents": len(found)}
    loaded.notes.append(Note("attacks-run-on", {"column": column, **sizes}))
    return Labelled(scores, found)


def signals_of(
    events: Events, origins: Mapping[str, str], cutoffs: Cutoffs, *, is_labelled: bool
) -> Iterator[Signal]:
    assert events.time is not None
    rows = TimedRows(
        events.time, True, events.stream, attack=events.attack if is_labelled else None
    )
    for name, origin in origins.items():
        scores, lower = events.scores[name], cutoffs.is_lower(name)
        yes_or_no = bool(((scores == 0) | (scores == 1)).all())
        fixed = cutoffs.threshold_of(name, yes_or_no)
        yield Signal(
            name=name,
            origin=origin,
            rows=rows,
            level=-scores if lower else scores,
            threshold=-fixed if fixed and lower else fixed,
            lower_is_suspicious=lower,
            yes_or_no=yes_or_no,
        )


def with_periods(dataset: Dataset, events: EventStream) -> Dataset:
    """Return a dataset of independent rows with their periods, if they have times."""
    if next(events.parts(())).time is None:
        return dataset

    @cache
    def periods() -> Periods | None:
        times = [part.time for part in events.parts(()) if part.time is not None]
        start, end, period = calendar(np.concatenate(times) if times[1:] else times[0])
        of_parts: list[Any] = np.split(
            period.astype(np.int8), np.cumsum([*map(len, times[:-1])], dtype=int)
        )

        def outcomes(tool: int, settings: Sequence[Setting]) -> OutcomeCounts:
            own = dataset.tools[tool]
            sign = -1 if own.lower_is_suspicious else 1
            cuts = sign * np.array(settings, float)
            counted = (
                scored_by_period(part, sign * part.scores[own.name], cuts, its, len(start))
                for part, its in zip(events.parts([own.name]), of_parts, strict=True)
            )
            return reduce(added, counted)

        return Periods(start=start, end=end, outcomes=outcomes) if len(start) > 1 else None

    return replace(dataset, periods=periods)


def _run_on(roles: ColumnRoles, when: pl.DataFrame) -> bool:
    if roles.unknown:
        when = when.filter(~pl.col("label").is_in(list(roles.unknown)))
    attack = AttackLabels(roles.attacks).of(when["label"])
    stream = coded(when["stream"]) if "stream" in when.columns else None
    return incidents_in(when["time"].to_numpy(), attack, stream, None) is not None


def _in_memory(
    first: ColumnRoles,
    others: Sequence[ColumnRoles],
    names: Sequence[str],
    columns: ScoreOptions,
    when: pl.DataFrame,
) -> ScoreTable:
    width = len(names) + len({"time", "stream"}.intersection(when.columns))
    limits.TIMED_CELLS.check(when.height * width, first.table.source.label)
    return read_scores(first, others, names, columns, when, in_memory=True)
