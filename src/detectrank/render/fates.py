"""What each fate of a finding means, and each reason for a miss."""

from detectrank.errors import counted
from detectrank.model.scan import Case

FATES = {
    "caught": "It matches a vulnerable case.",
    "false-alarm": "It matches a safe case.",
    "repeat": "Earlier findings used up the cases that it matches.",
    "unmarked": "It matches a row of the key that is marked neither true nor false.",
    "other-cwe": "It is at a case, but names another weakness.",
    "other-line": "It is in a file of the key, but on no case's lines.",
    "other-parameter": "It is at a URL of the key, but does not name a case's parameter.",
    "other-route": "It is at a path of the key, but its query is that of no one case.",
    "other-advisory": "It is of a package of the key, but names no case's advisory.",
    "other-version": "It names a case's advisory, but in another version or package.",
    "other-check": "It is at a case, but its rule checks something else.",
    "outside-key": "Its file, URL or package is not in the key.",
    "ambiguous-path": "Its path may or may not be a file of the key.",
    "no-location": "It names no file or URL.",
    "no-cwe": "Its rule has no CWE, in the report or in a rule map.",
    "filtered": "The benchmark's scorer leaves it out, or a key of code cannot judge its package.",
    "suppressed": "It was suppressed or dismissed.",
    "passed": "It records a check that found nothing wrong.",
    "absent": "It was in an earlier scan and is gone.",
}
REASONS = {
    "match": "matched",
    "suppressed": "right place and CWE, but suppressed",
    "passed": "right place and CWE, but the check passed",
    "absent": "right place and CWE, but only in an earlier scan",
    "filtered": "right place and CWE, but the benchmark's scorer leaves it out",
    "taken": "right place and CWE, but counted once already or for another case",
    "related-cwe": "right place and a related CWE, which --match related accepts",
    "no-cwe": "right place, but the rule has no CWE (see --rule-map)",
    "other-cwe": "right place, but another CWE",
    "other-parameter": "right URL and CWE, but not this parameter",
    "other-route": "right path and CWE, but another route or host",
    "other-version": "right advisory, but another version or package",
    "other-check": "right place, but another check (see --rule-map)",
    "other-line": "right CWE, but out of range (see --line-tolerance)",
    "no-line": "right file and CWE, but no line",
    "other-folder": "right file name, line and CWE, but another folder",
    "unread": "the scanner could not fully read the file",
    "nothing": "nothing near",
}


def reason_words(reason: str, case: Case | None, lines_apart: int | None = None) -> str:
    """Return why a finding does not flag a case, with how far off it is if that is given."""
    words = REASONS[reason]
    if case and not case.cwes:
        words = words.replace("right CWE", "right file").replace(" and CWE", "")
    if lines_apart is None:
        return words
    lines = counted(lines_apart, "line")
    return words.replace("out of range", f"{lines} out of range")
