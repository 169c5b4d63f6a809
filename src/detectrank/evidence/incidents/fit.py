"""Whether logs and score tables are about the same time and streams as the incidents."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import asdict

from detectrank.errors import InputError
from detectrank.methods.incidents.axis import stream_names, stream_numbers
from detectrank.methods.incidents.cases import are_watched
from detectrank.methods.incidents.shift import misfit
from detectrank.model.notes import Note, Problem
from detectrank.model.signals import Incidents, Signal, TimedRows


def misfits(signals: Sequence[Signal], incidents: Incidents) -> Iterator[Problem]:
    """Yield a problem for each file whose clock or streams are plainly not the incidents'."""
    files: dict[str, dict[TimedRows, None]] = {}
    for signal in signals:
        if signal.rows.attack is None:
            files.setdefault(signal.origin, {})[signal.rows] = None
    for file, tables in files.items():
        times, is_scored = np.concatenate([t.time for t in tables]), next(iter(tables)).is_scored
        if found := misfit(times, incidents, are_alerts=not is_scored):
            values = asdict(found) | {
                "size": len(times),
                "is_scored": is_scored,
                "incidents": len(incidents),
                "period": (int(incidents.start.min()), int(incidents.end.max())),
            }
            code = "incidents-in-other-zone" if found.is_of_zones else "incidents-of-other-days"
            yield Problem(code, values, blocking=True, file=file)
        streams = [rows.stream for rows in tables if rows.stream and len(rows.time)]
        if streams and incidents.stream:
            own = stream_names(streams)
            if (stream_numbers(own, incidents.stream, len(incidents)) < 0).all():
                names = {"own": own, "theirs": stream_names([incidents.stream])}
                yield Problem("incidents-of-other-streams", names, blocking=True, file=file)


def watched(notes: list[Note], signals: Sequence[Signal], incidents: Incidents) -> Incidents:
    """Return the incidents that any tool could have caught. A log is taken to cover them all."""
    tables = {signal.rows: signal.origin for signal in signals}
    if incidents.stream and (lacking := [file for rows, file in tables.items() if not rows.stream]):
        notes.append(Note("streams-unused", {"files": list(dict.fromkeys(lacking))}))
    if not all(rows.is_scored for rows in tables):
        return incidents
    is_seen = are_watched(incidents, list(tables))
    if not is_seen.any():
        remedy = "Check that both files are of the same streams and days"
        raise InputError("no row was scored during any incident", remedy, file=signals[0].origin)
    if not is_seen.all():
        notes.append(Note("incidents-unwatched", {"names": incidents.only(~is_seen).names}))
    return incidents.only(is_seen)
