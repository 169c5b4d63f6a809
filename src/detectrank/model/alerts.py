"""What an intrusion detector raised. No payload is held, so none can reach an output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from detectrank.model.arrays import Ints
from detectrank.model.events import Coded
from detectrank.model.notes import Note
from detectrank.model.times import HOUR

ZONES_APART = 26 * HOUR  # the most by which two time zones differ
NO_PORT = -1


class FiveTuples(Struct, frozen=True, kw_only=True):
    """The protocol and the two ends of each alert or flow. What is not known has the name ""."""

    protocol: Coded  # such as tcp
    addresses: list[str]  # each in one spelling, sorted
    source: Ints  # a position in `addresses`
    destination: Ints
    source_port: Ints
    destination_port: Ints


@dataclass(frozen=True, kw_only=True)
class Alerts:
    """One tool's alerts, in order of time. Each array has a place for each alert."""

    tool: str
    origin: str  # the log, as the user named it
    time: Ints  # instants
    rule: Coded  # "" for none
    grade: Ints  # a position in `floors`: the strictest setting that keeps the alert
    floors: list[str]  # the settings' names, from "all alerts" to the strictest
    stream: Coded | None  # the host or sensor, where the log names any
    five_tuples: FiveTuples
    messages: Mapping[str, str] = field(default_factory=dict)  # the fixed text of each rule
    notes: Sequence[Note] = ()
    from_empty_file: bool = False
    to_the_minute: bool = False  # the times have no seconds

    def __len__(self) -> int:
        return len(self.time)
