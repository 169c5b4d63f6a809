"""Incidents, delays and false alarms per day in a buyer's words."""

from detectrank.errors import counted
from detectrank.model.incidents import IncidentFigures, Timeline
from detectrank.render.document import DASH
from detectrank.render.numbers import amount, percent

_UNITS = ((172_800, 86_400, "days"), (7200, 3600, "h"), (120, 60, "min"), (0, 1, "s"))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return DASH
    if 0 < seconds < 0.1:
        return f"{rounded(1000 * seconds)} ms"
    size, unit = next((size, unit) for least, size, unit in _UNITS if abs(seconds) >= least)
    return f"{rounded(seconds / size)} {unit}"


def rounded(value: float | None) -> str:
    """Return a rate or a length of time to about two figures, and a large one as a whole number."""
    if value is None:
        return DASH
    return amount(round(value) if value >= 10 else float(f"{value:.2g}"))


def moment(time: str) -> str:
    """Return a saved time to the second, and without the zeros at its end."""
    return time[:19].replace("T", " ").removesuffix(":00").removesuffix(" 00:00")


def per_day(rate: float) -> str:
    return f"{rounded(rate)} false alarm{'' if rounded(rate) == '1' else 's'} a day"


def achieved(figures: IncidentFigures, in_full: bool = True) -> str:
    """Return what a tool catches, how soon and for how much work, as the rest of a sentence."""
    said = f"catches {figures.caught:,}"
    if in_full:
        said += f" of {figures.total:,} incidents ({percent(figures.recall, 0)})"
    if figures.caught:
        said += f" after a median delay of {duration(figures.median_delay_seconds)}"
    if not figures.false_alarms:
        return f"{said}, with no false alarm"
    said += f", with {per_day(figures.false_alarms_per_day)}"
    if in_full:
        alerts = counted(figures.alerts_outside, "alert")
        said += f" ({figures.false_alarms:,} in all, from {alerts})"
    return said


def how_counted(timeline: Timeline) -> str:
    """Return what a false alarm and a stretch are."""
    shortest, median, longest = map(duration, timeline.stretch_seconds)
    length = median
    if not timeline.stretch_was_set:
        spread = f", from {shortest} to {longest}" if shortest != longest else ""
        length = f"the incidents' lengths (typically {median}{spread}; --stretch sets one)"
    streams = f", over all {timeline.streams:,} streams," if timeline.streams > 1 else ""
    return (
        f"False alarms are the alerts outside incidents{streams} in "
        f"{duration(timeline.days * 86_400)}; those within {duration(timeline.merge_seconds)} of "
        "each other are one, counted again each hour. For the false-positive rate, quiet time is "
        f"cut into {timeline.stretches:,} stretches of {length}."
    )
