"""What a scanner would flag at each floor of severity and confidence."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import product
from operator import attrgetter

import numpy as np

from detectrank.methods.matching.how_many import HowMany
from detectrank.methods.matching.unjudged import RowsToMark
from detectrank.model.arrays import Bools, Floats
from detectrank.model.matches import Grade
from detectrank.model.names import normalise
from detectrank.model.scored import RunOutcome, ScanRun, ScanSetting, ScoredScan

# The words that tools use, from the least to the most. Those of one level are equals.
_LEVELS = (
    "info, information, informational, negligible",
    "very low",
    "note, low, minor, weak, tentative, of concern, experimental, unverified",
    "medium low",
    "warning, medium, moderate, major, firm, troubling",
    "medium high",
    "error, high, certain, scary",
    "critical, very high, confirmed, verified, scariest",
    "blocker",
)
_RANKS = {
    normalise(word): rank for rank, words in enumerate(_LEVELS, 1) for word in words.split(", ")
}
# Burp and ZAP write this over the grade of what a person dismissed. A floor that dropped such a
# finding would credit the tool with that person's work.
_DISMISSED = "false positive"


def rank(word: str | None) -> int:
    """Return the level of a severity or confidence. An unknown word is below them all."""
    return _RANKS.get(normalise(_plain(word)), 0)


def _reaches(word: str | None, floor: int) -> bool:
    return rank(word) >= floor or _plain(word) == _DISMISSED


def _plain(word: str | None) -> str:
    return unicodedata.normalize("NFKC", word or "").lower().strip(" .")


def settings_of(
    scan: ScoredScan, how_many: HowMany, cases: int, to_mark: RowsToMark
) -> list[ScanSetting]:
    """Return "all findings", then each stricter floor that flags something else, loosest first."""
    runs = scan.each_run
    counted = [run.table.counted() for run in runs]
    grades = {match.grade for rows in counted for match in rows}
    outcomes_of = [how_many.outcomes(rows, by=attrgetter("grade")) for rows in counted]
    severities = _floors("severity", (severity for severity, _ in grades))
    confidences = _floors("confidence", (confidence for _, confidence in grades))
    settings: dict[tuple[bytes, float], ScanSetting] = {}
    for (least_confidence, of_confidence), (least_severity, of_severity) in product(
        confidences, severities
    ):
        keeps = cache(partial(_is_above, least_severity, least_confidence))
        kept = set(filter(keeps, grades))
        by_run = [outcome_of(kept) for outcome_of in outcomes_of]
        share, strays = mean_of_runs(runs, by_run, cases)
        counts = share.tobytes(), sum(strays.values())
        if (share.any() or strays or not settings) and counts not in settings:
            name = ", ".join(filter(None, (of_severity, of_confidence))) or "all findings"
            find_unjudged = partial(to_mark.of, scan.table, keeps)
            settings[counts] = ScanSetting(name, share, strays, by_run, find_unjudged)
    first, *others = settings.values()
    return [first, *sorted(others, key=lambda each: -float(each.share.sum()) - each.stray_alarms)]


def mean_of_runs(
    runs: Sequence[ScanRun], outcomes: Sequence[RunOutcome], cases: int
) -> tuple[Bools | Floats, dict[str | None, float]]:
    """Return the share of its project's runs that flag each case, and the mean strays."""
    sizes = Counter(run.projects for run in runs)
    flagging, among = np.zeros(cases, dtype=np.int64), np.ones(cases, dtype=np.int64)
    raised: dict[tuple[str | None, int], int] = Counter()
    for run, (flagged, strays) in zip(runs, outcomes, strict=True):
        rows = np.fromiter(flagged, np.int64, len(flagged))
        flagging[rows] += 1
        among[rows] = sizes[run.projects]
        for project, alarms in strays.items():
            raised[project, sizes[run.projects]] += alarms
    means: dict[str | None, float] = defaultdict(float)
    for (project, size), alarms in raised.items():
        means[project] += alarms / size
    return flagging / among if len(sizes) < len(runs) else flagging > 0, dict(means)


def _is_above(severity: int, confidence: int, grade: Grade) -> bool:
    return _reaches(grade[0], severity) and _reaches(grade[1], confidence)


def _floors(scale: str, words: Iterable[str | None]) -> list[tuple[int, str]]:
    """Return the rank and the name of each floor that drops something, after that of no floor."""
    named = {rank(word): word for word in sorted(set(map(_plain, words)) - {_DISMISSED})}
    stricter = sorted(named)[1:]
    floors = [(each, f"{scale} {named[each]} or above") for each in stricter]
    if scale == "confidence" and stricter and stricter[-1] >= _RANKS["high"]:
        floors[-1] = (stricter[-1], f"{scale} {named[stricter[-1]]}")
    return [(0, ""), *floors]
