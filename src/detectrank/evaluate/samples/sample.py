"""The one form that scanners, detectors and counts all take."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from detectrank.methods.roc.sketch import Sketch
from detectrank.model.arrays import Floats
from detectrank.model.patterns import Patterns
from detectrank.model.points import OperatingPoints, Setting
from detectrank.model.scored import ScoredScan
from detectrank.model.totals import Totals

Column = tuple[int, Setting]  # one of a sample's entrants, at a setting


@dataclass(frozen=True)
class Detector:
    """What only a tool with scores has."""

    sketch: Sketch
    outline: Patterns
    lower_is_suspicious: bool
    threshold_chosen: bool
    is_hard: bool  # it says yes or no, and so has no threshold to set


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """A tool. Where it has `settings` to choose from, `own` has a column for each."""

    name: str
    origin: str  # the file's name, to tell two tools of one name apart
    reported: Setting
    settings: list[Setting] = field(default_factory=list)
    own: Patterns | None = None
    listed: OperatingPoints | None = None  # all its settings, where they are not just `own`'s
    is_counted: bool = True  # rates have no counts to show
    problems: list[str] = field(default_factory=list)
    # On a drafted key, the rows that each setting raises and nobody has marked.
    to_mark: Mapping[Setting, frozenset[Hashable]] = field(default_factory=dict)
    scan: ScoredScan | None = None
    detector: Detector | None = None

    @property
    def kind(self) -> str:
        return "scanner" if self.scan else "detector" if self.detector else "counts"

    @property
    def incomplete(self) -> bool:
        return self.scan is not None and self.scan.incomplete


@dataclass(frozen=True)
class Sample:
    """Tools that were judged on the same cases, and so are resampled together."""

    entrants: list[Entrant]
    outcomes: Callable[[Sequence[Column]], Patterns]
    totals: Totals
    has_true_negatives: bool
    parts: Sequence[tuple[str, str | None]] = ()  # the category and project of each `Patterns.part`
    auc_covariance: Callable[[], Floats] | None = None  # in the entrants' order
    has_owasp_score: bool = False
    has_false_alarms: bool = True  # a key with no safe cases can show none
