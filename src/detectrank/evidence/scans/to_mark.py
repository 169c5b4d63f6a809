"""A key's table as the rows that are still to mark."""

import numpy as np

from detectrank.methods.marking.allocation import marking_order
from detectrank.methods.marking.sample import DraftSample
from detectrank.model.key_sheet import MarkedSheet
from detectrank.model.marking import DISPUTE


def rows_in_use(key: MarkedSheet) -> list[int]:
    return list(range(len(key.cases)))


def rows_to_mark(key: MarkedSheet) -> list[int]:
    """Return the positions of the unmarked rows, in the order in which to mark them.

    Disputed rows come first. They are the hard ones, so a sample without them would be skewed.
    """
    rows, cells, found_by = rows_in_use(key), key.sheet.rows, key.sheet.heading("found_by")
    sample = DraftSample(
        [key.cases[row] for row in rows],
        np.array([key.marks[row] is not None for row in rows], dtype=bool),
        [cells[row].get(found_by, "").strip() for row in rows],
    )
    order = (rows[at] for at in marking_order(sample))
    return sorted(order, key=lambda row: not cells[row].get(DISPUTE))
