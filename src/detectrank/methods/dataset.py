"""The one form that every kind of evidence takes: tools with settings, judged on the same cases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from msgspec import Struct

from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.doubts import Leeway
from detectrank.methods.inference.guessing import p_guessing
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.periods import Periods
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Intervals, Metrics, Tool
from detectrank.model.flagged import CaseChanges, NewFindings
from detectrank.model.incidents import IncidentFigures, Timeline, ToolIncidents
from detectrank.model.log_accounts import LogAccount
from detectrank.model.notes import Problem
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.rules import RuleHits
from detectrank.model.totals import Totals

ToolSetting = tuple[int, Setting]  # one of a dataset's tools, by its position, at a setting


class Subset(NamedTuple):
    """The cases of one category in one project."""

    category: str
    project: str | None = None


class Choices(Struct, frozen=True):
    """The settings that a tool may be ranked at, with a column of `outcomes` for each."""

    settings: list[Setting]
    outcomes: OutcomeCounts


@dataclass(frozen=True, kw_only=True)
class ToolOutcomes(ABC):
    """What one tool made of the cases. Each kind of evidence has a subclass.

    The defaults are those of a tool that has nothing but counts.
    """

    kind: ClassVar[str]  # as results save it

    name: str
    origin: str  # the file's name, to tell two tools of one name apart
    reported: Setting  # the setting of its own figures
    reported_was_chosen: bool = False  # on these cases
    choices: Choices | None = None
    problems: Sequence[Problem] = ()
    is_counted: bool = True  # rates alone have no counts to show or to resample
    lower_is_suspicious: bool = False
    yes_or_no: bool = False
    unjudged: int | None = None  # how many of its findings the truth says nothing of

    @abstractmethod
    def operating_points(self) -> tuple[list[Setting], Confusion]:
        """Return every setting that is worth tuning to, with its counts."""

    @property
    def incomplete(self) -> bool:
        return any(problem.incomplete for problem in self.problems)

    @property
    def may_choose(self) -> bool:
        """Whether a scenario may rank it at another setting than the reported one."""
        return self.choices is not None

    def independent_cases(self) -> tuple[float, float] | None:
        """Return how many independent attacks and benign cases there are, if not as counted."""
        return None

    def p_guessing(self, outcomes: OutcomeCounts) -> float:
        """Return how often guessing would look as good as its reported setting, or its choices."""
        return p_guessing(outcomes)

    def unearned_informedness(self, setting: Setting) -> float:
        """Return the informedness that it owes to alerting when and where attacks tend to come."""
        return 0.0

    def to_mark(self, setting: Setting) -> frozenset[Hashable]:
        """Return the rows that it raises at a setting, and that a drafted key has yet to mark."""
        return frozenset()

    def leeway(self, setting: Setting) -> Leeway:
        """Return how far its counts at a setting may be off, where the inputs leave flags open."""
        return Leeway()

    def outside_false_alarms(self, project: str) -> float:
        """Return its false alarms in a project that lie on no case."""
        return 0

    def new_findings(self, before: Tool) -> NewFindings:
        """Return its findings on no case that an earlier result of it does not have."""
        return NewFindings({}, 0)

    def unlisted_changes(self, before: Tool) -> CaseChanges | None:
        """Return what changed since an earlier result that knows its cases but lists none."""
        return None

    def account(self, asked: Sequence[str], at: str | None) -> LogAccount | None:
        """Return what `explain` tells of a log: what it got wrong, or some cases, or a place."""
        return None

    def incidents_at(self, setting: Setting) -> IncidentFigures | None:
        """Return its delays and false alarms per day, if it is judged against incidents."""
        return None

    def incident_accounts(self) -> ToolIncidents | None:
        """Return what it made of each incident, if it is judged against incidents."""
        return None

    def independent_days(self, settings: Sequence[Setting]) -> Floats | None:
        """Return, for each setting, the days of evenly spread alarms that tell as much."""
        return None

    def rule_hits(self, marked_only: bool = False) -> RuleHits | None:
        """Return what each of its rules flags, if it has rules. It then takes `RulesOff` too."""
        return None

    def own_metrics(self) -> Metrics:
        """Return the metrics that do not come from the counts at one setting, such as the AUC."""
        return {}

    def own_draws(self, plan: ResamplingPlan) -> dict[str, Floats]:
        """Return bootstrap draws of its own metrics. Groups pair them among a dataset's tools."""
        return {}

    @property
    def own_draw_size(self) -> int:
        """How many numbers each of those draws takes, which tells whether threads would pay."""
        return 0

    def own_intervals(self) -> Intervals:
        """Return the intervals of its own metrics for which a formula beats the bootstrap."""
        return {}

    def with_details(self, figures: Tool, options: MetricOptions) -> Tool:
        """Return its figures with whatever else a result saves of its kind."""
        return figures


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Tools that were judged on the same cases, and so are resampled together."""

    tools: Sequence[ToolOutcomes]
    outcomes_at: Callable[[Sequence[ToolSetting]], OutcomeCounts]  # with a column for each
    totals: Totals
    has_true_negatives: bool = True
    has_false_alarms: bool = True  # a key with no safe cases can show none
    can_be_grouped: bool = True
    subsets: Sequence[Subset] = ()  # what `OutcomeCounts.subset` numbers
    has_owasp_score: bool = False
    auc_covariance: Callable[[], Floats] | None = None  # in the order of the tools
    timeline: Timeline | None = None  # where the cases are incidents and quiet time
    periods: Callable[[], Periods | None] | None = None  # where the cases have times

    @property
    def is_counted(self) -> bool:
        return all(tool.is_counted for tool in self.tools)
