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


ROWS = {
    "Noise wins against a weak detector": (contests.noise_against_weak, noise_wins),
    "One of five random scores wins": (contests.only_noise, anyone_wins),
    **{
        f"Equal tools, one called clear: {name}": (contest, is_clear)
        for name, contest in contests.EQUAL_TOOLS.items()
    },
    "The better tool is first": (contests.better, better_is_first),
    "The better tool is called clear": (contests.better, better_is_clear),
    "A score's interval holds the truth": (contests.independent, interval_holds),
}


def trial(contest, event, base_rate, seed):
    (rankings,) = contests.run(contest, base_rate, [(seed, BASE_RATES.index(base_rate))])
    return [event(ranking, base_rate) for ranking in rankings]


def print_verdicts(pool, trials, first):
    print(f"\nVerdicts in {trials:,} trials: least to most among the four scenarios.\n")
    print(f"| Base rate | {' | '.join(map(str, BASE_RATES))} |\n|---|{'--:|' * len(BASE_RATES)}")
    for name, (contest, event) in ROWS.items():
        cells = []
        for base_rate in BASE_RATES:
            work = partial(trial, contest, event, base_rate)
            shares = np.mean(list(pool.map(work, range(first, first + trials), chunksize=10)), 0)
            ends = dict.fromkeys(f"{share:.1%}" for share in (shares.min(), shares.max()))
            cells.append(" to ".join(ends))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
