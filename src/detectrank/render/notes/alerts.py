"""The words for the problems and notes of alert logs and flows, by their codes."""

from collections.abc import Callable

from detectrank.errors import counted, listed, quoted
from detectrank.model.alerts import ZONES_APART
from detectrank.model.times import SECOND, iso_time

_HOUR, _QUARTER_HOUR, _DAY = 3600, 900, 86400


def _met(alerts: int, met: int) -> str:
    some = f"only {met:,}" if met else "none"
    return f"{some} of its {counted(alerts, 'alert')} met a flow"


def _shifted(alerts: int, met: int, seconds: int, then: int) -> str:
    size = abs(seconds)
    shift, cause = counted(size / _HOUR, "hour"), "a wrong time zone"
    if size % _QUARTER_HOUR:
        shift, cause = (
            counted(size, "second"),
            "a clock that is off, or a capture that was replayed",
        )
    elif size * SECOND > ZONES_APART:
        shift += f" (about {counted(round(size / _DAY), 'day')})"
        cause = "a wrong year, or the day and the month swapped"
    way = "later" if seconds > 0 else "earlier"
    return f"{_met(alerts, met)}; {shift} {way}, {then:,} would. The likely cause is {cause}"


def _other_days(alerts: int, met: int, first: int, last: int, start: int, end: int) -> str:
    times = [
        iso_time(each)[: len("YYYY-MM-DDThh:mm")].replace("T", " ")
        for each in (first, last, start, end)
    ]
    return "{}: they run from {} to {}, and the flows from {} to {}".format(
        _met(alerts, met), *times
    )


def _flows(file: str, attack: int, benign: int, unlabelled: int) -> str:
    left_out = f" Left out, as neither: {counted(unlabelled, 'flow')}." if unlabelled else ""
    return f"Counts are of the flows in {file}: {attack:,} attack and {benign:,} benign.{left_out}"


def _groups(attacks: int, pairs: int) -> str:
    benign = f" and {counted(pairs, 'pair of hosts', 'pairs of hosts')} are" if pairs else ""
    return (
        f"Flows of one attack are not independent, so {counted(attacks, 'attack')}"
        f"{benign or (' is' if attacks == 1 else ' are')} resampled whole (see --group)."
    )


WORDS: dict[str, Callable[..., str]] = {
    "log-cut-off": lambda file: f"The last line of {quoted(file)} is cut off, and is left out.",
    "log-rotated": lambda files: (
        f"Read as one rotated log: {listed(files, 4)}. To compare them, give each as NAME=PATH."
    ),
    "severity-unordered": lambda file: (
        f"The severities in {quoted(file)} are numbers that could run either way, so they are not "
        "settings. Call the column priority if 1 is the most severe, or level if it is the least."
    ),
    "flows": _flows,
    "flow-groups": _groups,
    "no-alerts": lambda: "its log has no alerts",
    "alerts-shifted": _shifted,
    "alerts-of-other-days": _other_days,
    "alerts-without-five-tuples": lambda alerts, met: (
        f"{_met(alerts, met)}: most of the rest lack an address or a port"
    ),
    "alerts-at-other-times": lambda alerts, met: (
        f"{_met(alerts, met)}: most of the rest have a flow's addresses and ports, but not its time"
    ),
    "alerts-of-other-flows": lambda alerts, met: (
        f"{_met(alerts, met)}: most of the rest have addresses and ports that no flow has"
    ),
}
REMEDIES = {
    "alerts-shifted": "Check --zone, --year and --dates, and both clocks",
    "alerts-of-other-days": "Give the log and the flows of the same traffic",
    "alerts-without-five-tuples": "Judge it by time, against a table of incidents",
    "alerts-at-other-times": "Check both clocks, and the flows' ends or durations",
    "alerts-of-other-flows": "Check that both saw the same traffic, on the same side of any NAT",
}
