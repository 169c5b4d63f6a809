"""Quick versions of the calibration, and the formulas that it rests on."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import detectrank
from detectrank.methods.incidents.figures import count_interval, median_interval
from tests import incidents as simulated

TRIALS = 30
MOST = stats.binom.ppf(0.9, TRIALS, 0.05)  # that a rate of 5% explains
UNEVEN = {"spread": 2, "is_bursty": True}


def test_random_alarms_seldom_beat_guessing():
    contests = (simulated.contest(seed, recall=0, **UNEVEN) for seed in range(TRIALS))
    assert sum(map(simulated.beats_guessing, contests)) <= MOST


def test_equal_detectors_are_seldom_called_clear():
    contests = (simulated.contest(seed, recall=0.6, **UNEVEN) for seed in range(TRIALS))
    assert sum(map(simulated.is_clear, contests)) <= MOST


def test_a_real_detector_beats_guessing():
    assert simulated.beats_guessing(simulated.contest(0, recall=0.6, **UNEVEN))


def test_random_alarms_are_uninformed_where_streams_differ_in_their_incidents():
    random = np.random.default_rng(0)
    start = simulated.START + np.arange(200) * 12_960
    lengths = {"short": 10, "long": 6000}
    truth = pl.concat(
        pl.DataFrame({"start": start, "end": start + length}).with_columns(stream=pl.lit(name))
        for name, length in lengths.items()
    )
    alerts = simulated.log({name: simulated.noise(random, 20) for name in lengths})
    result = detectrank.compare(alerts.rename({"tool": "stream"}), truth=truth, intervals=False)
    assert result.tools[0].metrics["recall"] > 0.3
    assert abs(result.tools[0].metrics["informedness"]) < 0.06


@pytest.mark.parametrize("size", [6, 17, 61, 200])
def test_the_medians_interval_is_the_sign_tests(size):
    values = np.sort(np.random.default_rng(size).random(size))
    assert median_interval(values) == tuple(stats.quantile_test(values).confidence_interval())


def test_an_even_counts_interval_is_garwoods():
    assert count_interval(10, 1, 40) == pytest.approx((4.795, 18.39), abs=0.001)
