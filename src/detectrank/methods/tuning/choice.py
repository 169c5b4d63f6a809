"""Each tool's settings, and the one to recommend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.inference import targets
from detectrank.methods.inference.crossfit import Choice
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.objectives import Objective
from detectrank.model.arrays import Bools, Floats
from detectrank.model.outcomes import ATTACK
from detectrank.model.points import Setting
from detectrank.model.rules import RuleFigures


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A tool with its counts at each of its settings. `best` and `face_value` are positions."""

    evidence: ToolOutcomes
    settings: list[Setting]
    counts: Confusion
    objective: Objective  # with any target as strict as this tool's sample makes it
    best: int | None
    face_value: int | None = None
    sample_size: float | None = None
    sample_needed: int | None = None
    can_show_target: bool = True  # whether a setting without any error would show it
    price: float = 0.0  # in the unit of the objective's costs
    by_rules: bool = False  # its settings are all rules on and, if that pays, some off
    choice: Choice | None = None  # of those rules
    rules: Sequence[RuleFigures] = ()

    @property
    def cheaper_without(self) -> int | None:
        """Which way of using no tool is as good as the best setting, if one is."""
        if not self.objective.costs:
            return None
        ends = self.objective.without_tool(self.counts[0])
        priced = self.objective.priced(np.append(0 * ends.tp, self.price))
        cheapest = int(priced.merit(Confusion.joined([ends, self.counts[[self.best]]])).argmax())
        return cheapest if cheapest < len(ends.tp) else None


def candidate(evidence: ToolOutcomes, objective: Objective) -> Candidate:
    """Return a tool with the setting that is best at face value."""
    settings, counts = evidence.operating_points()
    best = _best(counts, objective, objective.met(counts))
    return Candidate(
        evidence=evidence, settings=settings, counts=counts, objective=objective, best=best
    )


def held_to_target(tool: Candidate, risk: float) -> Candidate:
    """Return a tool with the best of the settings that are shown to meet the target."""
    objective, counts = tool.objective, tool.counts
    sequences, sizes = _sequences(tool), sample_sizes(tool)
    risk /= len(sequences)
    distinct, places = np.unique(sizes, return_inverse=True)
    allowed = targets.allowed_rate(distinct, objective.limit, risk)[places]
    rates, met = objective.error_rate(counts), objective.met(counts)
    best = _best(counts, objective, met & targets.shown_to_hold(rates, allowed, sequences))
    shown = replace(tool, best=best, face_value=tool.best, can_show_target=allowed.max() >= 0)
    if best is not None:
        return replace(
            shown, objective=objective.with_limit(allowed[best]), sample_size=float(sizes[best])
        )
    safest = int(np.where(met, rates, np.inf).argmin())
    size, rate = float(sizes[safest]), float(rates[safest]) if met.any() else 0.0
    needed = targets.size_needed(rate, objective.limit, risk)
    if needed is not None and needed <= size:  # it was not for want of cases
        needed = int(size) + 1 if met.any() else None
    return replace(shown, sample_size=size, sample_needed=needed)


def _best(counts: Confusion, objective: Objective, is_allowed: Bools) -> int | None:
    allowed = np.flatnonzero(is_allowed)
    return int(allowed[objective.merit(counts[allowed]).argmax()]) if len(allowed) else None


def _sequences(tool: Candidate) -> list[list[int]]:
    """Return the settings in the orders in which they are tested, the safest first."""
    limits_misses, choices = tool.objective.limits_misses, tool.evidence.choices
    names = [setting for setting in tool.settings if isinstance(setting, str)]
    if not names or tool.by_rules:  # thresholds, strictest first
        return [list(range(len(tool.settings)))[:: -1 if limits_misses else 1]]
    if choices is None:
        return targets.numbered_sequences(names, -tool.objective.score(tool.counts))
    own = choices.outcomes
    untested = (own.kind == ATTACK) != limits_misses
    errors = own.flags[untested] if limits_misses else 1 - own.flags[untested]
    return targets.nested_sequences(errors, own.weight_sum[untested])


def sample_sizes(tool: Candidate) -> Floats:
    """Return, for each setting, the independent cases or groups of the class that is tested."""
    counts = tool.counts
    days = tool.evidence.independent_days(tool.settings) if tool.objective.chances else None
    if days is not None:
        return days * tool.objective.unit
    as_counted = counts.tp + counts.fn, counts.fp + counts.tn
    attacks, benign = tool.evidence.independent_cases() or as_counted
    return np.broadcast_to(attacks if tool.objective.limits_misses else benign, counts.tp.shape)
