"""The scores of each class in order, most suspicious first."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.methods.parallel import WORTH_A_THREAD, each
from detectrank.methods.roc.tally import WORTH_A_TALLY, tally
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights, Scores

_PIECE_ROWS = 1 << 15


class Ranked(Struct, frozen=True, dict=True):
    """One class. Its keys ascend: they are the scores, flipped where high ones are suspicious."""

    keys: Scores
    weights: SampleWeights | None = None

    def weight_sum(self, rows: Ints) -> Floats:
        """Return the weight of the first so many rows."""
        return rows.astype(float) if self.weights is None else self._running_weights.take(rows)

    def squared_weight_sum(self, rows: Ints) -> Floats:
        return rows.astype(float) if self.weights is None else self._running_squares.take(rows)

    @property
    def total(self) -> float:
        return float(len(self.keys) if self.weights is None else self._running_weights[-1])

    @property
    def squared_total(self) -> float:
        return float(len(self.keys) if self.weights is None else self._running_squares[-1])

    @cached_property
    def _running_weights(self) -> Floats:
        return np.cumulative_sum(
            self.weights.weight_sum if self.weights else [], include_initial=True
        )

    @cached_property
    def _running_squares(self) -> Floats:
        return np.cumulative_sum(
            self.weights.squared_weight_sum if self.weights else [], include_initial=True
        )


def flip(values: Scores, lower_is_suspicious: bool) -> Scores:
    """Return scores as keys, or keys as scores. No two values merge, and none overflows."""
    if lower_is_suspicious:
        return values
    return ~values if values.dtype.kind in "iu" else 0 - values


def rank(
    attack: Bools, scores: Scores, weights: SampleWeights | None, lower_is_suspicious: bool
) -> list[Ranked]:
    """Return the attacks and the benign events, ranked.

    Splitting by class first means that, without weights, only values are sorted: several times
    faster than finding the order of rows. Heavily tied scores are counted first.
    """
    if weights is None and len(scores) >= WORTH_A_TALLY and (counted := tally(attack, scores)):
        attack, scores, weights = counted

    def rank_class(member: Bools) -> Ranked:
        if weights is None:
            return Ranked(_sort(_keys(scores, member, lower_is_suspicious)))
        return rank_rows(member, scores, weights, lower_is_suspicious)[1]

    return each(rank_class, (attack, ~attack), len(scores))


def rank_rows(
    member: Bools, scores: Scores, weights: SampleWeights | None, lower_is_suspicious: bool
) -> tuple[Ints, Ranked]:
    """Return the order of one class's rows, and the class ranked."""
    members = member.nonzero()[0]
    rows, keys = _order(flip(scores.take(members), lower_is_suspicious))
    return rows, Ranked(keys, None if weights is None else weights[members][rows])


def _order(keys: Scores) -> tuple[Ints, Scores]:
    """Return a stable ascending order of the rows, and the keys in it.

    Each row's number takes the place of its key's last bits, so that the fast sort of plain values
    gets the order nearly right. A merge sort, quick on such input, makes it exact.
    """
    last_bits = (1 << len(keys).bit_length()) - 1
    packed = np.add(keys, 0.0, dtype=float).view(np.int64)  # adding 0.0 turns -0.0 into 0.0
    # As integers, negative floats run backwards.
    np.bitwise_xor(packed, np.iinfo(np.int64).max, out=packed, where=packed < 0)
    packed &= ~last_bits
    packed |= np.arange(len(keys))
    rows = _sort(packed)
    rows &= last_bits
    keys = keys.take(rows)
    exact = keys.argsort(kind="stable")
    return rows.take(exact), keys.take(exact)


def _keys(scores: Scores, member: Bools, lower_is_suspicious: bool) -> Scores:
    """Return a class's keys, made in pieces that fit the cache: fresh memory is slow."""
    if len(scores) <= _PIECE_ROWS:
        return flip(scores.compress(member), lower_is_suspicious)
    keys, filled = np.empty(np.count_nonzero(member), scores.dtype), 0
    for start in range(0, len(scores), _PIECE_ROWS):
        piece = slice(start, start + _PIECE_ROWS)
        own = _keys(scores[piece], member[piece], lower_is_suspicious)
        keys[filled : filled + len(own)] = own
        filled += len(own)
    return keys


def _sort(values: Scores) -> Scores:
    """Sort in place, a large array in two halves at once."""
    if len(values) < WORTH_A_THREAD:
        values.sort()
    else:
        values.partition(middle := len(values) // 2)
        each(np.ndarray.sort, [values[:middle], values[middle:]], len(values))
    return values
