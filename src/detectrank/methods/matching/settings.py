"""What a scanner would flag at each floor of severity and confidence."""

import unicodedata
from collections.abc import Iterable
from functools import cache, partial
from itertools import product
from operator import attrgetter

import numpy as np

from detectrank.methods.matching.how_many import HowMany
from detectrank.methods.matching.unjudged import RowsToMark
from detectrank.model.matches import Grade, MatchTable
from detectrank.model.names import normalise
from detectrank.model.scored import ScanSetting

# The words that tools use, from the least to the most. Those of one level are equals.
_LEVELS = (
    "info, information, informational",
    "note, low, minor, weak, tentative, of concern, experimental",
    "medium low",
    "warning, medium, moderate, major, firm, troubling",
    "medium high",
    "error, high, certain, scary",
    "critical, very high, confirmed, scariest",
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
    table: MatchTable, how_many: HowMany, cases: int, to_mark: RowsToMark
) -> list[ScanSetting]:
    """Return "all findings", then each stricter floor that flags something else, loosest first."""
    counted = [match for match in table.rows if match.counts_as in {"flag", "stray"}]
    grades = {match.grade for match in counted}
    outcome_of = how_many.outcomes(counted, by=attrgetter("grade"))
    severities = _floors("severity", (severity for severity, _ in grades))
    confidences = _floors("confidence", (confidence for _, confidence in grades))
    settings: dict[tuple[bytes, int], ScanSetting] = {}
    for (least_confidence, of_confidence), (least_severity, of_severity) in product(
        confidences, severities
    ):
        keeps = cache(partial(_is_above, least_severity, least_confidence))
        hits, strays = outcome_of(set(filter(keeps, grades)))
        flagged = np.zeros(cases, dtype=np.bool_)
        flagged[list(hits)] = True
        counts = flagged.tobytes(), strays.total()
        if (hits or strays or not settings) and counts not in settings:
            name = ", ".join(filter(None, (of_severity, of_confidence))) or "all findings"
            settings[counts] = ScanSetting(name, flagged, strays, partial(to_mark.of, table, keeps))
    first, *others = settings.values()
    return [first, *sorted(others, key=lambda each: -int(each.flagged.sum()) - each.stray_alarms)]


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
