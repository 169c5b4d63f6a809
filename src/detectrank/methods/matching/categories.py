"""The checks of configuration scanners, and the categories that a rule map sorts them into."""

from collections import defaultdict
from collections.abc import Sequence

from detectrank.methods.matching.rule_patterns import RulePatterns
from detectrank.model.names import normalise
from detectrank.model.scan import Finding, RuleEntry


def check_name(rule: str) -> str:
    """Return a check's id as it is compared. Trivy has dropped the AVD- that tfsec writes."""
    return rule.casefold().removeprefix("avd-")


class Categories:
    """The rows of a rule map that give categories to one tool's rules."""

    def __init__(self, tool: str | None, rule_map: Sequence[RuleEntry]) -> None:
        self._by_rule: dict[str, dict[str, None]] = defaultdict(dict)
        for entry in rule_map:
            if entry.category and normalise(tool or "").startswith(normalise(entry.tool)):
                self._by_rule[check_name(entry.rule)][entry.category] = None
        self._patterns = RulePatterns(self._by_rule)

    def __bool__(self) -> bool:
        return bool(self._by_rule)

    def of(self, finding: Finding) -> tuple[str, ...]:
        """Return the categories for the rule, else for a tag, else for a pattern that fits."""
        if not self._by_rule:
            return ()
        names = [check_name(name) for name in (finding.rule or "", *finding.tags)]
        named = next((name for name in names if name in self._by_rule), None)
        return tuple(self._by_rule.get(named or self._patterns.first_for(names[0]), ()))
