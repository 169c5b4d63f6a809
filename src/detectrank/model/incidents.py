"""What a result says of incidents and of periods of time. Times are in ISO 8601."""

from msgspec import field

from detectrank.model.result import Value
from detectrank.model.rules import RuleFigures

TIMELINE_BINS = 240


class Incident(Value, frozen=True, omit_defaults=True):
    name: str
    start: str
    end: str
    stream: str | None = None
    category: str | None = None


class Lane(Value, frozen=True):
    """The time that one timeline shows: of one stream, or of them all."""

    stream: str | None
    start: str
    end: str


class Timeline(Value, frozen=True, kw_only=True):
    """The incidents, and how the time around them was counted."""

    start: str
    end: str
    days: float  # on which any stream was watched
    streams: int
    incidents: list[Incident]
    stretches: int
    stretch_seconds: tuple[float, float, float]  # the shortest, the median and the longest
    stretch_was_set: bool
    merge_seconds: float
    lanes: list[Lane] = field(default_factory=list)


class IncidentFigures(Value, frozen=True, kw_only=True):
    """A tool at one setting. Delays are those of the incidents that it caught."""

    total: int
    caught: int
    median_delay_seconds: float | None
    mean_delay_seconds: float | None
    false_alarms: int  # alerts outside the incidents, merged
    false_alarms_per_day: float
    alerts_inside: int
    alerts_outside: int  # before merging
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    # Only a tool's own figures have these two.
    delays_seconds: list[float | None] = field(default_factory=list)  # of each incident
    alert_bins: list[list[int]] = field(default_factory=list)  # of each lane: those with an alert

    @property
    def recall(self) -> float:
        return self.caught / self.total


class IncidentAccount(Value, frozen=True, kw_only=True):
    """What one tool made of one incident, and how near it came if it missed it."""

    incident: Incident
    alerts: int
    delay_seconds: float | None
    first_rule: str | None = None
    best_score: float | None = None
    seconds_before: float | None = None  # from the last alert before it
    seconds_after: float | None = None  # to the first alert after it


class ToolIncidents(Value, frozen=True, kw_only=True):
    name: str
    threshold: float | None
    lower_is_suspicious: bool
    figures: IncidentFigures
    incidents: list[IncidentAccount]
    rules: list[RuleFigures]
