"""A partly marked draft, whose unmarked rows are estimated from the marked ones."""

from collections.abc import Iterator

import numpy as np
from msgspec import structs

from detectrank.methods.marking.estimate import DraftEstimate
from detectrank.methods.marking.sample import DraftSample
from detectrank.model.matches import MatchTable
from detectrank.model.notes import Note
from detectrank.model.scan import Key
from detectrank.model.scored import ScoredScans


def rows_to_estimate(key: Key) -> int:
    """Return how many unmarked rows a draft has from the tools' findings."""
    return sum(map(bool, key.found_by[len(key.cases) :]))


def with_estimated_rows(table: MatchTable, key: Key) -> MatchTable:
    """Return a table in which findings flag the drafted rows that they lie on, marked or not."""
    if not rows_to_estimate(key):
        return table
    return MatchTable(
        [
            structs.replace(row, counts_as="flag", candidates=row.cases)
            if row.fate == "unmarked" and any(key.found_by[case] for case in row.cases)
            else row
            for row in table.rows
        ]
    )


def estimate_of(scored: ScoredScans) -> DraftEstimate | None:
    if not scored.key.estimated_rows:
        return None
    scans = sorted(scored.scans, key=lambda scan: scan.name)
    return DraftEstimate(_sample(scored), [[s.flagged for s in scan.settings] for scan in scans])


def notes_on(estimate: DraftEstimate | None) -> Iterator[Note]:
    """Yield what makes an estimate less sure than its number of marks suggests."""
    if estimate is None:
        return
    sample = estimate.sample
    if in_order := int(np.count_nonzero(sample.is_marked & ~sample.is_sampled)):
        yield Note("marked-in-order", {"marks": in_order})
    has_marks = np.bincount(sample.stratum, sample.is_marked)[sample.stratum] > 0
    if without := int(np.count_nonzero(sample.is_drafted & ~has_marks)):
        yield Note("strata-without-marks", {"rows": without})


def _sample(scored: ScoredScans) -> DraftSample:
    rows, part = scored.rows, None
    if sum(each.role == "key" for each in scored.inputs) > 1:
        part = np.unique([case.project or "" for case in rows], return_inverse=True)[1].tolist()
    return DraftSample(rows, np.arange(len(rows)) < len(scored.cases), scored.found_by, part)
