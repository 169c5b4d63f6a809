"""Tables of counts or of rates among a command's inputs."""

from collections.abc import Sequence

from detectrank.evidence.counts.dataset import counts_datasets
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request
from detectrank.evidence.options import label_of
from detectrank.model.names import normalise
from detectrank.readers.counts import is_counts, is_rates, read_counts, read_rates
from detectrank.readers.tables.header import IsHeader, has


def headers(request: Request) -> Sequence[IsHeader]:
    return is_counts, is_rates


def accepts(given: GivenInput, request: Request) -> bool:
    headings = _headings(given)
    is_labelled = has(label_of(request.options))(headings)
    return not is_labelled and (is_counts(headings) or is_rates(headings))


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    for given in inputs:
        assert given.table is not None
        loaded.record(given.source, "table")
        is_counted = is_counts(_headings(given))
        if not is_counted and not request.for_tuning:
            raise given.source.error(
                "this table has rates but no counts", "Give it to detectrank tune"
            )
        loaded.datasets += counts_datasets(
            read_counts(given.table) if is_counted else read_rates(given.table),
            given.name,
            given.source.name,
            row_each=not request.for_tuning,
            is_counted=is_counted,
        )


def _headings(given: GivenInput) -> list[str]:
    return [] if given.table is None else [normalise(column) for column in given.table.columns]
