"""The words for the notes on incidents and on time, by their codes."""

from collections.abc import Callable

from detectrank.errors import counted, listed
from detectrank.model.notes import Note


def _in_later(note: Note) -> str:
    from detectrank.render.notes import worded  # which has this module's words among its own

    said = worded(note)
    return f"In the later data: {said[0].lower()}{said[1:]}"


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
        "Left out, since no row was scored in their stream at the time: "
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
    "in-later": _in_later,
    "not-checked-later": lambda tools: (
        f"Not checked, since the later data lack them or their settings: {listed(tools)}."
    ),
}
