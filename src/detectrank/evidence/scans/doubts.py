"""The doubts about scanners that only all of them together, or the user's options, can tell."""

from dataclasses import replace

from detectrank.evidence.options import MatchingOptions
from detectrank.methods.matching.doubts import other_lines, unpaired_checks
from detectrank.methods.matching.near_misses import Surroundings, misses
from detectrank.model.scored import ScoredScans


def with_doubts(scored: ScoredScans, around: Surroundings, options: MatchingOptions) -> ScoredScans:
    """Return the scans with all their doubts, or with none if the user takes them as they are."""
    key, scans = around.key, scored.scans
    further = []
    if any(case.checks for case in key.cases):
        rows = key.cases + key.unmarked
        further.append(unpaired_checks([scan.table for scan in scans], rows))
    if key.one_line_each and options.get("line_tolerance") is None:
        further.append([other_lines(misses(s, key.cases, around), key.cases) for s in scans])
    doubted = []
    for scan, *found in zip(scans, *further, strict=True):
        problems = [*scan.problems, *filter(None, found)]
        if options.get("accept_unmatched"):
            problems = [replace(problem, doubts=()) for problem in problems]
        doubted.append(replace(scan, problems=problems))
    return replace(scored, scans=doubted)
