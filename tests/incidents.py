"""Simulated incidents and alerts, for the tests and the calibration."""

import numpy as np
import polars as pl

import detectrank

START, DAYS, DAY = 1_735_689_600, 30, 86_400
HABITS = {  # whether each number of seconds since the start keeps it
    "office hours": lambda time: (time % DAY // 3600 - 9) % 24 < 8,
    "the working week": lambda time: ((time % DAY // 3600 - 22) % 24 < 8) & (time // DAY % 7 < 5),
    "an hour each night": lambda time: time % DAY // 3600 == 2,
    "a campaign": lambda time: abs(time - 20 * DAY) < DAY,
}


def incidents(random, count=30, spread=0.0, days=DAYS):
    """Return incidents of about half an hour, whose log lengths have this `spread`."""
    slot = days * DAY // count
    lengths = (1800 * random.lognormal(0, spread, count)).clip(1, slot / 2).astype(int)
    start = START + slot * np.arange(count) + random.integers(0, slot - lengths)
    return pl.DataFrame({"start": start, "end": start + lengths})


def at_set_times(random, count, habit):
    """Return ten-minute incidents that keep a habit."""
    keeps = HABITS[habit]
    slots = START + np.arange(0, DAYS * DAY, 900)
    start = random.choice(slots[keeps(slots - START)], count, replace=False)
    start = np.sort(start + random.integers(0, 300, count))
    return pl.DataFrame({"start": start, "end": start + 599})


def keeping(times, habit):
    return times[HABITS[habit](times - START)]


def noise(random, per_day, is_bursty=False, days=DAYS):
    """Return the times of alerts that owe nothing to the incidents."""
    if not is_bursty:
        return START + random.integers(0, days * DAY, random.poisson(per_day * days))
    bursts = noise(random, per_day / 10, days=days)
    sizes = random.geometric(0.1, len(bursts))
    lengths = np.repeat(random.exponential(4 * 3600, len(bursts)), sizes)
    return np.repeat(bursts, sizes) + (lengths * random.random(len(lengths))).astype(int)


def catches(random, truth, recall):
    """Return one alert somewhere in each of a share of the incidents."""
    start, end = (truth[name].to_numpy() for name in ("start", "end"))
    return random.integers(start, end + 1)[random.random(len(start)) < recall]


def log(tools):
    return pl.concat(
        pl.DataFrame({"time": np.asarray(times, dtype=np.int64)}).with_columns(tool=pl.lit(name))
        for name, times in tools.items()
    )


def scored(random, truth, shifts, is_bursty=False):
    """Return a score every five minutes for each detector, shifted within the incidents."""
    time = START + np.arange(0, DAYS * DAY, 300)
    edges = np.column_stack([truth["start"], truth["end"] + 1]).ravel()
    passed = edges.searchsorted(time, "right")
    window = np.full(48 if is_bursty else 1, 48**-0.5 if is_bursty else 1)
    scores = {
        name: np.convolve(random.normal(size=len(time)), window, "same")
        + passed % 2 * random.normal(shift, shift, len(truth) + 1)[passed // 2]
        for name, shift in shifts.items()
    }
    return pl.DataFrame({"timestamp": time, **scores})


def contest(seed, *, recall, spread, is_bursty, as_scores=False, count=30, intervals=True):
    """Return the rankings of two equal detectors. With a `recall` of 0, they alarm at random."""
    random = np.random.default_rng(seed)
    truth = incidents(random, count, spread)
    if as_scores:
        given = scored(random, truth, dict.fromkeys("ab", 4 * recall), is_bursty)
    else:
        own = (
            np.append(noise(random, 12, is_bursty), catches(random, truth, recall)) for _ in "ab"
        )
        given = log(dict(zip("ab", own, strict=True)))
    return detectrank.compare(given, truth=truth, replicates=400, intervals=intervals).rankings


def beats_guessing(rankings):
    return any(placing.above_chance for placing in rankings[0].order)


def is_clear(rankings):
    """Tell whether any scenario has a clear winner."""
    return any(ranking.verdict.outcome == "clear" for ranking in rankings)


def merged(times):
    """Count alarms one alert at a time."""
    alarms, last, first, hours = 0, -np.inf, 0, set()
    for time in sorted(times):
        if time - last > 300:
            first, hours = time, set()
        alarms += (time - first) // 3600 not in hours
        hours.add((time - first) // 3600)
        last = time
    return alarms
