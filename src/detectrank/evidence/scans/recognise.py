"""Which inputs are scanner reports."""

from collections.abc import Sequence

from detectrank.evidence.inputs import GivenInput, Request
from detectrank.evidence.options import DEFAULT_LABEL, label_of
from detectrank.readers.reports.formats import is_report
from detectrank.readers.tables.header import IsHeader, has
from detectrank.readers.tables.read import find_table


def headers(request: Request) -> Sequence[IsHeader]:
    return ()  # the registry of report formats finds a table of findings


def accepts(given: GivenInput, request: Request) -> bool:
    """Tell a report. A table with the label column that the user named is none."""
    label = label_of(request.options)
    return is_report(given.source) and (
        label == DEFAULT_LABEL or find_table(given.source, has(label)) is None
    )
