"""Responses as outcome counts, which all later steps work on."""

from collections.abc import Sequence

import numpy as np

from detectrank.methods.counting import group_matrix
from detectrank.methods.incidents.cases import Cases
from detectrank.methods.incidents.response import Response
from detectrank.methods.periods import Periods, calendar
from detectrank.model.arrays import Floats, Ints
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.times import DAY

ToolAtLevel = tuple[Response, float]

_LARGEST_CODE = 1 << 48  # beyond it, codes are numbered afresh, so that the next step fits 64 bits


def outcomes_of(
    cases: Cases, columns: Sequence[ToolAtLevel], part: Ints | None = None
) -> OutcomeCounts:
    """Return a row for each incident, and for the stretches of one block that are flagged alike.

    `subset` is an incident's category or, if it is given, each case's `part`.
    """
    incidents, levels = len(cases.start), _levels_by_tool(columns)
    codes = np.where(cases.attack, np.arange(len(cases.attack)), incidents + cases.group)
    if part is not None:
        codes = codes * (part.max() + 1) + part
    for response, own in levels.items():
        if codes.max() > _LARGEST_CODE:
            codes = np.unique(codes, return_inverse=True)[1]
        # A case right on a level has a place of its own, since levels are taken from incidents.
        ascending = np.sort(list(own.values()))
        reached = ascending.searchsorted(response.peak) + ascending.searchsorted(
            response.peak, "right"
        )
        codes = codes * (2 * len(own) + 1) + reached
    _, example, row = np.unique(codes, return_index=True, return_inverse=True)
    weight_sum = np.bincount(row, cases.weight).astype(float)
    amounts = np.zeros((len(example), len(columns)))
    for response, own in levels.items():
        places = list(own)
        for at, stretches in response.alarms(list(own.values())):
            alarms = np.bincount(row[incidents + stretches], minlength=len(example))
            amounts[:, places[at]] = alarms / weight_sum
            amounts[row[:incidents], places[at]] = response.timeliness(own[places[at]])
    if part is None and cases.incidents.category:
        part = np.append(cases.incidents.category.codes, np.full(len(cases.cuts), -1))
    is_curve = len(levels) == 1 and len(columns) > 1 and columns[0][0].signal.rows.is_scored
    peaks = {response: response.peak[example] for response in levels}
    return OutcomeCounts(
        np.where(cases.attack[example], ATTACK, BENIGN),
        np.column_stack([peaks[response] >= level for response, level in columns]),
        weight_sum,
        np.bincount(row, cases.weights.squared_weight_sum).astype(float),
        subset=None if part is None else part[example],
        groups=group_matrix(cases.group, row, cases.weights, len(example)),
        group_total=int(cases.episode.max()) + 1,
        place=reached.max() - reached[example] if is_curve else None,
        amounts=amounts,
        has_bursts=True,
    )


def periods_of(cases: Cases, responses: Sequence[Response]) -> Periods | None:
    """Return the calendar periods. A case belongs to the one in which it starts."""
    start, end, period = calendar(cases.time)
    if len(start) < 2:
        return None

    def outcomes(tool: int, settings: Sequence[Setting]) -> OutcomeCounts:
        response = responses[tool]
        columns = [(response, response.signal.level_of(each)) for each in settings]
        return outcomes_of(cases, columns, period)

    days = _watched_days(cases, start, end)
    if len(cases.axis.first) == 1:  # a stretch that runs into the next period takes its time along
        time = np.append(cases.end - cases.start, cases.lengths)
        days = np.bincount(period, time) / max(time.sum(), 1) * cases.days
    return Periods(start=start, end=end, outcomes=outcomes, days=days)


def _watched_days(cases: Cases, start: Ints, end: Ints) -> Floats:
    low, high = (edge.clip(start[:, None], end[:, None]) for edge in cases.watched)
    days: Floats = (high - low).sum(1) / DAY
    return days


def _levels_by_tool(columns: Sequence[ToolAtLevel]) -> dict[Response, dict[int, float]]:
    levels: dict[Response, dict[int, float]] = {}
    for place, (response, level) in enumerate(columns):
        levels.setdefault(response, {})[place] = level
    return levels
