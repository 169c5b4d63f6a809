"""What the flags that the inputs leave open could do to a tool's counts, and to a lead."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detectrank.methods.inference.crossfit import Merit
from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Floats
from detectrank.model.notes import Problem


class Leeway(NamedTuple):
    """How far a tool's counts at one setting may be off, and the problem most to blame."""

    cause: str | None = None
    more_caught: float = 0
    more_alarms: float = 0
    fewer_caught: float = 0
    fewer_alarms: float = 0

    def at_best(self, counts: Confusion) -> Confusion:
        return _moved(counts, self.more_caught, -self.fewer_alarms)

    def at_worst(self, counts: Confusion) -> Confusion:
        return _moved(counts, -self.fewer_caught, self.more_alarms)

    def caught_range(self, counts: Confusion) -> tuple[float, float] | None:
        if not (self.more_caught or self.fewer_caught):
            return None
        return float(self.at_worst(counts).tp), float(self.at_best(counts).tp)

    def could_beat_guessing(self, counts: Confusion) -> bool:
        best = self.at_best(counts).informedness
        return bool(best > max(float(counts.informedness), 0))

    def leaves_nothing_sure(self, counts: Confusion) -> bool:
        """Tell whether it is open if the tool catches anything at all."""
        caught = self.caught_range(counts)
        return bool(caught and np.isclose(caught[0], 0))


def leeway_of(problems: Sequence[Problem], share: Floats, true: Floats, false: Floats) -> Leeway:
    """Return the leeway, given how much of each case is flagged, is vulnerable and is safe."""
    # The rows are in the order of a leeway's fields.
    open_to = np.array([(1 - share) * true, (1 - share) * false, share * true, share * false])
    by_cause: dict[str, Floats] = {}
    for problem in problems:
        for doubt in problem.doubts:
            cases = [at for at in doubt.cases if at < len(share)]
            ways = slice(2, 4) if doubt.are_flagged else slice(2)
            largest = -np.sort(-open_to[ways, cases])[:, : doubt.most]
            by_cause.setdefault(problem.code, np.zeros(4))[ways] += largest.sum(1)
    total = np.minimum(sum(by_cause.values()), open_to.sum(1))
    if not total.any():
        return Leeway()
    return Leeway(max(by_cause, key=lambda code: by_cause[code].sum()), *total.tolist())


def decisive_doubt(
    leader: Confusion, own: Leeway, rival: Confusion, theirs: Sequence[Leeway], merit: Merit
) -> str | None:
    """Return the problem that could put a rival first at any of its settings, or end a tie."""
    for setting, other in enumerate(theirs):
        if not (own.cause or other.cause):
            continue
        counts = rival[setting]
        for_rival, as_counted, for_leader = (
            np.sign(np.diff(merit(Confusion.stack(pair))))[0]
            for pair in (
                (own.at_worst(leader), other.at_best(counts)),
                (leader, counts),
                (own.at_best(leader), other.at_worst(counts)),
            )
        )
        if for_rival > max(as_counted, 0):
            return own.cause if sum(own[2:4]) > other.more_caught else other.cause or own.cause
        if as_counted == 0 and for_leader < 0:
            return own.cause or other.cause
    return None


def _moved(counts: Confusion, caught: float, alarms: float) -> Confusion:
    return replace(
        counts,
        tp=np.maximum(counts.tp + caught, 0),
        fn=np.maximum(counts.fn - caught, 0),
        fp=np.maximum(counts.fp + alarms, 0),
        tn=np.maximum(counts.tn - alarms, 0),
    )
