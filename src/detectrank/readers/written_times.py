"""The ways in which logs, spreadsheets and people write a time."""

import re

import polars as pl

from detectrank.model.times import MINUTE, SECOND

OFFSET = r"([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBERS = {name: str(number) for number, name in enumerate(_MONTHS, 1)}
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*\\.?"
_UNIFORM = re.compile(r"\d{4}([-/])\d\d\1\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?")
_DATE_AND_TIME = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?(?<date>.+?)"
    r"(?:(?:t|-|:|,? +(?:@ +)?)(?<hour>\d{1,2}):(?<minute>[0-5]\d)"
    r"(?::(?<second>[0-5]\d|60)(?:[.,](?<fraction>\d+))?)? *(?<half>[ap]m)?"
    r" *(?<zone>[a-z]{1,5})? *(?<offset>[+-]\d{1,2}(?::?\d\d)?)?)?$"
)
# Each form of a date, with the groups of its year, its first and its second number, and whether
# the first is known to be the month.
_DATES = (
    (r"^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$", (1, 2, 3), True),
    (r"^(\d{1,2})[-/.](\d{1,2})(?:[-/.](\d{4}|\d\d))?$", (3, 1, 2), False),
    (rf"^{_MONTH} +(\d{{1,2}})(?:,? +(\d{{4}}))?$", (3, 1, 2), True),
    (rf"^(\d{{1,2}})\.?[-/ ]{_MONTH}(?:[-/ ](\d{{4}}|\d\d))?$", (3, 2, 1), True),
)
_LAST_CENTURY = 69  # two-digit years from here on are of the 1900s, as in POSIX


def read_uniform(cells: pl.Series) -> pl.Series | None:
    """Return datetimes quickly if every cell is laid out like the first, with the year first."""
    if not (first := _UNIFORM.fullmatch(cells[0] or "")):
        return None
    dash, gap, fraction, zone = first.groups("")
    seconds = f"%Y{dash}%m{dash}%d{gap}%H:%M:%S"
    # Polars is six times as quick where every part has a fixed width.
    digits = {0: "", 4: ".%3f", 7: ".%6f", 10: ".%9f"}.get(len(fraction), "%.f")
    for layout in (seconds + digits + zone, f"{seconds}%.f{zone if zone in 'Z' else '%z'}"):
        times = cells.str.to_datetime(layout, time_unit="us", strict=False, cache=False)
        if times.has_nulls():
            continue
        if not zone or "%z" in layout:
            return times
        offset = int(offset_minutes(pl.Series([zone])).fill_null(0)[0]) * MINUTE
        return (times.dt.epoch("us") - offset).cast(pl.Datetime("us", "UTC"))
    return None


def parts_of(cells: pl.Series) -> pl.DataFrame:
    """Return what each cell tells, with nulls for what it does not.

    `first` and `second` are the month and the day where `is_ordered`, and otherwise in the order of
    writing; they are null for what is no time. `of_day` and `offset` are in microseconds.
    """
    cells = cells.alias("cell")
    distinct = cells.unique().to_frame()
    found = distinct["cell"].str.to_lowercase().str.extract_groups(_DATE_AND_TIME).struct.unnest()
    hour, minute, second = (
        pl.col(name).cast(pl.Int64, strict=False).fill_null(0)
        for name in ("hour", "minute", "second")
    )
    half, is_utc = pl.col("half"), pl.col("zone").is_in(["z", "utc", "gmt"])
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    fraction = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False)
    of_day = (hour * 60 + minute) * MINUTE + second * SECOND + fraction.fill_null(0)
    offset = pl.coalesce(offset_minutes(found["offset"]) * MINUTE, pl.when(is_utc).then(0))
    times = found.select(
        "date",
        cell=distinct["cell"],
        of_day=pl.when(of_day <= 24 * 60 * MINUTE).then(of_day),
        offset=offset.cast(pl.Int64),
        unclear_zone=(pl.col("zone").is_not_null() | pl.col("offset").is_not_null())
        & offset.is_null(),
    )
    parts = times.join(_dates(found["date"].unique()), on="date", how="left")
    return cells.to_frame().join(parts, on="cell", how="left", maintain_order="left")


def offset_minutes(offsets: pl.Series) -> pl.Series:
    """Return the minutes east of UTC in texts such as +01:00, -0530 and +2."""
    sign, hours, minutes = offsets.str.extract_groups(f"^{OFFSET}$").struct.unnest()
    size = hours.cast(pl.Int64) * 60 + minutes.cast(pl.Int64).fill_null(0)
    return size * (1 - 2 * (sign == "-").cast(pl.Int64))


def _dates(dates: pl.Series) -> pl.DataFrame:
    date = pl.col("date")
    year, first, second = (
        pl.coalesce(date.str.extract(form, groups[part]) for form, groups, _ in _DATES)
        .replace(_NUMBERS)
        .cast(pl.Int64, strict=False)
        for part in range(3)
    )
    century = pl.when(year >= 100).then(0).when(year >= _LAST_CENTURY).then(1900).otherwise(2000)
    return dates.to_frame().with_columns(
        year=year + century,
        first=first,
        second=second,
        is_ordered=pl.any_horizontal(date.str.contains(form) for form, _, fixed in _DATES if fixed),
    )
