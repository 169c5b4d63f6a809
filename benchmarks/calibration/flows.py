"""How often verdicts on alert logs are wrong, when a rule catches all of an attack or none."""

from functools import partial

import numpy as np

import detectrank
from tests import flows as simulated

ATTACKS = (8, 20, 60)
EVENTS = (
    "Equal tools, one called clear",
    "The same, if each flow were resampled alone",
    "Guessing for each attack is shown to beat guessing",
    "Guessing for each flow is shown to beat guessing",
    "The better tool is called clear",
)


def trial(attacks, seed):
    generator = np.random.default_rng((seed, attacks))
    flows = simulated.traffic(generator, attacks)

    def rankings(logs, **options):
        return detectrank.compare(
            dict(zip("ab", logs, strict=True)), truth=flows, **options
        ).rankings

    def is_clear(logs, **options):
        return any(each.verdict.outcome == "clear" for each in rankings(logs, **options))

    equal = [simulated.by_unit(generator, flows, 0.7, 0.1) for _ in range(2)]
    better = [simulated.by_unit(generator, flows, recall, 0.1) for recall in (0.9, 0.4)]
    guesses = (
        simulated.by_unit(generator, flows, 0.3, 0.3),
        simulated.by_flow(generator, flows, 0.3),
    )
    beats = {each.tool: each.above_chance for each in rankings(guesses, intervals=False)[0].order}
    return (
        is_clear(equal),
        is_clear(equal, group="src_port"),
        beats["a"],
        beats["b"],
        is_clear(better),
    )


def run(pool, trials, first):
    print(f"\nVerdicts on flows in {trials:,} trials, in any of the four scenarios.\n")
    print(f"| Attacks | {' | '.join(map(str, ATTACKS))} |\n|---|{'--:|' * len(ATTACKS)}")
    seeds = range(first, first + trials)
    shares = [np.mean(list(pool.map(partial(trial, n), seeds, chunksize=10)), 0) for n in ATTACKS]
    for event, row in zip(EVENTS, np.transpose(shares), strict=True):
        print(f"| {event} | {' | '.join(f'{share:.1%}' for share in row)} |")
