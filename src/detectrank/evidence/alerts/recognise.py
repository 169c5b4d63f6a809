"""Which inputs are alert logs."""

from collections.abc import Sequence

from detectrank.evidence.inputs import GivenInput, Request
from detectrank.evidence.options import label_of
from detectrank.readers.logs.formats import TABLE, log_format
from detectrank.readers.tables.header import IsHeader, has
from detectrank.readers.tables.read import find_table


def headers(request: Request) -> Sequence[IsHeader]:
    return ()  # the registry of log formats finds a table of alerts


def accepts(given: GivenInput, request: Request) -> bool:
    """Tell an alert log. A table that has labels of its own is none."""
    known = log_format(given.source)
    if known is TABLE:
        return find_table(given.source, has(label_of(request.options))) is None
    return known is not None
