"""Whether a tool got worse than it was, or lies outside a bound."""

from functools import partial
from math import isclose

from msgspec.structs import replace

from detectrank.methods.metrics import METRICS, Confusion, defined
from detectrank.methods.runs import noise_allowance
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Counts, Tool
from detectrank.model.flagged import CaseChanges, NewFindings
from detectrank.model.gate import FALSE_ALARMS, Check, GatedTool

_ROUNDING = 1e-12


def as_counted(tool: Tool) -> Tool:
    """Return a tool with counts that are no estimates, so that only a real change can fail it."""
    return replace(tool, counts=tool.marked_counts) if tool.marked_counts else tool


def has_same_class_sizes(tool: Tool, old: Tool) -> bool:
    if tool.incidents or old.incidents:  # the quiet time of logs varies with their alerts
        return bool(
            tool.incidents and old.incidents and tool.incidents.total == old.incidents.total
        )
    sizes = [
        (each.positives, 0 if each.tn is None else (each.fp or 0) + each.tn)
        for each in (old.counts, tool.counts)
    ]
    return all(map(isclose, *sizes))


def checks_against(
    tool: Tool, old: Tool | None, tolerance: float, base_rate: float | None
) -> list[Check]:
    """Check recall, and those metrics that count false alarms and that the cases can give."""
    if old is None:
        return []
    if tool.incidents:
        return _incident_checks(tool, old, tolerance)
    # Format 1 has an FPR where true negatives mean nothing, and 0 for an unknown count.
    has_negatives = all(each.metrics.get("fpr") is not None for each in (old, tool))
    has_alarms = all(each.counts.fp is not None for each in (old, tool))
    has_attacks = bool(old.counts.tp or old.counts.fn)
    before, now = (
        Confusion.of(
            c.tp or 0, c.fp if has_alarms else None, c.fn or 0, c.tn if has_negatives else None
        )
        for c in (old.counts, tool.counts)
    )
    checked: dict[str, float | None] = {"specificity": None}
    if has_attacks:
        checked = {"recall": None, "informedness": None, "f1": base_rate if has_negatives else None}
    made = []
    for name, rate in checked.items():
        bound, value = (defined(_metric_at(name, rate, each)) for each in (before, now))
        if bound is not None:
            sides = (before, old.runs), (now, tool.runs)
            noise = noise_allowance(partial(_metric_at, name, rate), sides)
            passed = _at_least(value, bound - tolerance - noise)
            made.append(Check(name, "baseline", bound, value, passed, rate, noise))
    if has_alarms and not (has_negatives or old.counts.tp or tool.counts.tp):
        bound, value = float(before.fp), float(now.fp)  # F1 is 0 however many there are
        passed = _at_least(bound * (1 + tolerance), value)
        made.append(Check(FALSE_ALARMS, "baseline", bound, value, passed))
    return made


def _metric_at(name: str, base_rate: float | None, counts: Confusion) -> Floats:
    return counts.at(base_rate).metric(name)


def _incident_checks(tool: Tool, old: Tool, tolerance: float) -> list[Check]:
    """Check what is caught, how soon, and the false alarms. For those, tolerance is a share."""
    made = []
    for name in ("recall", "timeliness", "false_alarms_per_day"):
        bound, value = old.metrics[name] or 0, tool.metrics[name] or 0
        passed = _at_least(value, bound - tolerance)
        if METRICS[name].is_amount:
            passed = _at_least(bound * (1 + tolerance), value)
        made.append(Check(name, "baseline", bound, value, passed))
    return made


def check_of_bound(tool: Tool, metric: str, against: str, bound: float) -> Check:
    """Check a metric against a floor or a ceiling."""
    value, sign = tool.metrics[metric], 1 if against == "floor" else -1
    passed = value is not None and _at_least(sign * value, sign * bound)
    return Check(metric, against, float(bound), value, passed)


def gated(
    tool: Tool,
    old: Tool | None,
    vulnerable: set[str],
    made: list[Check],
    new: NewFindings,
    unlisted: CaseChanges | None,
    strict: bool,
) -> GatedTool:
    now = set(tool.flagged)
    before = set(old.flagged) if old else now
    # A case that only some runs flag, then or now, has not changed for certain.
    dropped, added = before - now - _unsteady(old), now - before - _unsteady(tool)
    lost, new_false_alarms = dropped & vulnerable, added - vulnerable
    # Only a key's cases are listed: of a detector's events there are just counts.
    then = _shown_counts(old or tool)
    alarms, earlier_alarms = _shown_counts(tool).fp, then.fp
    more_alarms = alarms is not None and earlier_alarms is not None and alarms > earlier_alarms
    is_noisy = tool.runs or (old and old.runs)
    counts_slipped = not is_noisy and (more_alarms or (tool.counts.tp or 0) < (then.tp or 0))
    unlisted_slipped = unlisted and (unlisted.lost or unlisted.new_false_alarms)
    outside = new.unjudged or new.false_alarms
    slipped = unlisted_slipped or lost or new_false_alarms or outside or counts_slipped
    return GatedTool(
        name=tool.name,
        passed=all(check.passed for check in made) and not (strict and slipped),
        counts=_shown_counts(tool),
        baseline_counts=_shown_counts(old) if old else None,
        checks=made,
        passed_strict=not slipped if strict else None,
        lost=sorted(lost),
        gained=sorted(added & vulnerable),
        new_false_alarms=sorted(new_false_alarms),
        cleared_false_alarms=sorted(dropped - vulnerable),
        unlisted=unlisted,
        new_unjudged=new.unjudged,
        new_strays=new.false_alarms,
        problems=tool.problems,
        incomplete=tool.incomplete,
    )


def _unsteady(tool: Tool | None) -> set[str]:
    return set(tool.repeats.unsteady) if tool and tool.repeats else set()


def _shown_counts(tool: Tool) -> Counts:
    """Return its counts. Against incidents, they have the merged false alarms and no stretches."""
    if tool.incidents is None:
        return tool.counts
    return replace(tool.counts, fp=tool.incidents.false_alarms, tn=None)


def _at_least(value: float | None, bound: float) -> bool:
    return value is not None and value >= bound - _ROUNDING
