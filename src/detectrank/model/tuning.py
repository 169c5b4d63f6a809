"""The result of tuning. Rates are fractions; what is undefined is None.

Costs are per event. Where true negatives mean nothing, they are those of the counts as they are.
"""

from typing import Literal

from msgspec import field

from detectrank.model.evaluation import Counts, Intervals, Period
from detectrank.model.incidents import IncidentFigures, Timeline
from detectrank.model.result import Result, Value
from detectrank.model.rules import RuleFigures
from detectrank.model.scan import KeySummary
from detectrank.model.verdict import Verdict


class ObjectiveSummary(Value, frozen=True):
    name: str  # cost, max-fpr, min-recall, max-false-alarms, cid, informedness or f1
    target: float | None = None
    miss_cost: float | None = None
    false_alarm_cost: float | None = None
    confidence: float = 0.0  # with which the target holds on new data; 0 is at face value
    alarm_cost: float = 0.0  # of looking at each alarm, true or false


class Workload(Value, frozen=True):
    """What to expect in so many events, at the base rate."""

    alarms: float
    caught: float
    false_alarms: float
    misses: float
    cost: float | None
    intervals: Intervals = field(default_factory=dict)


class Point(Value, frozen=True, kw_only=True):
    """A `threshold` or a named `setting`, and what it achieves."""

    threshold: float | None = None
    setting: str | None = None
    fpr: float | None
    tpr: float
    cost: float | None = None
    total_cost: float | None = None  # for the period: the counts as they are, or `events`
    precision: float | None = None
    npv: float | None = None
    informedness: float | None = None
    f1: float | None = None
    cid: float | None = None
    false_alarms_per_day: float | None = None
    incidents: IncidentFigures | None = None  # only a recommended setting has them
    counts: Counts | None = None
    workload: Workload | None = None
    intervals: Intervals = field(default_factory=dict)  # of what to expect on new data


class LaterCheck(Value, frozen=True, kw_only=True):
    """One setting on the data that chose it, and on later data.

    Its promise broke if a figure is `worse` beyond what luck explains. The outcome is unsure where
    the target is missed by less than that.
    """

    outcome: Literal["held", "unsure", "broke"]
    target_met: bool | None
    worse: list[str]  # fields of a point
    earlier: Point
    later: Point
    since: str | None = None  # where the later data start, if they were held out


class SlopeRange(Value, frozen=True):
    """The slopes at which a setting costs least; no `slope_to` means no upper end.

    Flagging nothing and flagging everything need no tool.
    """

    tool: str | None
    threshold: float | None
    setting: str | None
    fpr: float
    tpr: float
    slope_from: float
    slope_to: float | None


class BreakEven(Value, frozen=True):
    """The price at which a tool costs as much as the best other option that is free."""

    price: float  # below 0 where it costs more even as a gift
    against: str | None  # a tool, or None for using none
    interval: tuple[float, float] | None = None


class Member(Value, frozen=True):
    tool: str
    threshold: float | None
    setting: str | None


class PricedCombination(Value, frozen=True):
    """Tools that are all bought and run. A case that several flag is looked at once."""

    members: list[Member]
    point: Point
    held_out: Point | None  # what choosing a combination like this achieves on unseen cases


class TunedTool(Value, frozen=True, kw_only=True):
    name: str
    best: Point | None  # None where no setting is shown to meet the target
    face_value: Point | None = None  # the best that meets the target on these data, with no margin
    sample_size: float | None = None  # the independent cases, groups or days behind the target
    sample_needed: int | None = None  # how many would show it, where these do not
    held_out: Point | None = None  # what choosing like this achieves on unseen cases
    held_out_later: LaterCheck | None = None  # where those are the last periods
    check: LaterCheck | None = None  # of `best`, on the data of `check_on`
    periods: list[Period] = field(default_factory=list)  # of `best`
    p_best: float | None = None  # its share of first places in the resamples
    saving_against_nothing: float | None = None
    saving_against_everything: float | None = None
    auc: float | None = None
    lower_is_suspicious: bool = False
    yes_or_no: bool = False  # it says yes or no, and so has no threshold to set
    unjudged: int = 0  # findings
    problems: list[str] = field(default_factory=list)
    incomplete: bool = False
    hull: list[SlopeRange] = field(default_factory=list)
    points: list[Point]  # thinned, for a detector with very many
    price: float | None = None  # for the period; its points' costs include it
    break_even: BreakEven | None = None
    rules: list[RuleFigures] = field(default_factory=list)
    rules_off: list[str] | None = None  # None where its rules were not chosen among


class Tuning(Result, frozen=True, kw_only=True, tag="tune"):
    objective: ObjectiveSummary
    slope: float | None
    base_rate: float | None
    events: float | None = None
    group: str | None = None
    # None win where using no tool costs least, a target is not shown, or marks could change it.
    winners: list[str]
    verdict: Verdict | None = None
    tools: list[TunedTool]
    combination: PricedCombination | None = None  # the cheapest, where tools have prices
    flag_nothing: Point
    flag_everything: Point | None  # no option where true negatives mean nothing
    envelope: list[SlopeRange] = field(default_factory=list)
    key: KeySummary | None = None
    timeline: Timeline | None = None  # where the tools are judged against incidents
