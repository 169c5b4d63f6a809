"""The result of a comparison. Rates are fractions; what is undefined is None."""

from typing import TypeVar

from msgspec import field

from detectrank.errors import listed, quoted
from detectrank.model.agreement import ScannerAgreement
from detectrank.model.flagged import FlaggedFlows
from detectrank.model.incidents import IncidentFigures, Timeline
from detectrank.model.result import Result, Value
from detectrank.model.rules import RuleFigures
from detectrank.model.scan import Case, KeySummary, LedgerEntry
from detectrank.model.verdict import Verdict

T = TypeVar("T")
Metrics = dict[str, float | None]
Intervals = dict[str, tuple[float, float]]

_KINDS_THAT_LIST_CASES = {"scanner"}
_HOLDS_UP = 0.9  # the share of a figure that unseen cases must keep


class Counts(Value, frozen=True):
    """Caught, false alarms, missed and quiet. Weights and cross-fitting give fractions.

    A count that the inputs cannot give is None. Published rates give none at all.
    """

    tp: int | float | None
    fp: int | float | None
    fn: int | float | None
    tn: int | float | None

    @property
    def are_known(self) -> bool:
        return self.tp is not None

    @property
    def positives(self) -> float:
        """The attacks or vulnerabilities that were counted."""
        return (self.tp or 0) + (self.fn or 0)

    def at_rates(self, fpr: float, recall: float) -> tuple[float, float, float, float]:
        """Return the tp, fp, fn and tn that other rates would give on these cases."""
        benign = (self.fp or 0) + (self.tn or 0)
        tp, fp = recall * self.positives, fpr * benign
        return tp, fp, self.positives - tp, benign - fp


class Breakdown(Value, frozen=True):
    """A tool on some of the cases, or at one of its settings."""

    name: str
    counts: Counts
    metrics: Metrics
    intervals: Intervals = field(default_factory=dict)


class SeverityRecall(Value, frozen=True):
    """A tool on the flaws to which a key gives one severity."""

    name: str
    total: int
    caught: int | float | float
    recall: float
    interval: tuple[float, float]


class FixPairs(Value, frozen=True):
    """A tool on the flaws that a key has both before and after their fix."""

    total: int
    found_before: int | float | float
    also_quiet_after: int | float | float
    recall: float  # the share that is found before and quiet after
    interval: tuple[float, float]


class CurvePoints(Value, frozen=True):
    """A curve thinned for drawing, strictest first. A point with no threshold is only a corner."""

    threshold: list[float | None]
    fpr: list[float]
    tpr: list[float]
    precision: list[float | None]
    hull: list[int]  # the positions of the convex hull's corners


class Run(Value, frozen=True):
    """One run, on the projects that it has a report for. A report of several joins them by +."""

    name: str
    counts: Counts
    projects: dict[str, Counts]


class Vote(Value, frozen=True):
    """What to expect of running a tool `runs` times, and keeping what `needed` of them flag."""

    runs: int
    needed: int
    counts: Counts
    metrics: Metrics


class Repeats(Value, frozen=True, kw_only=True):
    """How a tool's runs differ. The three numbers are of vulnerable cases."""

    always: int
    sometimes: int
    never: int
    spread: dict[str, float]  # the standard deviation of one run's tp and fp
    unsteady: list[str]  # the ids of the cases, vulnerable or safe, that only some runs flag
    votes: list[Vote]


class Period(Value, frozen=True):
    """A tool at one setting, on the cases from `start` until `end`."""

    start: str
    end: str
    counts: Counts
    metrics: Metrics
    intervals: Intervals = field(default_factory=dict)


class Miss(Value, frozen=True, gc=False, omit_defaults=True):
    """Why a case was missed, as `explain` says it."""

    case: str
    reason: str
    finding: int | None = None  # the position in the ledger of the one that came closest
    lines_apart: int = 0


class Tool(Value, frozen=True, kw_only=True):
    """A scanner with all its findings, or a detector at `threshold`."""

    name: str
    kind: str  # scanner, detector or counts
    version: str | None = None
    counts: Counts
    metrics: Metrics
    intervals: Intervals = field(default_factory=dict)
    findings: dict[str, int] = field(default_factory=lambda: {"total": 0})
    problems: list[str] = field(default_factory=list)
    incomplete: bool = False
    threshold: float | None = None
    threshold_chosen: bool = False  # on these data, as the point of greatest informedness
    lower_is_suspicious: bool = False
    yes_or_no: bool = False  # it gives predictions, and so has no threshold to set
    unjudged: int | None = None  # findings that match no marked case, and count for nothing
    categories: list[Breakdown] = field(default_factory=list)
    projects: list[Breakdown] = field(default_factory=list)
    settings: list[Breakdown] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    severities: list[SeverityRecall] = field(default_factory=list)
    fixes: FixPairs | None = None
    curve: CurvePoints | None = None
    incidents: IncidentFigures | None = None
    flagged: list[str] = field(default_factory=list)  # ids of the key's cases
    flagged_flows: FlaggedFlows | None = None
    ledger: list[LedgerEntry] = field(default_factory=list)
    misses: list[Miss] | None = None  # but for those with nothing near; format 1 has none
    strays: list[int] = field(default_factory=list)  # false alarms on no case, in the ledger
    # Where it ran several times, its counts are means, and `flagged` is what any run flags.
    runs: list[Run] = field(default_factory=list)
    repeats: Repeats | None = None
    rules: list[RuleFigures] = field(default_factory=list)
    marked_counts: Counts | None = None  # on the marked rows alone, where `counts` are estimates
    intervals_once_marked: Intervals = field(default_factory=dict)  # if every row were marked

    @property
    def lists_cases(self) -> bool:
        """Whether the result says which of the key's cases it flags, and not just how many."""
        return self.kind in _KINDS_THAT_LIST_CASES


class Placing(Value, frozen=True, kw_only=True):
    """A tool in one scenario, with the `counts` that its setting gives on these cases.

    Where the setting was chosen on them, the tool is `cross_fitted`: it is scored on `held_out`,
    the counts on cases that did not choose it. Format 1 has only those, and has them in `counts`.
    """

    tool: str
    rank: int
    score: float
    p_best: float | None = None
    rank_interval: tuple[int, int] | None = None
    score_interval: tuple[float, float] | None = None
    weight_share: float | None = None  # its share of wins over all possible weights
    setting: str | None = None
    threshold: float | None = None
    cross_fitted: bool = False
    above_chance: bool | None  # whether it is shown to beat guessing; None with no true negatives
    standing: int = 0  # orders tools before their scores: higher is nearer to beating guessing
    p_guessing: float | None = None  # how often guessing would look as good
    counts: Counts
    metrics: Metrics
    held_out: Breakdown | None = None
    caught_range: tuple[float, float] | None = None  # where the inputs leave some flags open
    incidents: IncidentFigures | None = None
    criteria: Metrics  # what was weighed, from 0 to 1

    @property
    def is_flattered(self) -> bool:
        """Whether unseen cases do so much worse than the counts that a reader must be told."""
        unseen = self.held_out.metrics if self.held_out else self.metrics
        return any(
            (unseen[name] or 0) < _HOLDS_UP * (self.metrics[name] or 0)
            for name in ("recall", "precision")
        )


class Baseline(Value, frozen=True):
    """A strategy that needs no tool. Methods that score relative to the others give no score."""

    name: str
    score: float | None
    metrics: Metrics


class WeightChange(Value, frozen=True):
    """The least weight to move, of a total of 1, for `tool` to draw level with the winner."""

    tool: str
    moved: float
    towards: str
    weights: dict[str, float]


class BaseRateSpan(Value, frozen=True):
    low: float
    high: float
    winners: list[str]


class Combination(Value, frozen=True):
    """Tools that flag a case together when at least `needed` of them do."""

    tools: list[str]
    needed: int
    counts: Counts
    metrics: Metrics
    score: float | None = None
    gain: float | None = None  # the share by which it outscores the best tool's own counts


class Ranking(Value, frozen=True, kw_only=True):
    scenario: str
    meaning: str = ""
    weights: dict[str, float]
    tie_break: str | None = None
    order: list[Placing]
    lead_on: str | None = None  # the criterion that gives the winner most of its lead
    baselines: list[Baseline] = field(default_factory=list)
    verdict: Verdict | None = None
    winners_by_method: dict[str, list[str]] = field(default_factory=dict)
    winners_by_project: dict[str, list[str]] = field(default_factory=dict)
    winners_by_base_rate: list[BaseRateSpan] = field(default_factory=list)
    weight_change: WeightChange | None = None
    best_combinations: list[Combination] = field(default_factory=list)  # with cross-fitted scores

    def gain_of(self, combination: Combination) -> float:
        """Return by what share a combination outscores the first tool. Format 1 did not save it."""
        if combination.gain is not None:
            return combination.gain
        best = self.order[0].score
        return (combination.score or 0) / best - 1 if best else 0.0


class PairedTest(Value, frozen=True, kw_only=True):
    """`difference` is the first tool's metric less the second's."""

    tools: tuple[str, str]
    metric: str
    test: str  # mcnemar, delong or bootstrap
    difference: float
    interval: tuple[float, float] | None = None
    z: float | None = None
    covariance: float | None = None
    only_right: tuple[int, int] | None = None  # cases that just the first, or the second, got right
    p_value: float
    p_holm: float = 1.0


class Overlap(Value, frozen=True):
    """The attacks or vulnerabilities that tools catch together and apart."""

    tools: list[str]
    both: list[list[float]]
    alone: list[float]
    missed_by_all: float
    votes: list[Combination]  # any, 2 of n ... all


class Evaluation(Result, frozen=True, kw_only=True, tag="compare"):
    tools: list[Tool]
    rankings: list[Ranking]
    method: str = "wpm"
    presets: bool = True  # whether the weights are the project's own
    base_rate: float | None = None
    cases_differ: bool = False  # the tools were not all counted on the same cases
    common_base_rate: float | None = None  # at which such tools are ranked, if none was given
    beta: float = 2.0
    fpr_range: tuple[float, float] | None = None
    replicates: int = 0
    seed: int = 0
    group: str | None = None
    tests: list[PairedTest] = field(default_factory=list)
    overlaps: list[Overlap] = field(default_factory=list)
    key: KeySummary | None = None
    cases: list[Case] = field(default_factory=list)
    timeline: Timeline | None = None  # where the tools are judged against incidents
    caveats: list[str] | None = None  # the notes that bear on the decision; None for all of them
    agreement: ScannerAgreement | None = None  # without a key there is this, and no tool or ranking

    def tool(self, name: str) -> Tool:
        return _named({tool.name: tool for tool in self.tools}, name, "tool")

    def ranking(self, scenario: str) -> Ranking:
        return _named({each.scenario: each for each in self.rankings}, scenario, "scenario")


def _named(known: dict[str, T], name: str, noun: str) -> T:
    if name not in known:
        raise KeyError(
            f"There is no {noun} {quoted(name)}. The result has {listed(known) or 'none'}."
        )
    return known[name]
