"""How close each finding came to a case, and each case to a finding."""

import posixpath
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache, cached_property

from msgspec import Struct

from detectrank.methods.matching.policies import Policy
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.methods.matching.where.packages import shown_package
from detectrank.methods.matching.where.places import MOST_COMPARED, CasesAt, Labels
from detectrank.model.evaluation import Miss
from detectrank.model.explanation import REASON_ORDER, CaseAccount, FindingAccount
from detectrank.model.matches import Match
from detectrank.model.scan import LEFT_OUT, Case, Finding, Key
from detectrank.model.scored import ScoredScan
from detectrank.model.urls import url_path

NEAR_LINES = 20
_CLOSENESS = {reason: place for place, reason in enumerate(REASON_ORDER)}


class Surroundings(Struct, frozen=True, dict=True):
    """The cases of a key that lie near a finding."""

    key: Key
    policy: Policy

    @cached_property
    def wide(self) -> KeyIndex:
        policy = self.policy
        return KeyIndex(self.key, policy.where.with_tolerance(policy.line_tolerance + NEAR_LINES))

    @cached_property
    def _namesakes(self) -> dict[str, list[CasesAt]]:
        namesakes, wide = defaultdict(list), self.wide
        for name, there in sorted(wide.places(wide.projects), key=lambda each: each[1].members[0]):
            namesakes[posixpath.basename(name)].append(there)
        # A name that many files have, such as main.tf, is no sign that one of them was meant.
        return {name: some for name, some in namesakes.items() if len(some) <= MOST_COMPARED}

    @cached_property
    def _labels(self) -> Labels:
        return list(map(self.policy.what.labels, self.wide.cases))

    def places(self, project: str | None, location: str | None) -> tuple[Sequence[CasesAt], bool]:
        """Return the key's place at a location, or else its namesakes, and whether it is that."""
        if here := self.wide.find(project, location or ""):
            return [here], True
        return self._namesakes.get(posixpath.basename(location or ""), ()), False

    def near(
        self,
        match: Match,
        places: Sequence[CasesAt],
        is_here: bool,
        wanted: Container[int],
        seen: set[int],
    ) -> Iterator[tuple[int, str, int]]:
        """Yield each wanted case that a finding nearly flags, why it does not, and how far off."""
        wide = self.wide
        for each in places:
            for place in self._within(each, match, seen) if match.topic else each.near(match):
                at, case = wide.owner(place), wide.cases[place]
                if at not in wanted or at in match.cases:
                    continue
                if found := _relation(match, case, each.distance(case, match.line), self.policy):
                    if is_here:
                        yield at, *found
                    elif found[0] == "taken":
                        yield at, "other-folder", 0

    def _within(self, place: CasesAt, match: Match, seen: set[int]) -> Sequence[int]:
        """Return the cases near an advisory or a check, without pairing each with each finding.

        A long list of cases is gone through once, which `seen` records. After that a finding is
        compared with the cases that it fits, and with one of the rest.
        """
        near_lists = place.near_lists(match)
        if sum(map(len, near_lists)) <= MOST_COMPARED:
            return place.near(match)
        finding = Finding(package=shown_package(match.location or ""), resource=match.resource)
        found = set(place.fit(finding, match.line, match.accepted, self._labels)[1])
        for some in near_lists:
            found.update(some[:1] if len(some) > MOST_COMPARED and id(some) in seen else some)
            seen.add(id(some))
        return sorted(found)


def misses(scan: ScoredScan, cases: list[Case], around: Surroundings) -> list[Miss]:
    """Return what `accounts` says of the missed cases, but for those with nothing near."""
    unread, flagged = set(scan.unread), scan.settings[0].flagged.tolist()
    missed = {at for at, case in enumerate(cases) if case.vulnerable and not flagged[at]}
    found = {at: Miss(cases[at].id, "unread") for at in missed if cases[at].id in unread}

    @cache
    def with_misses(project: str | None, location: str | None) -> tuple[list[CasesAt], bool]:
        places, is_here = around.places(project, location)
        owner = around.wide.owner
        return [p for p in places if not missed.isdisjoint(map(owner, p.members))], is_here

    seen: set[int] = set()
    for row, match in enumerate(scan.table.rows if missed else ()):
        places, is_here = with_misses(match.project, match.location)
        for at, reason, apart in (
            around.near(match, places, is_here, missed, seen) if places else ()
        ):
            if at not in found or _is_closer(reason, apart, found[at]):
                found[at] = Miss(cases[at].id, reason, row, apart)
    return [found[at] for at in sorted(found)]


def accounts(
    scan: ScoredScan, cases: list[Case], key: Key, policy: Policy
) -> tuple[list[CaseAccount], list[FindingAccount]]:
    """Return an account of every case, and of every row of the match table."""
    unread, around = set(scan.unread), Surroundings(key, policy)
    of_cases = [
        CaseAccount(case, bool(flagged), "unread" if case.id in unread else "nothing")
        for case, flagged in zip(cases, scan.settings[0].flagged[: len(cases)], strict=True)
    ]

    seen: set[int] = set()

    def near(match: Match) -> Iterator[tuple[int, str, int]]:
        yield from ((at, "match", 0) for at in match.cases if at < len(cases))
        places, is_here = around.places(match.project, match.location)
        yield from around.near(match, places, is_here, range(len(cases)), seen)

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


def _is_closer(reason: str, apart: int, than: CaseAccount | FindingAccount | Miss) -> bool:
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
