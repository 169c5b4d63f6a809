"""Matching cases that have no CWE: by advisory, by check or category, or by their place alone."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from typing import ClassVar

from msgspec import Struct

from detectrank.methods.matching import advisories
from detectrank.methods.matching.categories import Categories, check_name
from detectrank.methods.matching.what import Subject, What
from detectrank.model.matches import Match
from detectrank.model.names import normalise
from detectrank.model.scan import NO_CATEGORY, Case, Finding, RuleEntry, ToolRun

_ANYTHING = ("anything",)
_UNSORTED = ("any category",)  # which fits only while no rule map gives categories


def is_by_place(case: Case, has_categories: bool) -> bool:
    """Tell whether any finding at a case's place flags it, given whether rules have categories."""
    is_sorted = has_categories and case.category != NO_CATEGORY
    return not (case.cwes or case.advisories or case.checks or is_sorted)


class ByTopic(Struct, frozen=True):
    """Each case is matched by the most that it says of itself."""

    fields: ClassVar[tuple[str, ...]] = ("rule", "cwes", "tags", "aliases", "is_check")

    by_cwe: What | None  # for the cases that have one, if there are any

    def labels(self, case: Case) -> Collection[Hashable]:
        if case.advisories:
            return advisories.names_of(case.advisories + case.reported_aliases)
        if self.by_cwe and case.cwes:
            return self.by_cwe.labels(case)
        checks: list[Hashable] = [("check", check_name(check)) for check in case.checks]
        if case.category == NO_CATEGORY:
            return checks or [_ANYTHING]
        return [("category", normalise(case.category)), *(checks or [_UNSORTED])]

    def subjects(
        self, run: ToolRun, rule_map: Sequence[RuleEntry]
    ) -> Callable[[Finding, str | None], list[Subject]]:
        weaknesses = self.by_cwe.subjects(run, rule_map) if self.by_cwe else None
        categories = Categories(run.tool, rule_map)
        equals = defaultdict(set)  # the checks of every tool, by category
        for entry in rule_map:
            if entry.category:
                equals[normalise(entry.category)].add(("check", check_name(entry.rule)))
        always = frozenset([_ANYTHING] if equals else [_ANYTHING, _UNSORTED])

        @cache  # so that the rules of a category share one set, which has them all
        def in_categories(accepted: frozenset[Hashable], *sorts: str) -> frozenset[Hashable]:
            return accepted.union(*([("category", sort), *equals[sort]] for sort in sorts))

        def of(finding: Finding, status: str | None) -> list[Subject]:
            parts = weaknesses(finding, status) if weaknesses else []
            accepted: frozenset[Hashable] = always.union(*(part.accepted for part in parts))
            if finding.package and finding.rule:
                names = advisories.names_of((finding.rule, *finding.aliases))
                topic = advisories.best_first(advisories.identifying(names))[0]
                return [Subject((), accepted.union(names), status, True, topic, "other-advisory")]
            sorts = [normalise(category) for category in categories.of(finding)]
            own = check_name(finding.rule or "")
            accepted = in_categories(accepted, *sorts)
            if ("check", own) not in accepted:
                accepted |= {("check", own)}
            cwes = tuple(cwe for part in parts for cwe in part.cwes)
            if sorts or finding.is_check or not parts:
                return [Subject(cwes, accepted, status, True, (*sorts, own)[0], "other-check")]
            return [Subject(cwes, accepted, status, misfit="other-cwe" if cwes else "no-cwe")]

        return of

    def accepted_by(self, match: Match) -> frozenset[Hashable]:
        return match.accepted

    def mismatch(self, match: Match, case: Case) -> str | None:
        if self.by_cwe and case.cwes and not case.advisories:
            return self.by_cwe.mismatch(match, case)
        if not match.accepted.isdisjoint(self.labels(case)):
            return None
        return "other-advisory" if case.advisories else "other-check"
