"""Batches of rows as events: their counts if those fit in memory, or else parts in a spool."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.methods.roc.tally import WORTH_A_TALLY, tally
from detectrank.model.arrays import Ints
from detectrank.model.events import Coded, Events, EventStream, SampleWeights
from detectrank.readers.scores.events import AttackLabels, coded, to_events
from detectrank.readers.scores.summary import (
    SUMS,
    counting_query,
    keys_of,
    summary_of_counts,
    summary_query,
    with_sums,
)
from detectrank.spool import Spool, Stored

_TRIED = 2**15  # rows of a batch, to tell whether counting it would pay
_MOSTLY = 0.9  # of them are distinct, if five times as many kinds of row are equally likely


class _Part(Struct, frozen=True):
    attack: Stored
    scores: dict[str, Stored]
    weights: list[Stored]  # the two sums, or nothing
    time: Stored | None
    numbers: dict[str, Stored]  # of the categories and groups, as Polars numbered them


class StoredEvents(Struct, frozen=True):
    """An `EventStream`."""

    stored: list[_Part]
    codes: dict[str, Coded]  # for the categories and groups, the code of each of Polars' numbers

    def parts(self, detectors: Collection[str]) -> Iterator[Events]:
        for part in self.stored:
            names = {
                role: Coded(own.names, own.codes.take(part.numbers[role].read()))
                for role, own in self.codes.items()
            }
            yield Events(
                part.attack.read(),
                {name: part.scores[name].read() for name in detectors},
                SampleWeights(*(each.read() for each in part.weights)) if part.weights else None,
                names.get("category"),
                names.get("group"),
                part.time.read() if part.time else None,
            )


@dataclass
class Collector:
    """Takes batches one by one. Its figures are the same whichever of them it counts."""

    meaning: AttackLabels
    detectors: Mapping[str, str]
    as_counts: bool
    part_rows: int
    summaries: list[pl.DataFrame] = field(default_factory=list)  # of the numbers in each batch
    _counts: list[pl.DataFrame] = field(default_factory=list)
    _parts: list[_Part] = field(default_factory=list)
    _names: dict[str, pl.Series] = field(default_factory=dict)  # each column's distinct ones
    _spool: Spool = field(default_factory=Spool)

    def add(self, batch: pl.DataFrame) -> None:
        tried = batch.head(_TRIED).select(keys_of(batch))
        summary = None
        if tried.n_unique() > _MOSTLY * tried.height:
            self._store(with_sums(batch, pl, self.as_counts))
        else:
            self._counts.append(counts := self._counted(self._tallied(batch)))
            summary = None if "weight" in batch.columns else summary_of_counts(counts)
        if summary is None:
            summary = summary_query(batch.lazy(), pl).collect()
        self.summaries.append(summary)
        if sum(map(len, self._counts)) > self.part_rows:
            self._counts = [self._counted(pl.concat(self._counts))]
            if self._counts[0].height > self.part_rows / 2:
                self._store(self._counts.pop())

    def events(self) -> Events | EventStream:
        if self._counts:
            counts = self._counted(pl.concat(self._counts))
            if not self._parts:
                return to_events(counts, self.meaning, self.detectors)
            self._store(counts)
        if not self._parts:  # no row has any weight
            return Events(np.zeros(0, bool), dict.fromkeys(self.detectors, np.zeros(0)))
        codes = {}
        for column, names in self._names.items():
            found, numbers = coded(names), _numbers(names)
            by_number = np.zeros(numbers.max() + 1, np.int64)
            by_number[numbers] = found.codes
            codes["group" if column == "group" else "category"] = Coded(found.names, by_number)
        return StoredEvents(self._parts, codes)

    def _tallied(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Return fewer rows for one detector's heavily tied scores, faster than grouping does."""
        if batch.width > 2 or batch.height < WORTH_A_TALLY or self.meaning.names_attacks:
            return batch
        (column,), attack = self.detectors.values(), self.meaning.of(batch["label"])
        if (found := tally(attack, batch[column].to_numpy())) is None:
            return batch
        kinds, scores, weights = found
        labels = batch["label"].gather(np.where(kinds, attack.argmax(), attack.argmin()))
        return pl.DataFrame(
            {"label": labels, column: scores} | dict.fromkeys(SUMS, weights.weight_sum)
        )

    def _counted(self, rows: pl.DataFrame) -> pl.DataFrame:
        query: pl.LazyFrame = counting_query(rows.lazy(), pl, self.as_counts)
        return query.collect(engine="streaming")

    def _store(self, rows: pl.DataFrame) -> None:
        events = to_events(rows, self.meaning, self.detectors, self._numbered)
        if not len(events.attack):
            return
        put, weights = self._spool.put, events.weights
        names = {"category": events.category, "group": events.group}
        self._parts.append(
            _Part(
                put(events.attack),
                {name: put(scores) for name, scores in events.scores.items()},
                [put(weights.weight_sum), put(weights.squared_weight_sum)] if weights else [],
                None if events.time is None else put(events.time),
                {role: put(own.codes) for role, own in names.items() if own},
            )
        )

    def _numbered(self, cells: pl.Series) -> Coded:
        """Return numbers for names, whose codes are not known until all of them have been seen.

        Polars keeps a name's number for as long as a series holds it.
        """
        if cells.dtype != pl.Categorical:
            cells = cells.cast(pl.String).cast(pl.Categorical)
        seen = self._names.get(cells.name, cells.clear())
        self._names[cells.name] = pl.concat([seen, cells.unique()]).unique()
        return Coded([], _numbers(cells))


def _numbers(names: pl.Series) -> Ints:
    return (names.to_physical() + 1).fill_null(0).to_numpy()
