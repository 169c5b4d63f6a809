"""The incidents in a truth or in labels, and the signals that logs and score tables give."""

from collections.abc import Sequence

import numpy as np

from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.model.alerts import Alerts
from detectrank.model.signals import Incidents, Signal, TimedRows
from detectrank.readers.incidents import read_incidents, table_of_incidents
from detectrank.readers.source import Source

APART = (
    "Compare them apart or, if each row of a labelled table is an event, pass --independent-rows"
)


def found_incidents(loaded: LoadedInputs, truth: Source, request: Request) -> bool:
    """Read the truth if it is a table of incidents, and tell whether it is."""
    if table := table_of_incidents(truth):
        loaded.record(truth, "truth")
        loaded.incidents = read_incidents(table, request.clock)
    return table is not None


def add_labelled(loaded: LoadedInputs, incidents: Incidents, signals: Sequence[Signal]) -> None:
    """Add the incidents that a table's own labels form. Other tables must form the same."""
    known = loaded.incidents or incidents
    if not all(map(np.array_equal, (known.start, known.end), (incidents.start, incidents.end))):
        cause = "its attacks form other incidents than those of the other inputs"
        raise InputError(cause, APART, file=signals[0].origin)
    loaded.incidents = known
    loaded.signals += signals


def signal_of(alerts: Alerts) -> Signal:
    return Signal(
        name=alerts.tool,
        origin=alerts.origin,
        rows=TimedRows(alerts.time, False, alerts.stream, alerts.rule),
        level=alerts.grade.astype(float),
        settings={name: float(grade) for grade, name in enumerate(alerts.floors)},
        from_empty_file=alerts.from_empty_file,
    )
