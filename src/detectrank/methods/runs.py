"""The runs of one tool as samples of it.

Runs on the same projects form a block, and a tool's counts are the sum of its blocks' means.
Blocks were scanned apart, so their errors are independent.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import ceil, comb, sqrt

import numpy as np

from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Run
from detectrank.model.matches import Match

_MOST_VOTERS = 5
_NOISE_TAIL = 0.02  # for each check of a gate, so that all three stay near 5%


def errors_of_means(blocks: Iterable[Floats]) -> tuple[Floats, int]:
    """Return each run's share of the error of a sum of means, and the degrees of freedom.

    A block has a row for each run. The squares of the shares add up to the sum's variance.
    """
    repeated = [block for block in blocks if len(block) > 1]
    shares = [(b - b.mean(0)) / sqrt(len(b) * (len(b) - 1)) for b in repeated]
    return np.concatenate(shares), sum(len(block) - 1 for block in repeated)


def spread_of_one_run(blocks: Iterable[Floats]) -> Floats:
    """Return the standard deviation of the sum of one run from each block."""
    spread: Floats = np.sqrt(sum(block.var(0, ddof=1) for block in blocks if len(block) > 1))
    return spread


def blocks_of(runs: Sequence[Run]) -> list[Floats]:
    """Return the catches and false alarms of saved runs, by block."""
    blocks = defaultdict(list)
    for run in runs:
        for name, counts in run.projects.items():
            blocks[name].append((counts.tp, counts.fp or 0))
    return [np.array(block, dtype=float) for block in blocks.values()]


def noise_allowance(
    metric: Callable[[Confusion], Floats], sides: Sequence[tuple[Confusion, Sequence[Run]]]
) -> float:
    """Return how far a metric may differ by luck between two results of one tool.

    Each side has its counts, and its runs if it ran more than once. A side that ran once is taken
    to vary as one run of the other does.
    """
    of_means, of_one_run, freedom = [], [], 0
    for counts, runs in sides:
        if blocks := [block for block in blocks_of(runs) if len(block) > 1]:
            moved = [_moved(metric, counts, block - block.mean(0)) for block in blocks]
            of_one_run.append(sum(each.var(ddof=1) for each in moved))
            of_means.append(sum(each.var(ddof=1) / len(each) for each in moved))
            freedom += sum(len(block) - 1 for block in blocks)
    if not freedom:
        return 0.0
    from scipy.special import stdtrit

    variance = sum(of_means) + (len(sides) - len(of_means)) * of_one_run[0]
    return float(np.nan_to_num(stdtrit(freedom, 1 - _NOISE_TAIL) * np.sqrt(variance)))


def _moved(metric: Callable[[Confusion], Floats], counts: Confusion, changes: Floats) -> Floats:
    caught, alarms = changes.T
    return metric(
        Confusion(counts.tp + caught, counts.fp + alarms, counts.fn - caught, counts.tn - alarms)
    )


def quorums(runs: int) -> Iterator[tuple[int, int]]:
    """Yield each number of runs that these can speak for, with each number of votes needed."""
    for voters in range(2, min(runs, _MOST_VOTERS) + 1):
        yield from ((voters, needed) for needed in range(1, voters + 1))


def kept_by_vote(times_flagged: Counter[tuple[int, int]], voters: int, needed: int) -> float:
    """Return how many items a vote among some of the runs keeps, on average over which are drawn.

    Items are counted by (the runs that flag one, the runs of its block). A block with fewer runs
    than `voters` uses them all, and needs the same share of them.
    """
    kept = 0.0
    for (flagging, runs), items in times_flagged.items():
        drawn = min(voters, runs)
        votes = range(ceil(needed * drawn / voters), drawn + 1)
        ways = sum(comb(flagging, n) * comb(runs - flagging, drawn - n) for n in votes)
        kept += items * ways / comb(runs, drawn)
    return kept


def strays_by_runs(runs: Sequence[Iterable[Match]], line_tolerance: int) -> Iterator[int]:
    """Yield, for each distinct false alarm on no case, how many of the runs raise it.

    Runs raise the same one where they name one weakness in one place, on lines near each other.
    """
    lines: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for number, strays in enumerate(runs):
        for m in strays:
            lines[m.project, m.location, m.parameter, m.cwes].append((m.line or 0, number))
    for raised in lines.values():
        near: list[Counter[int]] = []
        last = -line_tolerance - 1
        for line, number in sorted(raised):
            if line - last > line_tolerance or not near:
                near.append(Counter())
            near[-1][number] += 1
            last = line
        for by_run in near:  # a run may raise several there
            for nth in range(max(by_run.values())):
                yield sum(times > nth for times in by_run.values())
