"""Records as CSV that a spreadsheet opens without running anything."""

import csv
import io
from collections.abc import Mapping, Sequence

from detectrank.errors import one_line


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
    """Return the records under a header of all their keys. A missing value is an empty cell."""
    columns = list(dict.fromkeys(name for record in records for name in record))
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(record.get(name)) for name in columns] for record in records)
    return buffer.getvalue()


def _inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
