"""One tool's findings against a key: the policy's three parts, applied to give the match table."""

from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from detectrank.methods.matching.policies import Policy
from detectrank.methods.matching.what import Subject
from detectrank.methods.matching.where.index import KeyIndex, Places, merged
from detectrank.methods.matching.where.places import Place
from detectrank.model.locations import shown_rule
from detectrank.model.matches import CountsAs, Grade, Match, MatchTable
from detectrank.model.scan import LEFT_OUT, Finding, RuleEntry, ToolRun

# What comes of fitting some cases: a `Match`'s cases, fate, counts_as, candidates and case_ids.
_Credit = tuple[tuple[int, ...], str, CountsAs, tuple[int, ...], tuple[str, ...]]


class MatchedRuns(NamedTuple):
    """Runs of one tool on the same projects, and what matching them showed."""

    runs: Sequence[ToolRun]
    projects: Sequence[str | None]
    places: list[Places]  # one for each run
    table: MatchTable
    undecided: set[Place]  # the paths that would flag a case if they were a file that they resemble
    rule_map: Sequence[RuleEntry]


class _Alike(Struct, frozen=True):
    """What the findings of one rule, grade and subject share."""

    rule: str | None
    grade: Grade
    cwes: tuple[int, ...]
    accepted: frozenset[Hashable]
    fate: str | None
    unmatched: CountsAs  # what they count as if they fit no case
    topic: str | None
    misfit: str


class Matcher:
    """Matches the runs of one tool."""

    def __init__(
        self,
        index: KeyIndex,
        policy: Policy,
        rule_map: Sequence[RuleEntry],
        without_dismissed: bool,
    ) -> None:
        policy = policy.for_cases(index.cases)
        self.index, self.policy = index, policy
        self._rule_map, self._without_dismissed = rule_map, without_dismissed
        self._labels = list(map(policy.what.labels, index.cases))
        self._has_others = bool(index.key.other_places)
        self._runs = 0
        self._used: set[int] = set()
        self._undecided: set[Place] = set()
        self._credits: dict[tuple[int, ...], _Credit] = {}

    def add(self, runs: Sequence[ToolRun], projects: Sequence[str | None]) -> MatchedRuns:
        places = [merged(self.index.locate(run, projects)) for run in runs]
        self._undecided = set()
        matches: list[Match] = []
        for run, each in zip(runs, places, strict=True):
            matches += self._matches(run, each)
            self._runs += 1
        matches = self.policy.how_many.assign(matches, self.index.cases, self._used)
        return MatchedRuns(
            runs, projects, places, MatchTable(matches), self._undecided, self._rule_map
        )

    def _matches(self, run: ToolRun, places: Places) -> list[Match]:
        """Return a row for each subject of each finding, as if there were no other finding."""
        matches, number, credits, labels = [], self._runs, self._credits, self._labels
        for finding, start, subjects in zip(
            run.findings, places.of(run.findings), self._subjects(run), strict=True
        ):
            for alike in subjects:
                place = listed = start
                line = listed_line = finding.line
                if finding.sink:  # which is where a draft lists a flow
                    listed, listed_line = end = places.of_file(finding.sink[0]), finding.sink[1]
                    place, line = self._end_of_flow((place, line), end, finding, alike.accepted)
                fits: tuple[int, ...] = ()
                if alike.fate:
                    fate = alike.fate
                elif (here := place.cases) is not None:
                    fate, fits = here.fit(finding, line, alike.accepted, labels)
                elif place.options or not place.shown:
                    fate, fits = self._fit(place, line, finding, alike.accepted)
                else:
                    fate = "outside-key"
                if fits:
                    cases, fate, counts_as, candidates, ids = credits.get(fits) or self._credit(
                        fits
                    )
                else:
                    cases = candidates = ids = ()
                    counts_as = alike.unmatched
                    if fate == "other-cwe":
                        fate = alike.misfit
                    if counts_as == "stray" and self._may_be_right(alike, place, line):
                        counts_as = "unjudged"
                matches.append(
                    Match(
                        number,
                        alike.rule,
                        alike.grade,
                        cases,
                        fate,
                        counts_as,
                        candidates,
                        alike.cwes,
                        place.project,
                        place.shown,
                        line,
                        finding.parameter,
                        ids,
                        listed.name,
                        listed_line,
                        alike.accepted,
                        alike.topic,
                        finding.resource,
                    )
                )
        return matches

    def _subjects(self, run: ToolRun) -> list[list[_Alike]]:
        """Return each finding's subjects, worked out once for all the findings that are alike."""
        what = self.policy.what
        subjects_of = what.subjects(run, self._rule_map)
        traits = attrgetter(*{"rule", "severity", "confidence", "status", *what.fields})
        known: dict[Hashable, list[_Alike]] = {}

        def learn(finding: Finding) -> list[_Alike]:
            rule = finding.rule and shown_rule(finding.rule)
            grade = finding.severity, finding.confidence
            known[traits(finding)] = subjects = [
                _Alike(
                    rule,
                    grade,
                    each.cwes,
                    each.accepted,
                    each.fate,
                    self._if_unmatched(each),
                    each.topic,
                    each.misfit,
                )
                for each in subjects_of(finding, finding.left_out_as(self._without_dismissed))
            ]
            return subjects

        return [known.get(traits(finding)) or learn(finding) for finding in run.findings]

    def _if_unmatched(self, subject: Subject) -> CountsAs:
        if subject.fate in LEFT_OUT:
            return "nothing"
        return "stray" if self.policy.complete_key and subject.can_be_stray else "unjudged"

    def _fit(
        self, place: Place, line: int | None, finding: Finding, accepted: frozenset[Hashable]
    ) -> tuple[str, tuple[int, ...]]:
        """Return a finding's fate if it fits no case, and the cases that it fits."""
        if (here := place.cases) is None:
            for option in place.options:
                if self._fit(option, line, finding, accepted)[1]:
                    self._undecided.add(place)
            fate = "outside-key" if place.shown else "no-location"
            return "ambiguous-path" if place.ambiguous else fate, ()
        return here.fit(finding, line, accepted, self._labels)

    def _end_of_flow(
        self,
        start: tuple[Place, int | None],
        end: tuple[Place, int | None],
        finding: Finding,
        accepted: frozenset[Hashable],
    ) -> tuple[Place, int | None]:
        """Return the start of a flow, unless only its end is at a case."""
        at_start, at_end = (
            self._fit(place, line, finding, accepted)[1]
            if self.index.where.either_end
            else place.cases
            for place, line in (start, end)
        )
        return end if at_end and not at_start else start

    def _credit(self, fits: tuple[int, ...]) -> _Credit:
        cases, first_unmarked = self.index.cases, len(self.index.key.cases)
        rows = tuple(dict.fromkeys(map(self.index.owner, fits))) if self._has_others else fits
        marked = (
            rows if max(rows) < first_unmarked else tuple(i for i in rows if i < first_unmarked)
        )
        fate, ids = "false-alarm", []
        for index in marked or rows:
            ids.append(cases[index].id)
            fate = "caught" if cases[index].vulnerable else fate
        credit: _Credit = marked, fate, "flag", marked, tuple(ids)
        if not marked:
            credit = rows, "unmarked", "unjudged", (), tuple(ids)
        self._credits[fits] = credit
        return credit

    def _may_be_right(self, alike: _Alike, place: Place, line: int | None) -> bool:
        """Tell whether too little is known of an unmatched finding to call it a false alarm."""
        if alike.accepted or not place.cases:
            return place.ambiguous and not alike.fate
        return any(self.index.cases[index].vulnerable for index in place.cases.on_line(line))
