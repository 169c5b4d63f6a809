"""A draft key as a table to mark."""

from msgspec import structs

from detectrank.model.scan import Draft
from detectrank.render.spreadsheet import to_csv


def draft_csv(draft: Draft) -> str:
    """Return the draft as CSV, without the columns that no row needs."""
    rows = [structs.asdict(row) for row in draft.rows]
    used = [name for name in rows[0] if name == "vulnerable" or any(row[name] for row in rows)]
    return to_csv([{name: row[name] for name in used} for row in rows])
