"""The signals that logs and score tables gave, brought together with the incidents."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.incidents.dataset import incidents_dataset
from detectrank.evidence.incidents.fit import misfits, watched
from detectrank.evidence.incidents.load import APART
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.methods.incidents.cases import Timing
from detectrank.methods.incidents.timeline import listed_incidents
from detectrank.model.incidents import Timeline
from detectrank.model.notes import Note
from detectrank.model.signals import Incidents, Signal
from detectrank.model.times import DAY, HOUR, MINUTE, SECOND, instant_of

_UNITS = {"s": SECOND, "m": MINUTE, "h": HOUR, "d": DAY}
_DURATION = re.compile(
    r"(\d+\.?\d*) ?(?:(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:ours?)?|(d)(?:ays?)?)?"
)


def add_dataset(loaded: LoadedInputs, incidents: Incidents, request: Request) -> None:
    """Add the dataset of all signals."""
    options, signals = request.options, loaded.signals
    if loaded.datasets:
        cause = f"{listed(tool.name for tool in loaded.tools)} cannot be judged against incidents"
        raise InputError(f"{cause}, as {listed(each.name for each in signals)} are", APART)
    if options.get("group"):
        remedy = "Leave it out, and call a column of hosts 'stream'"
        raise InputError("--group does not apply: incidents are resampled whole", remedy)
    timing = _timing(request)
    problems = list(misfits(signals, incidents))
    if problems and not options.get("accept_unmatched"):  # all that follows would hide the cause
        loaded.unscored += problems
        return
    if options.get("period") and timing.period:
        signals, incidents = _within(loaded, signals, incidents, *timing.period)
    incidents = watched(loaded.notes, signals, incidents)
    if request.baseline:
        _check_baseline(request.baseline.timeline, incidents)
    with_nab = options.get("nab", False)
    dataset = incidents_dataset(signals, incidents, timing, request.metrics, with_nab)
    tools = [
        replace(tool, problems=[*(p for p in problems if p.file == tool.origin), *tool.problems])
        for tool in dataset.tools
    ]
    loaded.datasets.append(replace(dataset, tools=tools))


def _check_baseline(timeline: Timeline | None, incidents: Incidents) -> None:
    if timeline is None:
        remedy = "Save a new baseline or, for a labelled table, pass --independent-rows"
        raise InputError("the baseline was not judged against incidents", remedy)
    theirs = sorted((each.start, each.end) for each in timeline.incidents)
    if theirs != sorted((each.start, each.end) for each in listed_incidents(incidents)):
        cause = "the baseline was judged against other incidents"
        raise InputError(cause, "Give the same ones, or save a new baseline")


def _timing(request: Request) -> Timing:
    """Return what the user said or, for a gate, what its baseline was made with."""
    options, before, timing = request.options, request.baseline, Timing()
    if before and (timeline := before.timeline):
        first, last = instant_of(timeline.start), instant_of(timeline.end)
        timing = Timing(merge=round(timeline.merge_seconds * SECOND), period=(first, last))
    if (stretch := options.get("stretch")) is not None:
        timing = replace(
            timing, stretch=_duration("--stretch", stretch, SECOND // 1000, 3660 * DAY)
        )
    if (merge := options.get("merge_within")) is not None:
        timing = replace(timing, merge=_duration("--merge-within", merge, 0, HOUR))
    if period := options.get("period"):

        def error_at(row: int, cause: str, remedy: str) -> InputError:
            return InputError(f"in --period, {cause}", remedy)

        first, last = request.clock.instants(pl.Series(period), "--period", error_at).tolist()
        if last <= first:
            raise InputError("--period does not end after it starts", "Give its start first")
        timing = replace(timing, period=(first, last))
    return timing


def _duration(option: str, given: str | float, least: int, most: int) -> int:
    if found := _DURATION.fullmatch(str(given).strip().lower()):
        number, *units = found.groups()
        length = float(number) * _UNITS[next(filter(None, units), "s")]
        if least <= length <= most:
            return round(length)
    longest = ", up to 1h" if most == HOUR else ""
    remedy = f"Give a length of time such as 30s, 10m or 1h{longest}"
    raise InputError(f"{option} is {quoted(given)}", remedy)


def _within(
    loaded: LoadedInputs, signals: Sequence[Signal], incidents: Incidents, first: int, last: int
) -> tuple[list[Signal], Incidents]:
    """Return the rows within a period, and the incidents that start in it."""
    tables = dict.fromkeys(signal.rows for signal in signals)
    kept = {rows: (rows.time >= first) & (rows.time <= last) for rows in tables}
    narrowed = {rows: rows.only(kept[rows]) for rows in tables}
    own = incidents.only((incidents.start >= first) & (incidents.start <= last))
    if not len(own) or any(rows.is_scored and not len(rows.time) for rows in narrowed.values()):
        raise InputError("--period holds no incident, or no scored row", "Widen it")
    left_out = {
        "incidents": len(incidents) - len(own),
        "rows": sum((~k).sum() for k in kept.values()),
    }
    if any(left_out.values()):
        loaded.notes.append(Note("outside-period", left_out))
    return [replace(s, rows=narrowed[s.rows], level=s.level[kept[s.rows]]) for s in signals], own
