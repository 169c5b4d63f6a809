from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectrank.errors import InputError
from detectrank.readers.times import Clock


def read(cells, clock=None, file="log", **options):
    clock = clock or Clock.of(**{"zone": None, "year": None, "dates": None} | options)

    def error_at(row, cause, remedy):
        return InputError(cause, remedy, file=file, place=f"row {row}")

    instants = clock.instants(pl.Series(cells), file, error_at)
    return [datetime(1970, 1, 1) + timedelta(microseconds=each) for each in instants.tolist()]


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14T13:30:05Z",
        "2025-03-14T14:30:05.000000+0100",
        "2025-03-14 08:00:05-05:30",
        " 2025-03-14 13:30:05 UTC ",
        "2025-03-14 14:30:05+01",
        "2025/03/14 14:30:05",
        "14.03.2025 14:30:05",
        "3/14/2025 2:30:05 PM",
        "03/14/25-14:30:05,000",
        "14/Mar/2025:15:30:05 +0200",
        "Mar 14, 2025 @ 14:30:05.000",
        "Fri, 14 Mar 2025 13:30:05 GMT",
        "Mar 14 14:30:05",
        "03/14-14:30:05.000000",
        "1741959005",
        "1741959005000",
        1741959005.0,
        1741959005 * 10**6,
        1741959005 * 10**9,
        datetime(2025, 3, 14, 14, 30, 5),
        datetime(2025, 3, 14, 9, 30, 5, tzinfo=ZoneInfo("America/New_York")),
    ],
)
def test_each_way_to_write_a_time_gives_one_instant(cell):
    assert read([cell], zone="Europe/Berlin", year=2025) == [datetime(2025, 3, 14, 13, 30, 5)]


@given(st.lists(st.datetimes(datetime(1980, 1, 1), datetime(2100, 1, 1)), min_size=1), st.data())
def test_times_in_any_mix_of_offsets_are_those_of_the_standard_library(times, data):
    zones = st.sampled_from([UTC, ZoneInfo("Asia/Kolkata"), ZoneInfo("America/St_Johns")])
    cells = [each.replace(tzinfo=UTC).astimezone(data.draw(zones)).isoformat() for each in times]
    assert read(cells) == times
    assert read([f"{each.replace(tzinfo=UTC).timestamp():.6f}" for each in times]) == times


def test_a_date_alone_is_its_midnight():
    assert read(["2025-03-14"]) == read([date(2025, 3, 14)]) == [datetime(2025, 3, 14)]


def test_one_clear_date_orders_the_others():
    assert read(["03/04/2025 10:00", "13/04/2025 10:00"])[0] == datetime(2025, 4, 3, 10)
    assert read(["03/04/2025 10:00"], dates="month-first") == [datetime(2025, 3, 4, 10)]


def test_a_log_without_years_may_run_over_new_year():
    found = read(["01/01-00:00:01", "12/31-23:59:59"], year=2024)
    assert found == [datetime(2025, 1, 1, 0, 0, 1), datetime(2024, 12, 31, 23, 59, 59)]


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        (["03/04/2025 10:00"], {}, "--dates day-first"),
        (["13/04/2025 10:00", "04/13/2025 10:00"], {}, "other dates have the month first"),
        (["Mar 14 14:30:05"], {}, "has no year"),
        (["2025-03-14T10:00:00Z", "2025-03-14T10:00:00"], {}, "row 1: .* has no time zone"),
        (["2025-10-26 02:30:00"], {"zone": "Europe/Berlin"}, "came twice or never"),
        (["2025-03-14 10:00:00 CST"], {}, "abbreviation"),
        (["2025-02-30 10:00:00"], {}, "not a time in the calendar"),
        (["2025-03-14 25:00:00"], {}, "not a time"),
        (["2025-03-14", "soon"], {}, "row 1: 'soon' is not a time"),
        (["2025-03-14", None], {}, "row 1: the time is missing"),
        (["45728.4375"], {}, "a spreadsheet's days"),
        (["1741959005", "1741959005000"], {}, "the others' unit"),
        (["2025-03-14"], {"zone": "Mars/Olympus"}, "no time zone"),
    ],
)
def test_what_is_open_or_wrong_is_asked(cells, options, words):
    with pytest.raises(InputError, match=words):
        read(cells, **options)


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_without_zones_is_asked_about_beside_one_with(order):
    clock = Clock()
    first, second = [(["2025-03-14 10:00:00"], "local"), (["1741959005"], "zoned")][::order]
    read(first[0], clock, first[1])
    with pytest.raises(InputError, match=r"^local, row 0: .* no time zone, but 'zoned'"):
        read(second[0], clock, second[1])


def test_a_file_may_have_its_own_zone():
    zones = ["UTC", "fast.log=-03:00"]
    assert read(["2025-03-14 10:00"], file="a/fast.log", zone=zones) == [datetime(2025, 3, 14, 13)]
    assert read(["2025-03-14 10:00"], file="flows.csv", zone=zones) == [datetime(2025, 3, 14, 10)]
