"""Recall over some of a key's flaws: those of each severity, and those that were fixed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod

from detectrank.methods.inference.intervals import wilson
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import FixPairs, Metrics, SeverityRecall, Tool
from detectrank.model.scan import Case

PAIRED_RECALL = "paired_recall"
_WORST_FIRST = (
    "blocker",
    "critical",
    "high",
    "major",
    "medium",
    "moderate",
    "minor",
    "low",
    "info",
)


def severity_recalls(
    cases: Sequence[Case], flagged: Sequence[float], stands_for: Floats | None = None
) -> list[SeverityRecall]:
    """Return the recall of each severity, the worst first. A flag may be a share of runs.

    On a partly marked draft, each case `stands_for` some number of rows.
    """
    members = defaultdict(list)
    for at, case in enumerate(cases):
        if case.severity and case.vulnerable:
            members[case.severity].append(at)
    recalls = []
    for name in sorted(members, key=_order):
        weights = [1 if stands_for is None else float(stands_for[at]) for at in members[name]]
        caught = sum(flagged[at] * each for at, each in zip(members[name], weights, strict=True))
        total = sum(weights)
        recall, size = caught / total, total**2 / sum(each**2 for each in weights)
        interval = wilson(recall * size, size)
        recalls.append(SeverityRecall(name, round(total), caught, recall, interval))
    return recalls


def scored_pairs(pairs: Mapping[int, Sequence[int]], flagged: Sequence[float]) -> FixPairs | None:
    if not pairs:
        return None
    found = sum(flagged[flaw] for flaw in pairs)
    both = sum(flagged[f] * prod(1 - flagged[each] for each in fixes) for f, fixes in pairs.items())
    return FixPairs(len(pairs), found, both, both / len(pairs), wilson(both, len(pairs)))


def named_recalls(tool: Tool) -> Metrics:
    """Return these recalls by the names that a gate takes, such as ``recall_high``."""
    named: Metrics = {f"recall_{each.name}": each.recall for each in tool.severities}
    return named | ({PAIRED_RECALL: tool.fixes.recall} if tool.fixes else {})


def _order(severity: str) -> tuple[int, str]:
    known = severity in _WORST_FIRST
    return _WORST_FIRST.index(severity) if known else len(_WORST_FIRST), severity
