"""Recall over some of a key's flaws: those of each severity, and those that were fixed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod

from detectrank.methods.inference.intervals import wilson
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


def severity_recalls(cases: Sequence[Case], flagged: Sequence[float]) -> list[SeverityRecall]:
    """Return the recall of each severity, the worst first. A flag may be a share of runs."""
    flags = defaultdict(list)
    for case, flag in zip(cases, flagged, strict=True):
        if case.severity and case.vulnerable:
            flags[case.severity].append(flag)
    recalls = []
    for name in sorted(flags, key=_order):
        caught, total = sum(flags[name]), len(flags[name])
        recalls.append(SeverityRecall(name, total, caught, caught / total, wilson(caught, total)))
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
