"""Tables of counts or of rates, and confusion matrices, among a command's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from detectrank import limits
from detectrank.evidence.counts.dataset import counts_datasets
from detectrank.evidence.counts.recognise import headings_of
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request
from detectrank.model.notes import Note
from detectrank.model.points import OperatingPoints
from detectrank.readers.confusion_matrix import read_matrix
from detectrank.readers.counts import is_counts, is_rates, read_counts, read_rates
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.tables.table import InputTable

_RANKED_ROWS = replace(
    limits.TOOLS,
    unit="tools, as each row of a table is ranked like one",
    remedy="Keep fewer settings, or choose among them with tune",
)


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    for given in inputs:
        assert given.table is not None
        loaded.record(given.source, "table")
        tools, is_counted = _read(given, given.table, request)
        if not request.for_tuning:
            _RANKED_ROWS.check(sum(len(own.settings) for own in tools.values()), given.source.label)
        if not is_counted and not request.for_tuning:
            _check_rates(given, request)
            loaded.notes.append(Note("rates-at-face-value"))
        loaded.datasets += counts_datasets(
            tools,
            given.name,
            given.source.name,
            row_each=not request.for_tuning,
            is_counted=is_counted,
        )


def _check_rates(given: GivenInput, request: Request) -> None:
    if request.metrics.base_rate is None:
        cause = "rates do not tell what share of events are attacks, which precision depends on"
        raise given.source.error(cause, "Give your own share with --base-rate, such as 0.01")


def _read(
    given: GivenInput, table: InputTable, request: Request
) -> tuple[dict[str, OperatingPoints], bool]:
    """Return each tool's points, and whether they were counted."""
    headings = headings_of(given)
    if is_counts(headings):
        return read_counts(table), True
    if is_rates(headings):
        return read_rates(table), False
    labelling = Labelling.of(request.options.get("positive"), request.options.get("negative"))
    return {Path(given.source.name).stem: read_matrix(table, labelling)}, True
