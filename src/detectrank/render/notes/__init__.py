"""Notes and problems in words. Each subject has a module with the `WORDS` for its codes."""

from detectrank.errors import listed
from detectrank.model.notes import Note, Problem
from detectrank.render.document import capitalised
from detectrank.render.notes import alerts, empty_files, incidents, rankings, scans, scores, topics

WORDS = alerts.WORDS | incidents.WORDS | rankings.WORDS | scans.WORDS | topics.WORDS | scores.WORDS
WORDS |= empty_files.WORDS
_REMEDIES = empty_files.REMEDIES | scans.REMEDIES | topics.REMEDIES | alerts.REMEDIES
_REMEDIES |= incidents.REMEDIES
IN_DOUBT = "the inputs leave open which cases were caught"


def worded(note: Note) -> str:
    return WORDS[note.code](**note.values)


def cause(problem: Problem) -> str:
    where = f"in {listed(problem.projects, 3)}, " if problem.projects else ""
    return where + worded(problem)


def remedy(problem: Problem) -> str:
    """Return what to do about a problem that stops the work."""
    return f"{_REMEDIES[problem.code]}; --accept-unmatched scores it as it is"


def how_to_settle(doubt: str) -> str:
    """Return what to do about the problem that keeps a verdict from naming a winner."""
    return f"{_REMEDIES[doubt]}. To take the counts as they are, pass --accept-unmatched."


def sentence(problem: Problem) -> str:
    return f"{capitalised(cause(problem))}."
