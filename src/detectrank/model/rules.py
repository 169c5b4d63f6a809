"""A tool's rules: what each raises, and a setting that switches some off."""

from collections.abc import Sequence
from dataclasses import dataclass

from detectrank.model.arrays import Floats, Ints
from detectrank.model.result import Value


class RuleFigures(Value, frozen=True):
    """What one rule raises. Where a tool ran several times, these are means."""

    rule: str  # empty for the findings that name none
    caught: int | float
    only_caught: int | float  # which no other rule of the tool catches
    false_alarms: int | float
    only_false_alarms: int | float  # which switching it off would spare
    unjudged: int | float  # findings or alerts


@dataclass(frozen=True, kw_only=True)
class RuleHits:
    """Which rules flag which rows. A row is a case in one run, or a false alarm on no case."""

    names: Sequence[str]
    unjudged: Floats  # for each rule
    kind: Ints  # for each row, as in outcome counts
    weight: Floats
    group: Ints  # rows of one group are held out together
    row: Ints  # with `rule`, the distinct pairs of a row and a rule that flags it
    rule: Ints
    is_estimated: bool = False  # the weights stand for unmarked rows too


class RulesOff(str):
    """The name of a setting that keeps all but some rules."""

    rules: Sequence[str]

    def __new__(cls, rules: Sequence[str]) -> "RulesOff":
        noun = "rule" if len(rules) == 1 else "rules"
        setting = super().__new__(cls, f"{len(rules):,} {noun} off")
        setting.rules = rules
        return setting
