"""What each rule of a tool catches and raises."""

from collections.abc import Mapping, Sequence

from detectrank.model.rules import RuleFigures
from detectrank.render.document import Section, Table, Text
from detectrank.render.words import tally

RULE_TERMS = Text(
    '"Only" is what switching off that one rule would change. Unjudged findings match no '
    "marked case.",
    "note",
)
_COLUMNS = ("Rule", "Caught", "Only by it", "False alarms", "Only from it", "Unjudged")


def rules_table(rules: Sequence[RuleFigures], title: str = "") -> Table:
    rows = [[rule.rule or "(no rule)", *map(tally, _figures(rule))] for rule in rules]
    return Table(_COLUMNS, rows, title)


def by_rule(tools: Mapping[str, Sequence[RuleFigures]]) -> Section:
    tables = [rules_table(rules, name) for name, rules in tools.items() if rules]
    return Section("By rule", [*tables, RULE_TERMS] if tables else [], detail=True)


def _figures(rule: RuleFigures) -> tuple[float, ...]:
    return rule.caught, rule.only_caught, rule.false_alarms, rule.only_false_alarms, rule.unjudged
