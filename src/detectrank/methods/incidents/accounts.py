"""What one tool made of each incident."""

from collections.abc import Iterator

import numpy as np

from detectrank.methods.incidents.response import Response
from detectrank.methods.incidents.timeline import listed_incidents
from detectrank.methods.plain_values import optional
from detectrank.model.incidents import IncidentAccount
from detectrank.model.times import SECOND


def accounts(response: Response, level: float) -> Iterator[IncidentAccount]:
    cases, signal = response.cases, response.signal
    placed, rules = cases.rows[signal.rows], signal.rows.rule
    alerts = placed.places[signal.level[placed.order] >= level]
    so_far = np.append(0, (signal.level[response.inside] >= level).cumsum())
    counts = so_far[response.ranges[1]] - so_far[response.ranges[0]]

    def gap(edge: int, at: int) -> float | None:
        """Return the seconds to an alert, if there is one at that position in the same stream."""
        if not 0 <= at < len(alerts) or np.ptp(cases.axis.stream_at(np.array([edge, alerts[at]]))):
            return None
        return float(abs(alerts[at] - edge) / SECOND)

    delays, firsts = optional(response.delays(level) / SECOND), response.first_rows(level)
    for at, incident in enumerate(listed_incidents(cases.incidents)):
        start, end, peak = cases.start[at], cases.end[at], float(response.peak[at])
        yield IncidentAccount(
            incident=incident,
            alerts=int(counts[at]),
            delay_seconds=delays[at],
            first_rule=rules.names[rules.codes[firsts[at]]] if rules and firsts[at] >= 0 else None,
            best_score=signal.threshold_at(peak)
            if signal.rows.is_scored and peak > -np.inf
            else None,
            seconds_before=gap(start, int(alerts.searchsorted(start)) - 1),
            seconds_after=gap(end, int(alerts.searchsorted(end, "right"))),
        )
