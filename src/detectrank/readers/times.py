"""Columns of times to instants. What a time leaves open is asked, and never guessed."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.errors import InputError, quoted
from detectrank.model.arrays import Bools, Ints
from detectrank.model.times import MINUTE, SECOND
from detectrank.readers.tables.cells import nameless, tidy, to_numbers
from detectrank.readers.tables.table import InputTable
from detectrank.readers.written_times import OFFSET, offset_minutes, parts_of, read_uniform

DateOrder = Literal["day-first", "month-first"]
ErrorAt = Callable[[int, str, str], InputError]  # from a row, counted from 0, a cause and a remedy

_FIRST_YEAR, _LAST_YEAR = 1900, 2200
_MOST_SECONDS = 7.3e9  # from 1970 to the last year
_SPREADSHEET_DAYS = 36526, 54789  # the years 2000 to 2049
_LONGEST_SEASON = 6  # months without an alert, past which a log with no year runs over New Year
_TO_THE_MINUTE = r"(?i)^[^:]*\d:\d\d\s*([ap]m)?\s*([a-z]*|[a-z]*\s*[+-]\d\d?(:?\d\d)?)\s*$"
_MANY_TIMES, _MOSTLY = 20, 0.75  # on whole minutes, which shows that the seconds were dropped
_ISO = "Write it as 2025-03-12T09:30:00Z, or as seconds since 1970"


@dataclass
class Clock:
    """Reads all the times of one command, so that those of different files can be compared.

    Where no time has a zone and none is given, all are taken to be on one clock, as if it were UTC.
    """

    zones: Mapping[str, str] = field(default_factory=dict)  # by file; "" for all the others
    year: int | None = None
    dates: DateOrder | None = None
    _has_zone: str | None = None  # the first file with a time that has a zone
    _lacks_zone: InputError | None = None  # the question on the first time that has none

    @classmethod
    def of(
        cls, zone: str | Sequence[str] | None, year: int | None, dates: DateOrder | None
    ) -> "Clock":
        """Return the clock for these options. A zone is ``NAME`` or ``FILE=NAME``."""
        zones: dict[str, str] = {}
        for each in [zone] if isinstance(zone, str) else zone or ():
            file, _, name = each.rpartition("=")
            if zones.setdefault(file, _checked(name)) != _checked(name):
                raise InputError("--zone is given twice", "Give it once, or as FILE=NAME for each")
        if year is not None and not _FIRST_YEAR <= year <= _LAST_YEAR:
            raise InputError(f"--year is {year}", "Give it in full, such as 2025")
        return cls(zones, year, dates)

    @property
    def is_utc(self) -> bool:
        """Whether the instants so far are known to be in UTC."""
        return self._lacks_zone is None

    def column(self, table: InputTable, column: str) -> Ints:
        """Return the instants in a table's column, which has no empty cell."""

        def error_at(row: int, cause: str, remedy: str) -> InputError:
            return table.error(cause, remedy, row, column)

        return self.instants(table.frame[column], table.source.label, error_at)

    def instants(
        self, cells: pl.Series, file: str, error_at: ErrorAt, dates: DateOrder | None = None
    ) -> Ints:
        """Return microseconds since 1970 for times as text, numbers or datetimes.

        `dates` is the order of day and month where the file's format fixes it.
        """
        if cells.is_empty():
            return np.zeros(0, np.int64)
        column = _Column(nameless(cells), error_at)
        shown, offset = self._as_shown(column, dates or self.dates)
        local = offset.is_null()
        if not local.all():
            self._has_zone = self._has_zone or file
        if local.any():
            offset = offset.fill_null(self._offsets(column, shown, local, file))
        if self._has_zone and (asked := self._lacks_zone):
            cause = f"{asked.cause}, but {quoted(Path(self._has_zone).name)} has times with one"
            raise InputError(cause, asked.remedy, file=asked.file, place=asked.place)
        return (shown.dt.epoch("us") - offset).to_numpy()

    def _as_shown(self, column: "_Column", dates: DateOrder | None) -> tuple[pl.Series, pl.Series]:
        """Return what the clock showed, and its offset in microseconds where that is told."""
        cells = column.cells
        if cells.dtype == pl.Date:
            cells = cells.cast(pl.Datetime("us"))
        elif not isinstance(cells.dtype, pl.Datetime) and not cells.dtype.is_numeric():
            cells = cells.cast(pl.String)
        if not isinstance(cells.dtype, pl.Datetime):
            if to_numbers(cells.head(1), ".")[0] is not None:
                cells = _since_1970(column)
            elif (uniform := read_uniform(cells)) is not None:
                cells = uniform
            else:
                return self._from_parts(column, dates)
        column.refuse(cells.is_null(), "is not a time", _ISO)
        offset = 0 if getattr(cells.dtype, "time_zone", None) else None
        offsets = pl.repeat(offset, len(cells), dtype=pl.Int64, eager=True)
        return cells.dt.epoch("us").cast(pl.Datetime("us")), offsets

    def _from_parts(
        self, column: "_Column", dates: DateOrder | None
    ) -> tuple[pl.Series, pl.Series]:
        parts = parts_of(tidy(column.cells))
        column.refuse(parts["first"].is_null(), "is not a time", _ISO)
        remedy = "Remove it and give --zone, or write an offset such as +01:00"
        column.refuse(
            parts["unclear_zone"], "has a zone's abbreviation, which is not unique", remedy
        )
        swap = ~parts["is_ordered"] & (_order(column, parts, dates) == "day-first")
        month, day = (
            parts[this].zip_with(swap, parts[other])
            for this, other in (("second", "first"), ("first", "second"))
        )
        year = parts["year"]
        if year.has_nulls():
            if self.year is None:
                remedy = "Give the year in which the log starts, such as --year 2025"
                raise column.error(year.is_null(), "has no year", remedy)
            year = year.fill_null(self.year + _after_new_year(month).cast(year.dtype))
        number = (year.cast(pl.Int64) * 100 + month) * 100 + day
        days = number.unique()
        midnight = number.replace_strict(
            days, days.cast(pl.String).str.to_date("%Y%m%d", strict=False)
        )
        shown = (midnight.dt.epoch("us") + parts["of_day"]).cast(pl.Datetime("us"))
        column.refuse(
            shown.is_null(), "is not a time in the calendar", "Correct it, or see --dates"
        )
        return shown, parts["offset"]

    def _offsets(
        self, column: "_Column", shown: pl.Series, local: pl.Series, file: str
    ) -> pl.Series | int:
        """Return the offset of each time in the zone that the user gave."""
        named = (zone for name, zone in self.zones.items() if name and Path(file).match(name))
        if (zone := next(named, self.zones.get(""))) is None:
            remedy = "Say where its clock stood, such as --zone Europe/Berlin or --zone UTC"
            self._lacks_zone = self._lacks_zone or column.error(local, "has no time zone", remedy)
            return 0
        if re.fullmatch(OFFSET, zone):
            return int(offset_minutes(pl.Series([zone]))[0]) * MINUTE
        placed = shown.dt.replace_time_zone(zone, ambiguous="null", non_existent="null")
        cause = f"came twice or never in {zone}, as the clocks were changed"
        remedy = "Give the offset that held, such as --zone=+01:00, or use times that have theirs"
        column.refuse(placed.is_null() & local, cause, remedy)
        return shown.dt.epoch("us") - placed.dt.epoch("us")


def lack_seconds(cells: pl.Series, instants: Ints) -> Bools:
    """Tell the times that have no seconds, or whose seconds an export has set to 0."""
    is_whole: Bools = instants % MINUTE == 0
    if np.count_nonzero(is_whole) >= max(_MANY_TIMES, _MOSTLY * len(is_whole)):
        return is_whole
    if cells.dtype not in (pl.String, pl.Categorical):
        return np.zeros(len(is_whole), bool)
    written = nameless(cells).filter(is_whole).cast(pl.String)
    is_whole[is_whole] = written.str.contains(_TO_THE_MINUTE).to_numpy()
    return is_whole


def are_dates(cells: pl.Series) -> bool:
    """Tell whether a column has days, and no time of day."""
    if cells.dtype != pl.String or to_numbers(cells.head(1), ".")[0] is not None:
        return cells.dtype == pl.Date
    return not nameless(cells).str.contains(":").any()


class _Column(Struct, frozen=True):
    cells: pl.Series
    error_at: ErrorAt

    def error(self, bad: pl.Series, cause: str, remedy: str) -> InputError:
        row = int(bad.arg_true()[0])
        if (cell := tidy(self.cells.slice(row, 1))[0]) is None:
            return self.error_at(row, "the time is missing", "Fill it in or remove the row")
        return self.error_at(row, f"{quoted(cell)} {cause}", remedy)

    def refuse(self, bad: pl.Series, cause: str, remedy: str) -> None:
        if bad.any():
            raise self.error(bad, cause, remedy)


def _checked(zone: str) -> str:
    """Return a zone as Polars spells it, or an offset."""
    if re.fullmatch(OFFSET, zone := zone.strip()):
        return zone
    try:
        return ZoneInfo("UTC" if zone.upper() in {"UTC", "GMT", "Z"} else zone).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        remedy = "Give a name such as Europe/Berlin or UTC, or an offset such as +01:00"
        raise InputError(f"there is no time zone {quoted(zone)}", remedy) from None


def _since_1970(column: _Column) -> pl.Series:
    """Read seconds, or thousandths, millionths or billionths of them, as their size tells."""
    numbers = to_numbers(column.cells, ".")
    size = numbers.abs()
    column.refuse(~size.is_finite().fill_null(False), "is not a time as the others are", _ISO)
    least, most = np.min(size.to_numpy()), np.max(size.to_numpy())
    if least >= _SPREADSHEET_DAYS[0] and most < _SPREADSHEET_DAYS[1] and (numbers % 1).max():
        raise column.error(size == most, "may be a spreadsheet's days, or seconds", _ISO)
    per_second = next((n for n in (1, 10**3, 10**6) if most < _MOST_SECONDS * n), 10**9)
    if per_second > 1 and not _MOST_SECONDS / 100 < least / per_second < _MOST_SECONDS:
        raise column.error(size == most, "is not a time since 1970 in the others' unit", _ISO)
    whole = numbers.floor()  # apart, so that no microsecond is lost to rounding
    scale = SECOND / per_second
    micros = (whole * scale).round().cast(pl.Int64) + ((numbers - whole) * scale).round().cast(
        pl.Int64
    )
    return micros.cast(pl.Datetime("us", "UTC"))


def _order(column: _Column, parts: pl.DataFrame, given: DateOrder | None) -> DateOrder:
    """Return which comes first: what the dates prove, or else what the user says."""
    open_ = ~parts["is_ordered"]
    day_first, month_first = (open_ & (parts[each] > 12) for each in ("first", "second"))
    if day_first.any() and month_first.any():
        raise column.error(
            day_first, "has the day first, but other dates have the month first", _ISO
        )
    if day_first.any() or month_first.any():
        return "day-first" if day_first.any() else "month-first"
    if given is None:
        remedy = "Give --dates day-first or --dates month-first"
        unclear = open_ & (parts["first"] != parts["second"])
        column.refuse(unclear, "may have the day or the month first", remedy)
    return given or "month-first"


def _after_new_year(month: pl.Series) -> pl.Series:
    """Tell the January of a log that began in December, and the months that follow it."""
    months = month.unique().sort().to_numpy()
    gaps = np.diff(months)
    runs_over = {1, 12} <= set(months.tolist()) and gaps.max() > _LONGEST_SEASON
    return month <= (months[gaps.argmax()] if runs_over else 0)
