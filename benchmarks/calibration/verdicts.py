"""How often compare's verdicts are wrong, and how often they find a better tool."""

from functools import partial

import numpy as np

from tests import contests

BASE_RATES = (0.5, 0.1, 0.01, 0.001)


def noise_wins(ranking, base_rate):
    return contests.winner(ranking) == "t0"


def anyone_wins(ranking, base_rate):
    return contests.winner(ranking) is not None


def is_clear(ranking, base_rate):
    return contests.is_clear(ranking)


def better_is_first(ranking, base_rate):
    return contests.winner(ranking) == "t1"


def better_is_clear(ranking, base_rate):
    return better_is_first(ranking, base_rate) and contests.is_clear(ranking)


def interval_holds(ranking, base_rate):
    (placing,) = (each for each in ranking.order if each.tool == "t0")
    return contests.holds_true_score(ranking, placing, base_rate)


EQUAL = {
    contest: {f"Equal tools, one called clear: {name}": is_clear}
    for name, contest in contests.EQUAL_TOOLS.items()
}
EQUAL[contests.independent]["A score's interval holds the truth"] = interval_holds
EVENTS = {
    contests.noise_against_weak: {"Noise wins against a weak detector": noise_wins},
    contests.only_noise: {"One of five random scores wins": anyone_wins},
    contests.better: {
        "The better tool is first": better_is_first,
        "The better tool is called clear": better_is_clear,
    },
    **EQUAL,
}


def trial(contest, base_rate, seed):
    (rankings,) = contests.run(contest, base_rate, [(seed, BASE_RATES.index(base_rate))])
    return [[event(r, base_rate) for r in rankings] for event in EVENTS[contest].values()]


def span(shares):
    return " to ".join(dict.fromkeys(f"{share:.1%}" for share in (shares.min(), shares.max())))


def run(pool, trials, first):
    print(f"\nVerdicts in {trials:,} trials: least to most among the four scenarios.\n")
    print(f"| Base rate | {' | '.join(map(str, BASE_RATES))} |\n|---|{'--:|' * len(BASE_RATES)}")
    seeds = range(first, first + trials)
    for contest, events in EVENTS.items():
        by_rate = [
            np.mean(list(pool.map(partial(trial, contest, rate), seeds, chunksize=10)), 0)
            for rate in BASE_RATES
        ]
        for at, name in enumerate(events):
            print(f"| {name} | {' | '.join(span(each[at]) for each in by_rate)} |", flush=True)
