"""How close each finding came to a case, and each case to a finding."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from detectrank.methods.matching.policies import Policy
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.explanation import REASON_ORDER, CaseAccount, FindingAccount
from detectrank.model.matches import Match
from detectrank.model.scan import LEFT_OUT, Case, Key
from detectrank.model.scored import ScoredScan
from detectrank.model.urls import url_path

NEAR_LINES = 20
_CLOSENESS = {reason: place for place, reason in enumerate(REASON_ORDER)}


def accounts(
    scan: ScoredScan, cases: list[Case], key: Key, policy: Policy
) -> tuple[list[CaseAccount], list[FindingAccount]]:
    """Return an account of every case, and of every row of the match table."""
    unread = set(scan.unread)
    wide = KeyIndex(key, policy.where.with_tolerance(policy.line_tolerance + NEAR_LINES))
    namesakes = defaultdict(list)
    for name, there in sorted(wide.places(wide.projects), key=lambda each: each[1].members[0]):
        namesakes[posixpath.basename(name)].append(there)
    of_cases = [
        CaseAccount(case, bool(flagged), "unread" if case.id in unread else "nothing")
        for case, flagged in zip(cases, scan.settings[0].flagged[: len(cases)], strict=True)
    ]

    def near(match: Match) -> Iterator[tuple[int, str, int]]:
        yield from ((at, "match", 0) for at in match.cases if at < len(cases))
        location = match.location or ""
        here = wide.find(match.project, location)
        for each in [here] if here else namesakes.get(posixpath.basename(location), ()):
            for place in each.near(match):
                at, case = wide.owner(place), wide.cases[place]
                if at >= len(cases) or at in match.cases:
                    continue
                if found := _relation(match, case, each.distance(case, match.line), policy):
                    if here:
                        yield at, *found
                    elif found[0] == "taken":
                        yield at, "other-folder", 0

    of_findings = []
    for match, entry in zip(scan.table.rows, scan.ledger, strict=True):
        best = FindingAccount(entry, "nothing")
        for at, reason, apart in near(match):
            if _is_closer(reason, apart, best):
                best = FindingAccount(entry, reason, cases[at], apart)
            if _is_closer(reason, apart, of_cases[at]):
                of_cases[at] = CaseAccount(cases[at], of_cases[at].flagged, reason, entry, apart)
        of_findings.append(best)
    return of_cases, of_findings


def _is_closer(reason: str, apart: int, than: CaseAccount | FindingAccount) -> bool:
    return (_CLOSENESS[reason], apart) < (_CLOSENESS[than.reason], than.lines_apart)


def _relation(
    match: Match, case: Case, apart: int | None, policy: Policy
) -> tuple[str, int] | None:
    """Return why a finding does not flag a case of its place, unless it is wrong in two ways."""
    mismatch = policy.what.mismatch(match, case)
    if apart is None or apart > policy.line_tolerance:
        if match.cases or mismatch:
            return None
        return ("no-line", 0) if apart is None else ("other-line", apart)
    if mismatch:
        return mismatch, 0
    if match.fate in LEFT_OUT:
        return match.fate, 0
    if case.package and not match.candidates:
        return "other-version", 0
    if case.parameter not in (None, match.parameter):
        return "other-parameter", 0
    return "other-route" if _is_on_another_route(match, case) else "taken", 0


def _is_on_another_route(match: Match, case: Case) -> bool:
    if not case.url or match.line or url_path(match.location or "") != url_path(case.url):
        return False
    return bool(match.cases) or match.fate in ("other-route", "outside-key", "ambiguous-path")
