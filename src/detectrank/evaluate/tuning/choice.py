"""Each tool's settings, and the one to recommend."""

from dataclasses import dataclass, replace

import numpy as np

from detectrank.evaluate.samples.sample import Entrant
from detectrank.methods import targets
from detectrank.methods.cost import without_tool
from detectrank.methods.metrics import Confusion
from detectrank.methods.objectives import Aim
from detectrank.model.arrays import Bools, Floats
from detectrank.model.patterns import ATTACK
from detectrank.model.points import Setting
from detectrank.model.scored import ScoredScans


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A tool with its counts at each of its settings. `best` and `face_value` are positions."""

    entrant: Entrant
    settings: list[Setting]
    counts: Confusion
    aim: Aim  # with any target as strict as this tool's sample makes it
    best: int | None
    face_value: int | None = None
    sample_size: float | None = None
    sample_needed: int | None = None
    can_show_target: bool = True  # whether a setting without any error would show it

    @property
    def cheaper_without(self) -> int | None:
        """Which way of using no tool is as good as the best setting, if one is."""
        if not self.aim.costs:
            return None
        ends = without_tool(self.counts[0])
        cheapest = int(self.aim.merit(Confusion.joined([ends, self.counts[[self.best]]])).argmax())
        return cheapest if cheapest < len(ends.tp) else None


def candidate(entrant: Entrant, settings: list[Setting], counts: Confusion, aim: Aim) -> Candidate:
    """Return a tool with the setting that is best at face value."""
    best = _best(counts, aim, aim.met(counts))
    return Candidate(entrant=entrant, settings=settings, counts=counts, aim=aim, best=best)


def held_to_target(tool: Candidate, risk: float, scans: ScoredScans | None) -> Candidate:
    """Return a tool with the best of the settings that are shown to meet the target."""
    aim, counts = tool.aim, tool.counts
    sequences, sizes = _sequences(tool), _sample_sizes(tool, scans)
    risk /= len(sequences)
    distinct, places = np.unique(sizes, return_inverse=True)
    allowed = targets.allowed_rate(distinct, aim.limit, risk)[places]
    rates, met = aim.error_rate(counts), aim.met(counts)
    best = _best(counts, aim, met & targets.shown_to_hold(rates, allowed, sequences))
    shown = replace(tool, best=best, face_value=tool.best, can_show_target=allowed.max() >= 0)
    if best is not None:
        return replace(shown, aim=aim.with_limit(allowed[best]), sample_size=float(sizes[best]))
    safest = int(np.where(met, rates, np.inf).argmin())
    size, rate = float(sizes[safest]), float(rates[safest]) if met.any() else 0.0
    needed = targets.size_needed(rate, aim.limit, risk)
    if needed is not None and needed <= size:  # it was not for want of cases
        needed = int(size) + 1 if met.any() else None
    return replace(shown, sample_size=size, sample_needed=needed)


def _best(counts: Confusion, aim: Aim, is_allowed: Bools) -> int | None:
    allowed = np.flatnonzero(is_allowed)
    return int(allowed[aim.merit(counts[allowed]).argmax()]) if len(allowed) else None


def _sequences(tool: Candidate) -> list[list[int]]:
    """Return the settings in the orders in which they are tested, the safest first."""
    limits_misses, own = tool.aim.limits_misses, tool.entrant.own
    names = [setting for setting in tool.settings if isinstance(setting, str)]
    if not names:  # thresholds, strictest first
        return [list(range(len(tool.settings)))[:: -1 if limits_misses else 1]]
    if own is None:
        return targets.numbered_sequences(names, -tool.aim.score(tool.counts))
    untested = (own.kind == ATTACK) != limits_misses
    return targets.nested_sequences(own.flags[untested] == limits_misses, own.mass[untested])


def _sample_sizes(tool: Candidate, scans: ScoredScans | None) -> Floats:
    """Return, for each setting, the independent cases or groups of the class that is tested."""
    counts, detector = tool.counts, tool.entrant.detector
    sizes: tuple[float | Floats, float | Floats] = counts.tp + counts.fn, counts.fp + counts.tn
    if detector:
        sizes = detector.sketch.focus.sample_sizes(detector.sketch.totals)
    elif tool.entrant.scan and scans and scans.groups:
        vulnerable = np.array([case.vulnerable for case in scans.cases])
        groups = np.unique(scans.groups, return_inverse=True)[1]
        sizes = targets.group_sizes(vulnerable, None, groups)
    attacks, benign = sizes
    return np.broadcast_to(attacks if tool.aim.limits_misses else benign, counts.tp.shape)
