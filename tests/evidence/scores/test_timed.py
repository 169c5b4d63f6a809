"""Labelled tables with a time column."""

import numpy as np
import polars as pl
import pytest

import detectrank
from tests.incidents import START

ROWS = 13_000
RUNS = np.arange(ROWS) % 1000 >= 900


def table(attack, time=None, seed=0):
    random = np.random.default_rng(seed)
    time = START + 60 * np.arange(ROWS) if time is None else time
    scores = {name: random.normal(size=ROWS) + 2 * attack for name in "ab"}
    return pl.DataFrame({"timestamp": time, "label": attack.astype(int), **scores})


def compare(*tables, **options):
    return detectrank.compare(*tables, intervals=False, **options)


def test_attacks_that_run_on_are_one_incident_in_any_row_order():
    result = compare(table(RUNS))
    assert result.tools[0].incidents.total == 13
    assert "1,300 attack rows run on, so they count as 13 incidents" in result.notes[0]
    assert compare(table(RUNS).sample(fraction=1, shuffle=True, seed=0)).tools == result.tools


def test_benign_rows_within_an_attack_neither_split_it_nor_catch_it():
    attack = RUNS & (np.random.default_rng(1).random(ROWS) < 0.4)
    rows = table(attack).with_columns(a=pl.Series(RUNS & ~attack).cast(pl.Float64))
    figures = compare(rows, score="a").tools[0].incidents
    assert (figures.total, figures.caught) == (13, 0)


@pytest.mark.parametrize("share", [0.002, 0.1, 0.5, 0.95])
@pytest.mark.parametrize("rows_per_moment", [1, 1000])
def test_independent_events_stay_rows(share, rows_per_moment):
    attack = np.random.default_rng(2).random(ROWS) < share
    rows = table(attack, START + 86_400 * (np.arange(ROWS) // rows_per_moment))
    timed, untimed = compare(rows), compare(rows.drop("timestamp"))
    assert [(t.counts, t.metrics) for t in timed.tools] == [
        (t.counts, t.metrics) for t in untimed.tools
    ]
    assert sum(each.counts.tp for each in timed.tools[0].periods) == timed.tools[0].counts.tp


def test_rows_can_be_declared_independent():
    counts = compare(table(RUNS), independent_rows=True).tools[0].counts
    assert counts.tp + counts.fn == 1300


@pytest.mark.parametrize(
    ("numbers", "incidents"),
    [
        (lambda _: np.arange(ROWS) / 10, 13),
        (lambda random: random.exponential(size=ROWS).cumsum(), 13),
        (lambda random: random.random(ROWS) + RUNS, None),
        (lambda random: random.lognormal(1.5 * RUNS, 1), None),
        (lambda random: random.lognormal(5 + RUNS, 0.6).round(), None),
        (lambda random: random.lognormal(0, np.where(RUNS, 0.15, 1)), None),
    ],
)
def test_a_column_called_time_is_a_clock_or_a_latency_in_any_row_order(numbers, incidents):
    rows = table(RUNS, numbers(np.random.default_rng(3))).rename({"timestamp": "time"})
    for each in (rows.sort("time"), rows.sample(fraction=1, shuffle=True, seed=0)):
        timeline = compare(each).timeline
        assert (timeline and len(timeline.incidents)) == incidents


def test_a_file_for_each_detector_is_judged_on_the_same_incidents():
    rows = table(RUNS)
    apart = compare(rows.drop("b"), rows.drop("a"))
    assert [t.incidents for t in apart.tools] == [t.incidents for t in compare(rows).tools]


def test_weighted_runs_are_resampled_in_blocks():
    rows = table(RUNS).with_columns(weight=2.5, a=pl.col("a") + pl.int_range(ROWS) // 1000 % 2 * 3)

    def width(**options):
        low, high = detectrank.compare(rows, threshold=3, **options).tool("a").intervals["recall"]
        return high - low

    assert width() > 5 * width(independent_rows=True)
