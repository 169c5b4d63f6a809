"""The result of checking tools against a saved baseline and against floors."""

from msgspec import field

from detectrank.model.evaluation import Counts
from detectrank.model.flagged import CaseChanges
from detectrank.model.result import Result, Value
from detectrank.model.scan import Case, KeySummary

FALSE_ALARMS = "false alarms"  # checked as a count, where no metric can show a rise


class Check(Value, frozen=True):
    """One metric against its `bound`: the baseline's value, a floor or a ceiling."""

    metric: str
    against: str  # baseline, floor or ceiling
    bound: float
    value: float | None
    passed: bool
    base_rate: float | None = None  # where a baseline's F1 is compared at one
    run_noise: float = 0.0  # by how much luck between runs may put it under its baseline


class GatedTool(Value, frozen=True, kw_only=True):
    """The lists hold ids of the key's cases."""

    name: str
    passed: bool
    counts: Counts
    baseline_counts: Counts | None = None
    checks: list[Check]
    passed_strict: bool | None = None  # whether no case slipped, where that was checked
    lost: list[str] = field(default_factory=list)
    gained: list[str] = field(default_factory=list)
    new_false_alarms: list[str] = field(default_factory=list)
    cleared_false_alarms: list[str] = field(default_factory=list)
    unlisted: CaseChanges | None = None  # in place of those lists, where the cases are flows
    new_unjudged: dict[str, int] = field(default_factory=dict)  # findings, by rule
    new_strays: int = 0  # new false alarms that lie on no case
    problems: list[str] = field(default_factory=list)
    incomplete: bool = False

    @property
    def changes(self) -> CaseChanges:
        """How many cases changed in each way, whether they are listed or not."""
        alarms = len(self.new_false_alarms) + self.new_strays, len(self.cleared_false_alarms)
        return self.unlisted or CaseChanges(len(self.lost), len(self.gained), *alarms)


class Gate(Result, frozen=True, kw_only=True, tag="gate"):
    passed: bool
    strict: bool = False
    tolerance: float = 0.0
    tools: list[GatedTool]
    key: KeySummary | None = None
    cases: list[Case] = field(default_factory=list)  # those that changed
