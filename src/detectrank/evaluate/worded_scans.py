"""Scored scans as the commands use them: refused if they cannot be matched, or else worded."""

from collections.abc import Sequence
from dataclasses import replace

from detectrank.errors import InputError
from detectrank.evaluate.scans import Matching, match_reports
from detectrank.model.scored import ScoredScans
from detectrank.readers.source import Source
from detectrank.report.scan_notes import cause, remedy, sentence, worded


def score_scans(
    reports: Sequence[tuple[str | None, Source]],
    matching: Matching,
    *,
    sheet: str | None = None,
    group: str | None = None,
) -> ScoredScans:
    """Return what each tool flags. A report comes with its tool's name, or with None."""
    scored, _, _ = match_reports(reports, matching, sheet, group)
    return in_words(scored, matching.accept_unmatched)


def in_words(scored: ScoredScans, accept_unmatched: bool) -> ScoredScans:
    """Return the scans with a sentence for each problem and note, unless one stops the work."""
    for problem in (each for scan in scored.scans for each in scan.problem_codes):
        if problem.blocking and not accept_unmatched:
            raise InputError(cause(problem), remedy(problem), file=problem.file)
    scans = [replace(s, problems=list(map(sentence, s.problem_codes))) for s in scored.scans]
    return replace(scored, scans=scans, notes=list(map(worded, scored.note_codes)))
