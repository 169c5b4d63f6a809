"""Counting the events at each score, which beats sorting them where few scores are distinct."""

import numpy as np

from detectrank.methods.parallel import each
from detectrank.model.arrays import Bools, Ints
from detectrank.model.events import SampleWeights, Scores

WORTH_A_TALLY = 500_000  # rows: with fewer, the sample slows distinct scores noticeably
_SAMPLE_ROWS = 1 << 14
_MOST_DISTINCT = _SAMPLE_ROWS // 8
_MOST_SEEN_ONCE = _SAMPLE_ROWS // 30  # their share estimates that of unseen scores
_SLOTS_PER_SCORE = 32  # so that few scores share one
_PIECE_ROWS = 1 << 16
_MIXER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: Knuth's multiplicative hash
_PARTS = 4


def tally(attack: Bools, scores: Scores) -> tuple[Bools, Scores, SampleWeights] | None:
    """Return far fewer rows that stand for the same events, if a sample shows heavy ties.

    The scores of the sample go in a hash table. An event with any other score stays a row.
    """
    if scores.itemsize not in (4, 8):
        return None
    sample = scores[np.random.default_rng(0).integers(len(scores), size=_SAMPLE_ROWS)]
    common, times = np.unique(sample, return_counts=True)
    if len(common) > _MOST_DISTINCT or np.count_nonzero(times == 1) > _MOST_SEEN_ONCE:
        return None
    common = common[times.argsort()]  # where scores share a slot, the last one keeps it
    bits = (len(common) * _SLOTS_PER_SCORE).bit_length()
    table = np.zeros(1 << bits, scores.dtype)
    # A score has two slots that differ in the last bit: one for each class.
    table.reshape(-1, 2)[_slots(common, bits) // 2] = common[:, None]

    def count(starts: range) -> tuple[Ints, list[Ints]]:
        counts, other_rows = np.zeros(len(table), np.int64), []
        for start in starts:
            piece = slice(start, start + _PIECE_ROWS)
            slots = _slots(scores[piece], bits)
            others = (table.take(slots, mode="wrap") != scores[piece]).nonzero()[0]
            slots &= ~1
            slots |= attack[piece]
            counts += np.bincount(slots, minlength=len(table))
            np.subtract.at(counts, slots[others], 1)
            other_rows.append(others + start)
        return counts, other_rows

    starts = range(0, len(scores), _PIECE_ROWS)
    parts = each(count, [starts[part::_PARTS] for part in range(_PARTS)], len(scores))
    counts = np.sum([counts for counts, _ in parts], axis=0)
    rows = np.concatenate([rows for _, other_rows in parts for rows in other_rows])
    filled = counts.nonzero()[0]
    events = np.append(counts[filled], np.ones(len(rows)))
    return (
        np.append(filled % 2 == 1, attack[rows]),
        np.append(table[filled], scores[rows]),
        SampleWeights(events, events),
    )


def _slots(scores: Scores, bits: int) -> Ints:
    mixed = scores.view(f"u{scores.itemsize}") * np.uint64(_MIXER)
    mixed >>= 64 - bits
    slots: Ints = mixed.view(np.int64)
    return slots
