"""A draft key as a table to mark."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from detectrank.errors import listed
from detectrank.methods.matching.same_flaw import has_other_names
from detectrank.model.draft import Draft, DraftRow
from detectrank.model.triage import marks_in
from detectrank.render.spreadsheet import to_csv


def draft_csv(draft: Draft) -> str:
    """Return the draft as CSV, without the columns that no row needs."""
    rows = [structs.asdict(row) for row in draft.rows]
    for row in rows:
        row["vulnerable"] = {True: "true", False: "false"}.get(row["vulnerable"])
    used = [name for name in rows[0] if name == "vulnerable" or any(row[name] for row in rows)]
    return to_csv([{name: row[name] for name in used} for row in rows])


def draft_notes(rows: Sequence[DraftRow]) -> Iterator[str]:
    """Yield what was decided for the user in these rows, and what was left to them."""
    cwes = {row.cwe for row in rows if " " in row.cwe}
    joined = {cell for cell in cwes if has_other_names(tuple(int(c[4:]) for c in cell.split()))}
    if ids := [row.id for row in rows if row.cwe in joined]:
        yield (
            f"Rows that accept different CWEs as names of one flaw: {len(ids):,} "
            f"({listed(ids, 3)}). To split one, copy it under a new id and give each its own CWE."
        )
    if marked := sum(row.vulnerable is not None for row in rows):
        yield f"Rows marked from the reports' own triage: {marked:,}."
    if ids := [row.id for row in rows if row.triage and len(marks_in(row.triage)) > 1]:
        yield f"Left unmarked, as their triage conflicts: {listed(ids, len(ids))}."
