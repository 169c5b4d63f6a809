"""Scores and labels in separate tables, joined on ``id``.

Each table's rows are put in the order of their ids' hashes, so tables with the same ids line up.
Large tables are first split by those hashes into buckets, which wait in a spool.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from math import ceil
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank import progress
from detectrank.errors import quoted
from detectrank.readers.scores.batches import (
    batch_rows,
    batches_of,
    converted,
    is_large,
    row_count,
    with_positions,
)
from detectrank.readers.scores.columns import score_column
from detectrank.readers.scores.events import AttackLabels
from detectrank.readers.scores.headings import ID
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.cells import tidy
from detectrank.readers.tables.table import InputTable
from detectrank.spool import Spool, Stored

_HASH = pl.col("id").hash()
_WITHIN_INT64 = pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32


class _Row(NamedTuple):
    position: int
    id: str | int | None


class _ById(Struct, frozen=True):
    id_type: type[pl.DataType]
    buckets: list[Callable[[], pl.DataFrame]]
    empty: list[_Row]  # the first row without an id in each bucket that has one
    repeated: list[_Row]


# A labelled table is read once, both to tell which tables it goes with and to join it to them.
_READ: WeakKeyDictionary[InputTable, _ById] = WeakKeyDictionary()


def joined(labelled: ColumnRoles, others: Sequence[ColumnRoles]) -> Iterator[pl.DataFrame]:
    """Yield the labelled rows, each with its position and the others' scores.

    Every id must be once in every table.
    """
    tables = [labelled, *others]
    ours, *theirs = found = _by_id(tables)
    for roles, own in zip(tables, found, strict=True):
        _refuse(roles.table, own.empty, "is empty", "Give every row an id")
        _refuse(roles.table, own.repeated, "is a repeated id", "Keep one row")
        _READ.pop(roles.table, None)
    for number in progress.track(range(len(ours.buckets)), "Joining on ids"):
        rows, first = ours.buckets[number](), len(labelled.detectors)
        for roles, own in zip(others, theirs, strict=True):
            bucket = own.buckets[number]()
            if not bucket["id"].equals(rows["id"]):
                _check_within(roles.table, own, labelled.table, ours, "label")
                _check_within(labelled.table, ours, roles.table, own, "score")
            places = range(len(roles.detectors))
            rows = rows.with_columns(
                bucket[score_column(at)].alias(score_column(first + at)) for at in places
            )
            first += len(roles.detectors)
        yield rows.drop("id")


def event_digests(labelled: Sequence[ColumnRoles]) -> list[bytes | None]:
    """Return a digest of each table's ids with their truth, weight and group.

    Tables with the same digest are about the same events. It is None if ids do not tell events.
    """
    having = [roles for roles in labelled if roles.table.find(*ID)]
    if having[1:] and is_large(*having):  # spare the reading of those whose size tells them apart
        sizes = Counter(row_count(roles.table) for roles in having)
        having = [roles for roles in having if sizes[row_count(roles.table)] > 1]
    found = zip(having, _by_id(having), strict=True) if having[1:] else ()
    digests = {roles.table: _digest(roles, own) for roles, own in found}
    return [digests.get(roles.table) for roles in labelled]


def repeats_ids(roles: ColumnRoles) -> bool:
    return bool(_by_id([roles])[0].repeated)


def _digest(roles: ColumnRoles, own: _ById) -> bytes | None:
    if own.empty or own.repeated:
        return None
    context = [role for role in ("weight", "group") if role in roles.context]
    digest, meaning = sha256(repr(context).encode()), AttackLabels(roles.attacks)
    for bucket in own.buckets:
        rows = bucket()
        is_unknown = pl.col("label").is_in(list(roles.unknown)) if roles.unknown else pl.lit(False)
        events = rows.select("id", *context, unknown=is_unknown, attack=meaning.of(rows["label"]))
        digest.update(events.hash_rows().to_numpy().data)
    return digest.digest()


def _by_id(tables: Sequence[ColumnRoles]) -> list[_ById]:
    """Return the tables' rows, all in the same number of buckets."""
    size, count = None, 1
    if is_large(*tables):
        size = batch_rows(*tables)
        count = ceil(max(row_count(roles.table) for roles in tables) / size)
    kinds = [roles.table.schema[roles.table.column(*ID)] for roles in tables]
    id_type = pl.Int64 if all(kind in _WITHIN_INT64 for kind in kinds) else pl.String
    for roles in tables:
        known = _READ.get(roles.table)
        if not known or (known.id_type, len(known.buckets)) != (id_type, count):
            _READ[roles.table] = _read(roles, id_type, size and batch_rows(roles), count)
    return [_READ[roles.table] for roles in tables]


def _read(roles: ColumnRoles, id_type: type[pl.DataType], size: int | None, count: int) -> _ById:
    query = converted(roles, timed=True, with_id=roles.table.column(*ID))
    numbered = with_positions(batches_of(roles.table, query, size))
    batches = (rows.with_columns(id=_tidy_ids(rows["id"], id_type)) for rows in numbered)
    found, spool = _ById(id_type, [], [], []), Spool()
    for unordered in batches if size is None else _split(batches, count):
        rows = unordered.with_columns(hash=_HASH).sort("hash")
        if rows["id"].has_nulls():
            found.empty.extend(_first(rows.filter(pl.col("id").is_null())))
        if (rows["hash"] == rows["hash"].shift()).any():  # ids repeat, or else two share a hash
            rows = rows.sort("hash", "id", "position")
            found.repeated.extend(_first(rows.filter(pl.col("id") == pl.col("id").shift())))
        rows = rows.drop("hash")
        found.buckets.append(rows.clone if size is None else partial(_load, _save(spool, rows)))
    return found


def _tidy_ids(cells: pl.Series, id_type: type[pl.DataType]) -> pl.Series:
    if cells.dtype.is_integer():
        return cells.cast(id_type)
    ids = tidy(cells)
    # A spreadsheet or a data frame may have made 7.0 of 7.
    return ids.str.replace(r"^(\d+)\.0$", "$1") if ids.str.ends_with(".0").any() else ids


def _split(batches: Iterable[pl.DataFrame], count: int) -> Iterator[pl.DataFrame]:
    """Yield the rows of each bucket."""
    spool, none = Spool(), pl.DataFrame()
    pieces: list[list[Stored]] = [[] for _ in range(count)]
    progress.tell("Sorting by id")
    for batch in batches:
        none, numbered = batch.clear(), batch.with_columns(bucket=_HASH % count)
        split = numbered.partition_by("bucket", include_key=False, as_dict=True)
        for (number,), rows in split.items():
            pieces[number].append(_save(spool, rows))
    return (pl.concat([none, *map(_load, own)], rechunk=True) for own in pieces)


def _save(spool: Spool, rows: pl.DataFrame) -> Stored:
    return spool.put(np.frombuffer(rows.write_ipc_stream(None).getbuffer(), np.uint8))


def _load(stored: Stored) -> pl.DataFrame:
    return pl.read_ipc_stream(stored.read().tobytes())


def _first(rows: pl.DataFrame) -> list[_Row]:
    return [_Row(*row) for row in rows.select(_Row._fields).bottom_k(1, by="position").rows()]


def _check_within(
    table: InputTable, ours: _ById, other: InputTable, theirs: _ById, what: str
) -> None:
    firsts, count = [], 0
    for own, known in zip(ours.buckets, theirs.buckets, strict=True):
        absent = own().join(known().select("id"), "id", how="anti")
        firsts += _first(absent)
        count += absent.height
    cause = f"has no {what} in {quoted(other.source.name)} ({count:,} ids do not join)"
    _refuse(table, firsts, cause, "Give both files the same ids")


def _refuse(table: InputTable, rows: list[_Row], cause: str, remedy: str) -> None:
    """Raise for the first of these rows, if there are any."""
    if not rows:
        return
    (position, name), column = min(rows), table.column(*ID)
    if table.engine_frame is None:
        row = replace(table, rows=table.rows.slice(position, 1))
        row.refuse(np.array([True]), column, cause, remedy)
    raise table.error(
        f"{'a cell' if name is None else quoted(str(name))} {cause}", remedy, column=column
    )
