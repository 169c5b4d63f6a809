"""How sure a ranking is, from the ranking of each bootstrap replicate."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from detectrank.methods.inference.crossfit import FOLDS, Choice
from detectrank.methods.inference.intervals import TAIL
from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.verdict import CLEAR_SHARE


def cross_fitted(draws: Confusion, choice: Choice, generator: np.random.Generator) -> Confusion:
    """Return draws at the chosen setting, half of them moved to where it lands on unseen cases.

    The setting's own counts flatter it, and cross-validation, which chooses on fewer cases, is
    harsher than the truth. With draws from both, neither can make a winner or a loser by itself.

    A moved draw also takes the luck of a random repeat of the cross-validation. The folds'
    training sets overlap, which hides some of that luck, so it is scaled up as in a jackknife.
    """
    size = len(draws.tp)
    repeat = choice.repeats[generator.integers(len(choice.repeats.tp), size=size)]
    is_moved = np.arange(size) % 2 == 0
    cells = zip(draws.cells, choice.seen.cells, choice.unseen.cells, repeat.cells, strict=True)
    moved = (
        drawn + is_moved * ((unseen - seen) + sqrt(FOLDS - 1) * (once - unseen))
        for drawn, seen, unseen, once in cells
    )
    return Confusion(*(counts.clip(0) for counts in moved))


def unless_trivial(draws: Confusion, counts: Confusion) -> Confusion:
    """Return no spread for a tool that flags nothing or everything: no luck makes it informed."""
    if counts.tp + np.nan_to_num(counts.fp) == 0 or counts.fn + counts.tn == 0:
        return counts.map(lambda cell: np.full(len(draws.tp), cell))
    return draws


def replicate_standings(
    draws: Confusion, unearned: Floats, flattering: Sequence[Floats], shown: Bools, leader: int
) -> Ints:
    """Return, for each replicate and tool, 1 if the tool competes on its score there, or else 0.

    Of two equally weak tools, one may just be `shown` to beat guessing and the other not. So a
    tool that is not shown to competes wherever it is informed, unless it is clearly less informed
    than the leader even in its most `flattering` draws. Those leave out what is `unearned`. That
    swells a tool's score too, so such a tool competes only where it is as informed as the leader.
    """
    is_behind = (draws.informedness - unearned)[:, [leader]] > np.max(flattering, 0)
    is_behind = (is_behind.mean(0) >= CLEAR_SHARE) | (is_behind & (unearned > 0))
    is_out = is_behind & ~shown & shown[leader]
    standings: Ints = ((draws.informedness > 0) & ~is_out).astype(np.int64)
    return standings


def rank_intervals(ranks: Ints) -> list[tuple[int, int]]:
    """Return the places that each tool takes in the middle 95% of the replicates."""
    low, high = np.quantile(ranks, [TAIL, 1 - TAIL], axis=0, method="nearest").tolist()
    return list(zip(low, high, strict=True))
