"""The fate of each finding."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from detectrank.methods.matching.places import (
    KeyIndex,
    Place,
    Places,
    lines_apart,
    request_likeness,
)
from detectrank.methods.matching.pooling import Unlisted
from detectrank.methods.matching.weaknesses import Weaknesses
from detectrank.model.locations import shown_rule, url_path
from detectrank.model.scan import NOT_LIVE, Finding, LedgerEntry, RuleEntry, ToolRun

Grade = tuple[str | None, str | None]  # severity and confidence

_LEFT_OUT = (*NOT_LIVE, "filtered")
Spot = tuple[str | None, Hashable]  # a project, and a place and weakness in it


@dataclass
class Tally:
    """What one tool's findings came to. Cases are given by their index in the key."""

    ledger: list[LedgerEntry] = field(default_factory=list)
    flagged: dict[Grade, set[int]] = field(default_factory=lambda: defaultdict(set))
    strays: dict[Grade, set[Spot]] = field(default_factory=lambda: defaultdict(set))
    # Where findings use cases up: each finding's grade, project and the cases it fits, best first.
    claims: list[tuple[Grade, str | None, Sequence[int]]] = field(default_factory=list)
    # What is left to mark: unmarked rows of the key, and places with the CWEs reported there.
    unmarked: dict[Grade, set[int]] = field(default_factory=lambda: defaultdict(set))
    unlisted: dict[Grade, set[Unlisted]] = field(default_factory=lambda: defaultdict(set))
    unjudged: Counter[str] = field(default_factory=Counter)  # findings, by rule
    used: set[int] = field(default_factory=set)
    unread: set[int] = field(default_factory=set)
    undecided: set[Place] = field(default_factory=set)  # paths whose options would change a count


@dataclass(frozen=True, slots=True)
class _Kind:
    """What the findings of one rule and grade share."""

    rule: str | None
    cwes: tuple[int, ...]
    accepted: frozenset[int]
    fate: str | None  # where it is settled wherever the finding lies
    grade: Grade


class Matcher:
    """Matches runs against a key, and adds what their findings come to to one tally."""

    def __init__(
        self,
        index: KeyIndex,
        rule_map: Sequence[RuleEntry],
        complete: bool,
        without_dismissed: bool,
    ) -> None:
        self._without_dismissed = without_dismissed
        self.tally = Tally()
        self.index, self._rule_map = index, rule_map
        self._cases, self._policy = index.cases, index.policy
        self._counts_strays = complete or index.policy.uses_up
        self._cwes = [case.cwes for case in self._cases]
        # The fate and the ids for a finding that fits one marked case, as nearly all do.
        self._alone = {
            at: ("caught" if case.vulnerable else "false-alarm", (case.id,))
            for at, case in enumerate([] if index.policy.uses_up else index.key.cases)
        }

    def add(self, run: ToolRun, places: Places) -> None:
        weaknesses = Weaknesses(run, self._policy, self._rule_map)
        known: dict[Hashable, list[_Kind]] = {}
        files, urls, record = places.files, places.urls, self.tally.ledger.append
        for site in {files[path].site for path in run.errors}:
            self.tally.unread.update(site.members if site else ())
        for each in run.findings:
            same = each.rule, each.cwes, each.severity, each.confidence, each.tags, each.status
            if (kinds := known.get(same)) is None:
                kinds = known[same] = self._kinds(each, weaknesses, run.tool)
            for kind in kinds:
                place, line = urls[each.url] if each.url else files[each.file], each.line
                if each.sink:
                    place, line = self._better_end(place, line, each.sink, places, kind.accepted)
                fate, hits = (
                    (kind.fate, ()) if kind.fate else self._fit(place, line, each, kind.accepted)
                )
                ids: tuple[str, ...] = ()
                if len(hits) == 1 and hits[0] in self._alone:
                    fate, ids = self._alone[hits[0]]
                    self.tally.flagged[kind.grade].add(hits[0])
                elif hits or self._counts_strays:
                    fate, ids = self._count(fate, hits, kind, (place, line, each.parameter))
                    if fate == "ambiguous-path":
                        self._leave_unjudged(each, kind, places)
                elif fate not in _LEFT_OUT:
                    self._leave_unjudged(each, kind, places)
                rule, cwes, parameter = kind.rule, kind.cwes, each.parameter
                record(
                    LedgerEntry(fate, rule, cwes, place.shown, line, ids, parameter, place.project)
                )

    def _leave_unjudged(self, finding: Finding, kind: _Kind, places: Places) -> None:
        self.tally.unjudged[kind.rule or ""] += 1
        file, line = finding.sink or (finding.file, finding.line)
        place = places.urls[finding.url] if finding.url else places.files[file]
        if place.shown and kind.cwes:
            where = f"url:{url_path(place.shown)}" if finding.url else place.shown
            at = place.project, where, line or None, finding.parameter
            self.tally.unlisted[kind.grade].add((at, kind.cwes))

    def _kinds(self, finding: Finding, weaknesses: Weaknesses, tool: str | None) -> list[_Kind]:
        cwes = weaknesses.of(finding)
        fate = finding.left_out_as(self._without_dismissed) or (None if cwes else "no-cwe")
        if fate is None and weaknesses.is_filtered(finding):
            fate = "filtered"
        rule = finding.rule and shown_rule(finding.rule)
        parts = [(cwe,) for cwe in cwes] if self._policy.uses_up and not fate else [cwes]
        grade = finding.severity, finding.confidence
        return [_Kind(rule, part, self._policy.accepted(part, tool), fate, grade) for part in parts]

    def _fit(
        self, place: Place, line: int | None, finding: Finding, accepted: frozenset[int]
    ) -> tuple[str, Sequence[int]]:
        """Return a finding's fate if it fits no case, and the cases that it fits."""
        if (site := place.site) is None:
            for option in place.options:
                if self._fit(option, line, finding, accepted)[1]:
                    self.tally.undecided.add(place)
            fate = "outside-key" if place.shown else "no-location"
            return "ambiguous-path" if place.ambiguous else fate, ()
        if not (here := site.members if finding.url else site.on_line(line)):
            return "other-line", ()
        hits = []
        for index in here:  # a comprehension would slow every call, for what it must capture
            if not accepted.isdisjoint(self._cwes[index]):
                hits.append(index)
        if hits and finding.url and place.project not in self.index.numbered:
            return "other-parameter", self._of_request(hits, finding.url, finding.parameter)
        return "other-cwe", self._nearest(hits, line) if len(hits) > 1 else hits

    def _nearest(self, hits: list[int], line: int | None) -> list[int]:
        """Keep the tolerance from letting a finding on one case flag its neighbour too."""
        if self._policy.uses_up or self._policy.by_test_number:
            return hits
        apart = {index: lines_apart(self._cases[index], line) for index in hits}
        least = min((apart[i] for i in hits if self._cases[i].line is not None), default=0)
        return [index for index in hits if apart[index] <= least]

    def _of_request(self, hits: list[int], url: str, parameter: str | None) -> list[int]:
        cases = self._cases
        if parameter:
            hits = [index for index in hits if cases[index].parameter in (None, parameter)]
        if len(hits) < 2:
            return hits
        likeness = [request_likeness(cases[index], url, parameter) for index in hits]
        best = max(likeness)
        hits = [index for index, each in zip(hits, likeness, strict=True) if each == best]
        return hits if len({cases[index].parameter for index in hits}) == 1 else []

    def _better_end(
        self,
        place: Place,
        line: int | None,
        sink: tuple[str, int | None],
        places: Places,
        accepted: frozenset[int],
    ) -> tuple[Place, int | None]:
        """Return the start of a flow, unless only its end is at a case."""
        end = places.files[sink[0]], sink[1]
        if self._policy.by_test_number:
            return (place, line) if place.site or not end[0].site else end
        at_start, at_end = (self._fit(*at, Finding(), accepted)[1] for at in ((place, line), end))
        return end if at_end and not at_start else (place, line)

    def _count(
        self,
        fate: str,
        hits: Sequence[int],
        kind: _Kind,
        spot: tuple[Place, int | None, str | None],
    ) -> tuple[str, tuple[str, ...]]:
        """Add a finding to the counts, and return its fate and the ids of its cases."""
        cases, tally = self._cases, self.tally
        marked = [index for index in hits if index < len(self.index.key.cases)]
        if hits and not marked:
            tally.unjudged[kind.rule or ""] += 1
            tally.unmarked[kind.grade].update(hits)
            return "unmarked", tuple(cases[index].id for index in hits)
        if fate in _LEFT_OUT or fate == "ambiguous-path":
            return fate, ()
        place, line, parameter = spot
        here = place.site.on_line(line) if place.site and fate == "no-cwe" else ()
        dropped = fate == "no-cwe" and self._policy.uses_up
        if dropped or any(cases[index].vulnerable for index in here):
            tally.unjudged[kind.rule or ""] += 1
            return fate, ()  # for all that is known, it is right
        if self._policy.uses_up:
            marked.sort(key=lambda index: not cases[index].vulnerable)
            tally.claims.append((kind.grade, place.project, marked))
            marked = take(marked, tally.used)
            fate = "repeat" if hits else fate
        elif marked:
            tally.flagged[kind.grade].update(marked)
        else:
            tally.strays[kind.grade].add((place.project, (place.shown, line, parameter, kind.cwes)))
        if marked:
            fate = "caught" if any(cases[index].vulnerable for index in marked) else "false-alarm"
        return fate, tuple([cases[index].id for index in marked])


def take(candidates: Sequence[int], used: set[int]) -> list[int]:
    """Use up the first candidate that is left, and return it; or return none."""
    for index in candidates:
        if index not in used:
            used.add(index)
            return [index]
    return []
