"""Alarms that only keep the incidents' hours, days or streams detect nothing."""

import numpy as np
import polars as pl
import pytest

import detectrank
from tests import incidents as simulated
from tests.incidents import DAY, DAYS, START

ALWAYS = START + np.arange(0, DAYS * DAY, 300)


def beats_guessing(result):
    return {each.tool: each.above_chance for each in result.rankings[0].order}


@pytest.mark.parametrize("habit", simulated.HABITS)
def test_a_log_gets_no_credit_for_the_times_that_incidents_favour(habit):
    random = np.random.default_rng(0)
    truth = simulated.at_set_times(random, 40, habit)
    real = (
        simulated.keeping(simulated.noise(random, 12), habit),
        simulated.catches(random, truth, 0.6),
    )
    logs = {
        "always": simulated.keeping(ALWAYS, habit),
        "often": simulated.keeping(simulated.noise(random, 100), habit),
        "real": np.concatenate([*real, ALWAYS[[0, -1]]]),
    }
    result = detectrank.compare(simulated.log(logs), truth=truth, intervals=False)
    assert beats_guessing(result) == {"always": False, "often": False, "real": True}
    assert result.tool("often").metrics["informedness"] > 0.3
    assert "same hours" in result.tool("often").problems[0]
    assert not result.tool("real").problems


def test_nor_does_a_score():
    random = np.random.default_rng(1)
    truth = simulated.at_set_times(random, 40, "office hours")
    scores = simulated.scored(random, truth, {"clock": 0, "real": 3})
    is_open = simulated.HABITS["office hours"](ALWAYS - START)
    scores = scores.with_columns(pl.col("clock", "real") + pl.Series(4 * is_open))
    assert beats_guessing(detectrank.compare(scores, truth=truth)) == {"clock": False, "real": True}


def test_nor_for_the_streams_that_they_favour():
    random = np.random.default_rng(2)
    truth = simulated.incidents(random, 40).with_columns(stream=pl.lit("server"))
    alerts = {"server": simulated.noise(random, 50)} | {f"pc{n}": ALWAYS[:1] for n in range(9)}
    result = detectrank.compare(simulated.log(alerts).rename({"tool": "stream"}), truth=truth)
    assert result.tools[0].metrics["informedness"] > 0.4
    assert list(beats_guessing(result).values()) == [False]


def test_incidents_at_the_same_minute_each_day_can_still_be_detected():
    random, start = np.random.default_rng(3), START + 36_000 + DAY * np.arange(DAYS)
    truth = pl.DataFrame({"start": start, "end": start + 2700})
    logs = {
        "clock": simulated.keeping(ALWAYS, "office hours"),
        "real": np.append(simulated.noise(random, 3), simulated.catches(random, truth, 0.6)),
    }
    result = detectrank.compare(simulated.log(logs), truth=truth, intervals=False)
    assert beats_guessing(result) == {"clock": False, "real": True}


def test_a_detector_wins_over_one_that_catches_more_by_keeping_the_hours():
    random = np.random.default_rng(0)
    truth = simulated.at_set_times(random, 30, "office hours")
    logs = {
        "office": simulated.keeping(simulated.noise(random, 200), "office hours"),
        "real": np.append(simulated.noise(random, 5), simulated.catches(random, truth, 0.5)),
    }
    result = detectrank.compare(simulated.log(logs), truth=truth)
    assert (
        result.tool("office").metrics["informedness"] > result.tool("real").metrics["informedness"]
    )
    assert all(r.order[0].tool == "real" and r.order[0].p_best > 0.9 for r in result.rankings)
