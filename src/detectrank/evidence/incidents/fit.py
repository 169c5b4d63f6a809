"""Whether logs and score tables are about the same time and streams as the incidents."""

from collections.abc import Sequence

import numpy as np

from detectrank.errors import InputError, counted, listed
from detectrank.methods.incidents.axis import spans, stream_names, stream_numbers
from detectrank.methods.incidents.shift import ZONE_HOURS, Misfit, misfit
from detectrank.model.incidents import iso_time
from detectrank.model.notes import Note
from detectrank.model.signals import Incidents, Signal, TimedRows

_ANYWAY = "--accept-unmatched scores it as it is"


def check_fit(signals: Sequence[Signal], incidents: Incidents) -> None:
    """Refuse a file whose clock or streams are plainly not those of the incidents."""
    files: dict[str, dict[TimedRows, None]] = {}
    for signal in signals:
        if signal.rows.attack is None:
            files.setdefault(signal.origin, {})[signal.rows] = None
    for file, tables in files.items():
        times, is_scored = np.concatenate([t.time for t in tables]), next(iter(tables)).is_scored
        if found := misfit(times, incidents, are_alerts=not is_scored):
            raise _refusal(found, len(times), "rows" if is_scored else "alerts", incidents, file)
        streams = [rows.stream for rows in tables if rows.stream and len(rows.time)]
        if streams and incidents.stream:
            theirs = stream_names(streams)
            if (stream_numbers(theirs, incidents.stream, len(incidents)) < 0).all():
                ours = listed(stream_names([incidents.stream]), 3)
                cause = f"its streams ({listed(theirs, 3)}) are none of the incidents' ({ours})"
                raise InputError(cause, f"Give both the same names; {_ANYWAY}", file=file)


def watched(notes: list[Note], signals: Sequence[Signal], incidents: Incidents) -> Incidents:
    """Return the incidents that any tool could have caught. A log is taken to cover them all."""
    tables = {signal.rows: signal.origin for signal in signals}
    if incidents.stream and (lacking := [file for rows, file in tables.items() if not rows.stream]):
        notes.append(Note("streams-unused", {"files": list(dict.fromkeys(lacking))}))
    if not all(rows.is_scored for rows in tables):
        return incidents
    has_streams = incidents.stream and all(rows.stream for rows in tables)
    names = stream_names([incidents.stream]) if incidents.stream and has_streams else []
    own = stream_numbers(names, incidents.stream, len(incidents))
    is_seen = np.zeros(len(incidents), dtype=bool)
    for rows in tables:  # the place after the last is for the streams with no incident
        streams = stream_numbers(names, rows.stream, len(rows.time))
        first, last = spans(streams, rows.time, len(names) + 1)
        is_seen |= (incidents.end >= first[own]) & (incidents.start <= last[own])
    if not is_seen.any():
        remedy = "Check that both files are of the same streams and days"
        raise InputError("no row was scored during any incident", remedy, file=signals[0].origin)
    if not is_seen.all():
        notes.append(Note("incidents-unwatched", {"names": incidents.only(~is_seen).names}))
    return incidents.only(is_seen)


def _refusal(found: Misfit, size: int, unit: str, incidents: Incidents, file: str) -> InputError:
    first, last = (iso_time(each)[:16] for each in (incidents.start.min(), incidents.end.max()))
    cause = (
        f"{found.in_period:,} of its {size:,} {unit} lie in the truth's period "
        f"({first} to {last}), and they meet {found.caught:,} of {len(incidents):,} incidents"
    )
    remedy = "They may be of other days: check the files, --year and --dates"
    if (hours := found.hours) is not None:
        shift = counted(abs(hours), "hour")
        cause += (
            f"; {shift} {'later' if hours > 0 else 'earlier'} they would meet {found.caught_then:,}"
        )
        if abs(hours) <= ZONE_HOURS:
            remedy = "The likely cause is a wrong time zone: check --zone and both clocks"
    return InputError(cause, f"{remedy}; {_ANYWAY}", file=file)
