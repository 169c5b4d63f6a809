"""What each rule of a tool catches and raises."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict

from detectrank.model.rules import RuleFigures
from detectrank.render.document import Record, Table, Text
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


def rule_tables(tools: Mapping[str, Sequence[RuleFigures]]) -> Iterator[Table | Text]:
    yield from (rules_table(rules, name) for name, rules in tools.items() if rules)
    if any(tools.values()):
        yield RULE_TERMS


def noisiest(rules: Sequence[RuleFigures]) -> str:
    """Return a sentence on the rule with most false alarms, which comes first."""
    if not (rules and (rule := rules[0]).false_alarms and rule.rule):
        return "No rule raises a false alarm."
    return (
        f"{rule.rule} raises the most false alarms, {tally(rule.false_alarms)}. Switching it off "
        f"would spare {tally(rule.only_false_alarms)} and lose {tally(rule.only_caught)} caught."
    )


def rule_records(tools: Mapping[str, Sequence[RuleFigures]]) -> list[Record]:
    return [{"tool": name, **asdict(rule)} for name, rules in tools.items() for rule in rules]


def _figures(rule: RuleFigures) -> tuple[float, ...]:
    return rule.caught, rule.only_caught, rule.false_alarms, rule.only_false_alarms, rule.unjudged
