"""How a stratum's true rows are spread over its parts, such as projects. Its total stays."""

from collections.abc import Sequence

import numpy as np

from detectrank.methods.marking.sample import DraftSample
from detectrank.methods.marking.shares import logistic
from detectrank.methods.metrics import ratio
from detectrank.model.arrays import Bools, Floats, Ints

_SPREAD = 1.5  # the prior standard deviation of a part's effect, in log odds
_SWEEPS = 20
_BISECTIONS = 40
_SUREST = 7.0  # log odds


def effects(sample: DraftSample, stratum: Ints, share: Floats, factors: Sequence[Ints]) -> Floats:
    """Return how much more often each row is true than others of its stratum, in log odds.

    It is a logistic regression of the marks on the factors' levels, each shrunk towards no effect.
    """
    (marks,) = (sample.is_sampled & sample.is_drafted).nonzero()
    fitted, is_true = log_odds(share[marks]), sample.is_true[marks]
    found = [np.zeros(levels.max() + 1) for levels in (stratum, *factors)]
    for _ in range(_SWEEPS):
        for levels, effect in zip((stratum, *factors), found, strict=True):
            chance, own = logistic(fitted), levels[marks]
            slope = np.bincount(own, is_true - chance, len(effect)) - effect / _SPREAD**2
            curvature = np.bincount(own, chance * (1 - chance), len(effect)) + 1 / _SPREAD**2
            step = (slope / curvature).clip(-1, 1)
            effect += step
            fitted += step[own]
    by_row: Floats = np.sum([e[levels] for e, levels in zip(found[1:], factors, strict=True)], 0)
    return by_row


def spread(share: Floats, leaning: Floats, stratum: Ints, is_open: Bools) -> Floats:
    """Return shares that lean by these log odds, and keep each stratum's sum over open rows."""
    cell, example, of_row = np.unique(
        stratum + 1j * leaning, return_index=True, return_inverse=True
    )
    own, rows, usual = stratum[example], np.bincount(of_row, is_open), share[example]
    wanted = np.bincount(own, rows * usual)
    shift, step = np.zeros(len(wanted)), 2 * _SUREST
    for _ in range(_BISECTIONS):
        leaned = logistic(cell.imag + shift[own])
        shift += step * np.sign(wanted - np.bincount(own, rows * leaned))
        step /= 2
    exact = np.nan_to_num(ratio(wanted, np.bincount(own, rows * leaned)))[own] * leaned
    shares: Floats = np.where(usual % 1 == 0, usual, exact.clip(0, 1))[of_row]
    return shares


def log_odds(share: Floats) -> Floats:
    most = np.tanh(_SUREST / 2)
    odds: Floats = 2 * np.arctanh((2 * share - 1).clip(-most, most))
    return odds
