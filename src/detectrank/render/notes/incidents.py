"""The words for the notes on incidents and on time, by their codes."""

from collections.abc import Callable

from detectrank.errors import counted, listed
from detectrank.model.notes import Note
from detectrank.model.times import iso_time


def _in_later(note: Note) -> str:
    from detectrank.render.notes import worded  # which has this module's words among its own

    said = worded(note)
    return f"In the later data: {said[0].lower()}{said[1:]}"


def _misfit(
    *,
    size: int,
    is_scored: bool,
    in_period: int,
    period: tuple[int, int],
    incidents: int,
    caught: int,
    hours: float | None,
    caught_then: int,
) -> str:
    first, last = (iso_time(each)[:16] for each in period)
    said = (
        f"{in_period:,} of its {size:,} {'rows' if is_scored else 'alerts'} lie in the truth's "
        f"period ({first} to {last}), and they meet {caught:,} of {incidents:,} incidents"
    )
    if hours is None:
        return said
    shift = f"{counted(abs(hours), 'hour')} {'later' if hours > 0 else 'earlier'}"
    return f"{said}; {shift} they would meet {caught_then:,}"


WORDS: dict[str, Callable[..., str]] = {
    "attacks-run-on": lambda column, rows, incidents: (
        f"By {listed([column])}, the {rows:,} attack rows run on, so they count as "
        f"{counted(incidents, 'incident')}. If each row is an event of its own, pass "
        "--independent-rows."
    ),
    "attacks-apart": lambda column: (
        f"By {listed([column])}, attacks do not run on, so each row counts as an event of its own."
    ),
    "weighted-runs": lambda column: (
        f"By {listed([column])}, attacks run on. Weighted rows cannot be made incidents, so they "
        "are resampled in blocks of time. If each is an event of its own, pass --independent-rows."
    ),
    "time-unread": lambda reason: (
        f"There are no figures by period, since the times could not be read: {reason}."
    ),
    "incidents-unwatched": lambda names: (
        "Left out, since the scores do not cover them: "
        f"{counted(len(names), 'incident')} ({listed(names, 3)})."
    ),
    "outside-period": lambda incidents, rows: (
        f"Left out, as outside --period: {incidents:,} incidents and {rows:,} alerts or rows."
    ),
    "streams-unused": lambda files: (
        f"With no stream in {listed(files)}, an alert counts for an incident in any stream."
    ),
    "labels-unused": lambda column: (
        f"The incidents in --truth are used in place of the labels in {listed([column])}."
    ),
    "base-rate-not-by-day": lambda: (
        "The base rate was not applied: incidents and false alarms are counted as they came."
    ),
    "keeps-the-same-hours": lambda: (
        "it is not shown to alert more during incidents than in quiet time of the same hours, days "
        "and streams, so it may owe its catches to when and where it alerts"
    ),
    "incidents-in-other-zone": _misfit,
    "incidents-of-other-days": _misfit,
    "incidents-of-other-streams": lambda own, theirs: (
        f"its streams ({listed(own, 3)}) are none of the incidents' ({listed(theirs, 3)})"
    ),
    "in-later": _in_later,
    "not-checked-later": lambda tools: (
        f"Not checked, since the later data lack them or their settings: {listed(tools)}."
    ),
}
REMEDIES = {
    "incidents-in-other-zone": (
        "The likely cause is a wrong time zone: check --zone and both clocks"
    ),
    "incidents-of-other-days": "They may be of other days: check the files, --year and --dates",
    "incidents-of-other-streams": "Give both the same names",
}
