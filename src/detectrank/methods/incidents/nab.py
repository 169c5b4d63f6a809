"""The three scores of the Numenta Anomaly Benchmark (Lavin and Ahmad, 2015).

Positions are rows within a stream. Each score is at the one threshold that is best for it.
"""

import numpy as np
from msgspec import Struct

from detectrank.methods.incidents.cases import Cases
from detectrank.model.arrays import Floats, Ints
from detectrank.model.signals import Signal, TimedRows

# What a missed window and a false alarm cost, where a window caught at once earns 1.
PROFILES = {
    "nab_standard": (1.0, 0.11),
    "nab_reward_low_fp_rate": (1.0, 0.22),
    "nab_reward_low_fn_rate": (2.0, 0.11),
}
_PROBATION_SHARE, _LONGEST_PROBATION = 0.15, 750
_FAR = 3  # window widths, past which a false alarm costs in full


class Rewards(Struct, frozen=True):
    """What flagging each row earns. Rows are positions in the table."""

    windows: list[tuple[Ints, Floats]]
    outside: Ints
    penalty: Floats  # from -1 to 0


def rewards_of(table: TimedRows, cases: Cases) -> Rewards:
    placed, axis = cases.rows[table], cases.axis
    streams, rows = axis.stream_at(placed.places), np.arange(len(placed.places))
    sizes = np.bincount(streams)
    probation = np.minimum((_PROBATION_SHARE * sizes).astype(np.int64), _LONGEST_PROBATION)
    counts = rows >= (sizes.cumsum() - sizes + probation)[streams]
    left = placed.places.searchsorted(cases.start)
    right = placed.places.searchsorted(cases.end, "right") - 1
    order = right.argsort()
    left, right = (edge[order][(right >= left)[order]] for edge in (left, right))
    windows, is_outside = [], counts.copy()
    for low, high in zip(left.tolist(), right.tolist(), strict=True):
        is_outside[low : high + 1] = False
        if len(own := rows[low : high + 1][counts[low : high + 1]]):
            reward = _sigmoid((own - high - 1) / (high - low + 1)) / _sigmoid(np.array(-1.0))
            windows.append((placed.order[own], reward))
    outside = rows[is_outside]
    penalty = np.full(len(outside), -1.0)
    if len(right):
        last = right.searchsorted(outside) - 1
        follows = (last >= 0) & (streams[right[last]] == streams[outside]) & (right > left)[last]
        last = last[follows]
        penalty[follows] = _sigmoid((outside[follows] - right[last]) / (right - left)[last])
    return Rewards(windows, placed.order[outside], penalty)


def nab_scores(signal: Signal, rewards: Rewards) -> dict[str, float | None]:
    """Return the scores, scaled so that flagging nothing gets 0 and a perfect detector 100."""
    if not rewards.windows:
        return dict.fromkeys(PROFILES)
    # Only a row that outscores all before it in its window can be the first to be flagged.
    levels, gains, catches = [], [], []
    for rows, reward in rewards.windows:
        best = np.maximum.accumulate(signal.level[rows])
        is_record = np.append(True, best[1:] > best[:-1])
        levels.append(best[is_record])
        gains.append(-np.diff(reward[is_record], append=0))
        catches.append(levels[-1] == best[-1])
    thresholds = np.unique(level := np.concatenate(levels))

    def total(at: Floats, values: Floats) -> Floats:
        reached = thresholds.searchsorted(at, "right")
        return np.bincount(reached, values, len(thresholds) + 1)[:0:-1].cumsum()

    earned, caught = total(level, np.concatenate(gains)), total(level, np.concatenate(catches))
    lost = total(signal.level[rewards.outside], rewards.penalty)
    return {
        name: float((earned + miss * caught + false_alarm * lost).max(initial=0))
        * 100
        / (len(rewards.windows) * (1 + miss))
        for name, (miss, false_alarm) in PROFILES.items()
    }


def _sigmoid(position: Floats) -> Floats:
    return np.where(position > _FAR, -1.0, 2 / (1 + np.exp(5 * position.clip(max=_FAR))) - 1)
