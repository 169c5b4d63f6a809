"""What a scanner would flag at each floor of severity and confidence."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import product

import numpy as np

from detectrank.methods.matching.ledger import Grade, Tally, take
from detectrank.methods.matching.pooling import Unlisted
from detectrank.model.names import fold
from detectrank.model.scan import Setting

# The words that tools use, from the least to the most. Those of one rung are equals.
_RUNGS = (
    "info, information, informational",
    "note, low, minor, weak, tentative, of concern, experimental",
    "medium low",
    "warning, medium, moderate, major, firm, troubling",
    "medium high",
    "error, high, certain, scary",
    "critical, very high, confirmed, scariest",
    "blocker",
)
_RANKS = {fold(word): rank for rank, words in enumerate(_RUNGS, 1) for word in words.split(", ")}
# Burp and ZAP write this over the grade of what a person dismissed. A floor that dropped such a
# finding would credit the tool with that person's work.
_DISMISSED = "false positive"


def rank(word: str | None) -> int:
    """Return the rung of a severity or confidence. An unknown word is below them all."""
    return _RANKS.get(fold(_plain(word)), 0)


def _reaches(word: str | None, floor: int) -> bool:
    return rank(word) >= floor or _plain(word) == _DISMISSED


def _plain(word: str | None) -> str:
    return unicodedata.normalize("NFKC", word or "").lower().strip(" .")


def settings_of(tally: Tally, cases: int, rows: Mapping[Unlisted, Unlisted]) -> list[Setting]:
    """Return "all findings", then each stricter floor that flags something else, loosest first."""
    grades = {*tally.flagged, *tally.strays, *(grade for grade, _, _ in tally.claims)}
    severities = _floors("severity", (severity for severity, _ in grades))
    confidences = _floors("confidence", (confidence for _, confidence in grades))
    settings: dict[tuple[bytes, int], Setting] = {}
    for (least_confidence, of_confidence), (least_severity, of_severity) in product(
        confidences, severities
    ):
        kept = {
            g
            for g in (*grades, *tally.unmarked, *tally.unlisted)
            if _reaches(g[0], least_severity) and _reaches(g[1], least_confidence)
        }
        hits, strays = _outcome(tally, kept.__contains__)
        flagged = np.zeros(cases, dtype=np.bool_)
        flagged[list(hits)] = True
        if hits or strays or not settings:
            name = ", ".join(filter(None, (of_severity, of_confidence))) or "all findings"
            unjudged = frozenset().union(
                *(tally.unmarked.get(grade, ()) for grade in kept),
                (rows.get(each, each) for grade in kept for each in tally.unlisted.get(grade, ())),
            )
            setting = Setting(name, flagged, strays, unjudged)
            settings.setdefault((flagged.tobytes(), strays.total()), setting)
    first, *others = settings.values()
    return [first, *sorted(others, key=lambda each: -int(each.flagged.sum()) - each.stray_alarms)]


def _floors(scale: str, words: Iterable[str | None]) -> list[tuple[int, str]]:
    """Return the rank and the name of each floor that drops something, after that of no floor."""
    named = {rank(word): word for word in sorted(set(map(_plain, words)) - {_DISMISSED})}
    stricter = sorted(named)[1:]
    floors = [(each, f"{scale} {named[each]} or above") for each in stricter]
    if scale == "confidence" and stricter and stricter[-1] >= _RANKS["high"]:
        floors[-1] = (stricter[-1], f"{scale} {named[stricter[-1]]}")
    return [(0, ""), *floors]


def _outcome(tally: Tally, keeps: Callable[[Grade], bool]) -> tuple[set[int], Counter[str | None]]:
    """Return the cases that are flagged, and each project's stray false alarms."""
    hits = set().union(*(cases for grade, cases in tally.flagged.items() if keeps(grade)))
    spots = set().union(*(spots for grade, spots in tally.strays.items() if keeps(grade)))
    strays = Counter(project for project, _ in spots)
    strays.update(at for grade, at, fits in tally.claims if keeps(grade) and not take(fits, hits))
    return hits, strays
