"""Which inputs are tables of counts or of rates, or confusion matrices."""

from collections.abc import Sequence

from detectrank.evidence.inputs import GivenInput, Request
from detectrank.evidence.options import label_of
from detectrank.model.names import normalise
from detectrank.readers.confusion_matrix import is_matrix
from detectrank.readers.counts import is_counts, is_rates
from detectrank.readers.tables.header import IsHeader, has


def headers(request: Request) -> Sequence[IsHeader]:
    return is_counts, is_rates, is_matrix


def accepts(given: GivenInput, request: Request) -> bool:
    headings = headings_of(given)
    is_labelled = has(label_of(request.options))(headings)
    return not is_labelled and any(test(headings) for test in headers(request))


def headings_of(given: GivenInput) -> list[str]:
    if (table := given.table) is None:
        return []
    return ["" if column in table.unnamed else normalise(column) for column in table.columns]
