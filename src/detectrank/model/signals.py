"""What detectors raised over time, and the incidents that they are judged against.

Times are whole microseconds since 1970.
"""

from dataclasses import dataclass

from msgspec import Struct

from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import Coded
from detectrank.model.points import Setting


class Incidents(Struct, frozen=True):
    """Windows of time, with both ends included."""

    start: Ints
    end: Ints
    names: list[str]
    stream: Coded | None = None
    category: Coded | None = None

    def __len__(self) -> int:
        return len(self.names)

    def only(self, kept: Bools) -> "Incidents":
        stream, category = _only(self.stream, kept), _only(self.category, kept)
        names = [name for name, is_kept in zip(self.names, kept, strict=True) if is_kept]
        return Incidents(self.start[kept], self.end[kept], names, stream, category)


class TimedRows(Struct, frozen=True, eq=False):
    """The alerts of a log, or the rows that the detectors of one score table share."""

    time: Ints
    is_scored: bool  # there is a row for every moment that was watched, and not just for alerts
    stream: Coded | None = None
    rule: Coded | None = None
    attack: Bools | None = None  # where each row has a label of its own

    def only(self, kept: Bools) -> "TimedRows":
        stream, rule = _only(self.stream, kept), _only(self.rule, kept)
        attack = None if self.attack is None else self.attack[kept]
        return TimedRows(self.time[kept], self.is_scored, stream, rule, attack)


@dataclass(frozen=True, kw_only=True)
class Signal:
    """One tool's level at each of some rows. A higher level is more suspicious."""

    name: str
    origin: str
    rows: TimedRows
    level: Floats  # a score, negated where low ones are suspicious; or a severity's rank
    settings: dict[str, float] | None = None  # a log's: the least level that each keeps
    threshold: float | None = None  # a level that the user fixed
    lower_is_suspicious: bool = False
    from_empty_file: bool = False
    yes_or_no: bool = False

    def level_of(self, setting: Setting) -> float:
        """Return the least level that a severity or a threshold keeps."""
        if isinstance(setting, str):
            return (self.settings or {})[setting]
        return self.threshold_at(setting)

    def threshold_at(self, level: float) -> float:
        return (-level if self.lower_is_suspicious else level) + 0.0


def _only(column: Coded | None, kept: Bools) -> Coded | None:
    return Coded(column.names, column.codes[kept]) if column else None
