"""Quick versions of the calibration, and the formulas that it rests on."""

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

import detectrank
from detectrank.methods.incidents.figures import count_interval, median_interval, recall_interval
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


@pytest.mark.parametrize(("incidents", "shift"), [(13, 0.5), (30, 1), (100, 1)])
def test_recalls_interval_holds_at_a_threshold_that_the_incidents_chose(incidents, shift):
    random, held = np.random.default_rng(0), []
    for _ in range(500):
        scores = np.sort(random.normal(shift, size=incidents))[::-1]
        fpr = 1 - np.sort(random.normal(size=1000)).searchsorted(scores) / 1000
        best = (np.arange(1, incidents + 1) / incidents - fpr).argmax()
        low, high = recall_interval(best + 1, incidents, incidents, was_chosen=True)
        held.append(low <= special.ndtr(shift - scores[best]) <= high)
    assert np.mean(held) >= 0.95


def test_only_a_chosen_threshold_gets_the_wider_interval():
    random = np.random.default_rng(0)
    truth = simulated.incidents(random)
    scores = simulated.scored(random, truth, {"a": 1})
    (chosen,) = detectrank.compare(scores, truth=truth).tools
    (given,) = detectrank.compare(scores, truth=truth, threshold=chosen.threshold).tools
    wilsons = stats.binomtest(given.incidents.caught, 30).proportion_ci(method="wilson")
    assert given.intervals["recall"] == pytest.approx(tuple(wilsons))
    assert chosen.intervals["recall"][0] < wilsons.low - 0.03


@pytest.mark.parametrize("seed", [986782634, 986782687])
def test_a_lucky_lack_of_bursts_makes_no_clear_winner(seed):
    assert not simulated.is_clear(simulated.contest(seed, recall=0.6, **UNEVEN))


def test_the_interval_of_bursty_alarms_holds_their_long_run_number():
    random, days, held = np.random.default_rng(0), simulated.DAYS, []
    for _ in range(500):
        seconds = simulated.noise(random, 12, is_bursty=True) - simulated.START
        counts = np.bincount(seconds * 40 // (days * simulated.DAY), minlength=40)[:40]
        low, high = count_interval(counts.sum(), counts.var(ddof=1) / counts.mean(), 40)
        held.append(low <= 12 * days <= high)
    assert np.mean(held) >= 0.95
