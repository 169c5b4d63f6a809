"""The words for the notes on incidents and on time, by their codes."""

from collections.abc import Callable

from detectrank.errors import listed
from detectrank.model.verdict import FEWEST_CASES


def _few(incidents: float, episodes: int) -> str:
    if incidents < FEWEST_CASES:
        return f"there are under {FEWEST_CASES} incidents"
    if episodes < min(incidents, FEWEST_CASES):
        return f"the {incidents:,.0f} incidents follow on each other, and count as {episodes}"
    return "there is too little quiet time; a shorter --stretch gives more stretches"


WORDS: dict[str, Callable[..., str]] = {
    "few-incidents": _few,
    "attacks-run-on": lambda column, rows, incidents: (
        f"By {listed([column])}, the {rows:,} attack rows run on, so they count as {incidents:,} "
        f"incident{'s' * (incidents != 1)}. If each row is an event of its own, pass "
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
        f"Left out, since no row was scored in their stream at the time: {len(names):,} "
        f"incident{'s' * (len(names) != 1)} ({listed(names, 3)})."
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
    "not-checked-later": lambda tools: (
        f"Not checked, since the later data lack them or their settings: {listed(tools)}."
    ),
}
