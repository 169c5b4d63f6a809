"""A key's table as the rows that are still to mark."""

import numpy as np

from detectrank.methods.marking.allocation import marking_order
from detectrank.methods.marking.sample import DraftSample
from detectrank.model.key_sheet import CHANGED, OUT_OF_USE, MarkedSheet, is_sampled
from detectrank.model.marking import DISPUTE


def rows_in_use(key: MarkedSheet) -> list[int]:
    """Return the positions of the rows whose code is still there, one for each case."""
    same_as, firsts = key.sheet.heading("same_as"), {}
    for row, (case, cells) in enumerate(zip(key.cases, key.sheet.rows, strict=True)):
        name = case.project, cells.get(same_as, "").strip() or case.id
        if key.statuses[row] not in OUT_OF_USE and (name not in firsts or name[1] == case.id):
            firsts[name] = row
    return sorted(firsts.values())


def rows_to_mark(key: MarkedSheet) -> list[int]:
    """Return the positions of the unmarked rows, in the order in which to mark them.

    Disputed rows come first. They are the hard ones, so a sample without them would be skewed.
    So do rows whose code has changed, which count for nothing until they are marked.
    """
    if not (rows := rows_in_use(key)):
        return []
    cells = key.sheet.rows
    sample = DraftSample(
        [key.cases[row] for row in rows],
        np.array([key.marks[row] is not None for row in rows], dtype=bool),
        [_tools(key, row) for row in rows],
    )
    order = (rows[at] for at in marking_order(sample))
    return sorted(
        order, key=lambda row: not (cells[row].get(DISPUTE) or key.statuses[row] == CHANGED)
    )


def _tools(key: MarkedSheet, row: int) -> str:
    found_by, triage = (
        key.sheet.rows[row].get(key.sheet.heading(c), "") for c in ("found_by", "triage")
    )
    return found_by.strip() if is_sampled(key.marks[row], key.statuses[row], triage) else ""
