"""Verdicts, intervals and budgets on simulated incidents, with uneven lengths and bursty alarms."""

from functools import partial

import numpy as np

import detectrank
from tests import incidents as simulated

CONDITIONS = {
    "Even": {"spread": 0, "is_bursty": False},
    "Very different lengths": {"spread": 2, "is_bursty": False},
    "Bursty alarms": {"spread": 0, "is_bursty": True},
    "Both": {"spread": 2, "is_bursty": True},
}
BUDGET = 3  # false alarms a day


def random_wins(seed, **conditions):
    return simulated.beats_guessing(
        simulated.contest(seed, recall=0, intervals=False, **conditions)
    )


def equal_is_clear(seed, **conditions):
    return simulated.is_clear(simulated.contest(seed, recall=0.6, **conditions))


def interval_holds(seed, spread, is_bursty):
    """The true rate is that of 100 times as many days of the same noise."""
    random, days = np.random.default_rng(seed), 100 * simulated.DAYS
    truth = simulated.incidents(random, spread=spread)
    alerts = simulated.noise(random, 12, is_bursty)
    result = detectrank.compare(simulated.log({"a": alerts}), truth=truth, intervals=False)
    low, high = result.tools[0].incidents.intervals["false_alarms_per_day"]
    quiet = 1 - (truth["end"] - truth["start"]).sum() / (simulated.DAYS * simulated.DAY)
    long_run = np.sort(simulated.noise(random, 12, is_bursty, days))
    return low <= quiet * (np.diff(long_run) > 300).sum() / days <= high


def budget_is_broken(seed, spread, is_bursty):
    """The true rate is that of the chosen threshold on ten further months."""
    random = np.random.default_rng(seed)
    truth = simulated.incidents(random, spread=spread)
    first, *later = (simulated.scored(random, truth, {"a": 2}, is_bursty) for _ in range(11))
    best = detectrank.tune(first, truth=truth, max_false_alarms_per_day=BUDGET).tools[0].best
    if best is None:
        return False
    time = first["timestamp"].to_numpy()[:, None]
    is_quiet = ((time < truth["start"].to_numpy()) | (time > truth["end"].to_numpy())).all(1)
    alerts = (time[is_quiet & (month["a"].to_numpy() >= best.threshold), 0] for month in later)
    return np.mean(list(map(simulated.merged, alerts))) > BUDGET * simulated.DAYS


def habit_wins(seed, habit):
    """Two logs only keep the habit: one is always on, and one alarms at random."""
    random = np.random.default_rng(seed)
    truth = simulated.at_set_times(random, random.integers(10, 60), habit)
    always = simulated.START + np.arange(0, simulated.DAYS * simulated.DAY, 300)
    times = {"always": always, "often": simulated.noise(random, 60)}
    logs = {name: simulated.keeping(each, habit) for name, each in times.items()}
    real = simulated.noise(random, 12), simulated.catches(random, truth, 0.6)
    logs["real"] = np.concatenate(real)
    result = detectrank.compare(simulated.log(logs), truth=truth, intervals=False)
    beats = {each.tool: each.above_chance for each in result.rankings[0].order}
    return beats["always"] or beats["often"], beats["real"]


HABIT_EVENTS = (
    "One of two logs that only keep those times beats guessing",
    "A log that catches 60% of the incidents beats guessing",
)
EVENTS = {
    "One of two random logs beats guessing": random_wins,
    "One of two random scores beats guessing": partial(random_wins, as_scores=True),
    "Equal logs, one called clear in any scenario": equal_is_clear,
    "The same, on 13 incidents": partial(equal_is_clear, count=13),
    "Equal scores, one called clear in any scenario": partial(equal_is_clear, as_scores=True),
    "The interval of false alarms per day holds the truth": interval_holds,
    "A budget of false alarms is broken": budget_is_broken,
}


def run(pool, trials, first):
    print(f"\nIncidents in {trials:,} trials. Wrong verdicts should stay within 5%.\n")
    print(f"| | {' | '.join(CONDITIONS)} |\n|---|{'--:|' * len(CONDITIONS)}")
    seeds = range(first, first + trials)
    for name, event in EVENTS.items():
        shares = (
            np.mean(list(pool.map(partial(event, **each), seeds, chunksize=10)))
            for each in CONDITIONS.values()
        )
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
    habits = simulated.HABITS
    print(f"\n| Incidents keep to | {' | '.join(habits)} |\n|---|{'--:|' * len(habits)}")
    by_habit = [
        np.mean(list(pool.map(partial(habit_wins, habit=habit), seeds, chunksize=10)), 0)
        for habit in habits
    ]
    for name, row in zip(HABIT_EVENTS, np.transpose(by_habit), strict=True):
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in row)} |")
