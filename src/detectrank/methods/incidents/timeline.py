"""What a result saves of the incidents and of when alerts came."""

import numpy as np

from detectrank.methods.incidents.cases import Cases
from detectrank.methods.incidents.response import Response
from detectrank.model.incidents import TIMELINE_BINS, Incident, Lane, Timeline
from detectrank.model.signals import Incidents
from detectrank.model.times import SECOND, iso_time

_MOST_LANES = 4


def timeline_of(cases: Cases) -> Timeline:
    axis, lengths = cases.axis, cases.some_lengths / SECOND
    return Timeline(
        start=iso_time(axis.first.min()),
        end=iso_time(axis.last.max()),
        days=cases.days,
        streams=len(axis.first),
        incidents=listed_incidents(cases.incidents),
        stretches=cases.stretches,
        stretch_seconds=(float(lengths.min()), float(np.median(lengths)), float(lengths.max())),
        stretch_was_set=cases.timing.stretch is not None,
        merge_seconds=cases.timing.merge / SECOND,
        lanes=[
            Lane(None if stream is None else axis.names[stream], iso_time(first), iso_time(last))
            for stream, first, last in _lanes(cases)
        ],
    )


def listed_incidents(incidents: Incidents) -> list[Incident]:
    streams, categories = (
        [each.names[code] or None for code in each.codes] if each else [None] * len(incidents)
        for each in (incidents.stream, incidents.category)
    )
    starts, ends = (map(iso_time, each.tolist()) for each in (incidents.start, incidents.end))
    return list(map(Incident, incidents.names, starts, ends, streams, categories))


def alert_bins(response: Response, level: float) -> list[list[int]]:
    """Return, for each lane, which of its equal parts have an alert."""
    rows, is_alert = response.signal.rows, response.signal.level >= level
    time = rows.time[is_alert]
    streams = response.cases.axis.streams(rows.stream, len(is_alert))[is_alert]
    bins = []
    for stream, first, last in _lanes(response.cases):
        own = time if stream is None else time[streams == stream]
        parts = ((own - first) / (last - first + 1) * TIMELINE_BINS).astype(np.int64)
        bins.append(np.bincount(parts.clip(0, TIMELINE_BINS - 1)).nonzero()[0].tolist())
    return bins


def _lanes(cases: Cases) -> list[tuple[int | None, int, int]]:
    """Return the only stream, or those with most incidents, each with its first and last time."""
    axis = cases.axis
    first, last = int(axis.first.min()), int(axis.last.max())
    if len(axis.names) < 2:
        return [(None, first, last)]
    incidents = np.bincount(axis.stream_at(cases.start), minlength=len(axis.names))
    most = (-incidents).argsort(kind="stable")[: min(_MOST_LANES, np.count_nonzero(incidents))]
    return [(at, int(axis.first[at]), int(axis.last[at])) for at in most.tolist()]
