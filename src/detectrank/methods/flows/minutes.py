"""Which one flow an alert is on, where times without seconds let it fit several.

The alerts of a five-tuple are taken in order. Each stays on the flow of the alert before it if that
flow lasts long enough, and otherwise goes to the flow that most likely holds its time.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import NamedTuple

from detectrank.model.flows import TOLERANCE
from detectrank.model.times import MINUTE

_TAKEN = 0.1  # of its chance is left to a flow that cannot hold both this alert and an earlier one
_RIVAL = 0.5  # of the best chance, at which a flow with another label leaves the alert unclear


class Candidate(NamedTuple):
    start: int
    end: int  # with the minute that may be missing
    label: int  # 0 for an attack, which goes first between equals
    to_the_minute: bool
    flow: int


@dataclass
class _Minute:
    """The flows of one label that start in one minute. The last to end is always the likeliest."""

    free: list[tuple[int, Candidate]] = field(default_factory=list)
    taken: Candidate | None = None


def flows_of(
    alerts: Iterable[tuple[int, int]], candidates: Iterable[Candidate], alerts_to_the_minute: bool
) -> tuple[list[int], set[int]]:
    """Return a flow for each time and rule, and the flows among them that are only a guess.

    Both inputs are in order of time, and every alert fits some candidate.
    """
    waiting = list(candidates)[::-1]
    minutes: dict[tuple[int, int, bool], _Minute] = {}
    chosen: list[int] = []
    rivals: dict[int, int] = {}
    rules: set[int] = set()
    blur, last, lasts_until = MINUTE * alerts_to_the_minute, -1, float("-inf")
    for time, rule in alerts:
        # Without seconds, a rule that alerts again is the only sign of another flow.
        if time > lasts_until or (alerts_to_the_minute and rule in rules):
            while waiting and waiting[-1].start <= time + blur + TOLERANCE:
                each = waiting.pop()
                key = each.start // MINUTE, each.label, each.to_the_minute
                heappush(minutes.setdefault(key, _Minute()).free, (-each.end, each))
            options = sorted(_options(minutes, time, alerts_to_the_minute))
            best_chance, _, best, minute = options[0]
            if minute is not None:
                heappop(minute.free)
                minute.taken = max(best, minute.taken or best, key=lambda each: each.end)
                for chance, label, each, its_minute in options:
                    if its_minute and label != best.label and chance <= _RIVAL * best_chance:
                        rivals.setdefault(best.flow, each.flow)
            last, rules = best.flow, set()
            lasts_until = min(time + _duration(best), best.end)
        rules.add(rule)
        chosen.append(last)
    flagged = set(chosen)
    return chosen, {flow for flow, rival in rivals.items() if rival not in flagged}


def _options(
    minutes: dict[tuple[int, int, bool], _Minute], time: int, alerts_to_the_minute: bool
) -> Iterator[tuple[float, int, Candidate, _Minute | None]]:
    """Yield the best flows, each after its negated chance, and with its minute if it is free."""
    for key, minute in list(minutes.items()):
        free, taken = (
            each if each and each.end + TOLERANCE >= time else None
            for each in (minute.free[0][1] if minute.free else None, minute.taken)
        )
        if free:
            yield -_chance(free, time, alerts_to_the_minute), free.label, free, minute
        if taken:
            yield -_TAKEN * _chance(taken, time, alerts_to_the_minute), taken.label, taken, None
        if not free and not taken:
            del minutes[key]


def _duration(flow: Candidate) -> int:
    return flow.end - flow.start - MINUTE * flow.to_the_minute


def _chance(flow: Candidate, time: int, alerts_to_the_minute: bool) -> float:
    """Return the chance that a flow holds an alert, if each missing second is as likely."""

    def at_most(moment: int) -> float:
        """Return the chance that the flow's lost seconds less the alert's are at most so many."""
        if not (flow.to_the_minute or alerts_to_the_minute):
            return float(moment >= 0)
        minutes = max(moment / MINUTE + alerts_to_the_minute, 0)
        if flow.to_the_minute != alerts_to_the_minute:
            return min(minutes, 1)
        return minutes**2 / 2 if minutes < 1 else 1 - max(2 - minutes, 0) ** 2 / 2

    since = time - flow.start
    return round(at_most(since + TOLERANCE) - at_most(since - _duration(flow) - TOLERANCE), 9)
