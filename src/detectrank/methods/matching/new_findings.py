"""The unjudged findings that a scan has and an earlier one had not."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from detectrank.model.locations import shown_rule
from detectrank.model.scan import LEFT_OUT, LedgerEntry
from detectrank.model.urls import url_path

_JUDGED = ("caught", "false-alarm", "repeat")
_UNJUDGED_BY_A_COMPLETE_KEY = ("unmarked", "ambiguous-path", "no-cwe")

_Counts = Counter[tuple[str, Hashable]]  # by rule, and by file or page


def new_unjudged(
    before: Iterable[LedgerEntry],
    now: Iterable[LedgerEntry],
    unjudged_now: Mapping[str, int],
    complete_key: bool,
) -> dict[str, int]:
    """Return how many unjudged findings each rule has gained, the most first.

    Lines are not compared. A rule has new ones in a file or page where it has both more unjudged
    findings and more findings in all, so that one which moved off its case is not new either.
    """
    (live_before, open_before), (live, still_open) = (
        _counted(ledger, complete_key) for ledger in (before, now)
    )
    gained: Counter[str] = Counter()
    for (rule, _), number in ((live - live_before) & (still_open - open_before)).items():
        gained[rule] += number
    # A ledger does not tell which findings without a CWE a complete key made false alarms.
    gained &= Counter(unjudged_now)
    return dict(sorted(gained.items(), key=lambda each: (-each[1], each[0])))


def _counted(ledger: Iterable[LedgerEntry], complete_key: bool) -> tuple[_Counts, _Counts]:
    """Return the live findings, and those of them that are unjudged."""
    live: _Counts = Counter()
    unjudged: _Counts = Counter()
    for entry in ledger:
        if entry.fate in LEFT_OUT:
            continue
        location = entry.location or ""
        page = url_path(location) if "://" in location else location
        # An older baseline may have more of a rule's folders in its name.
        rule = shown_rule(entry.rule or "")
        group = rule, (entry.project, page, entry.parameter)
        live[group] += 1
        if entry.fate in _UNJUDGED_BY_A_COMPLETE_KEY or not (complete_key or entry.fate in _JUDGED):
            unjudged[group] += 1
    return live, unjudged
