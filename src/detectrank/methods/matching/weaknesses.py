"""Matching by CWE: what a rule is taken to report, after the rule maps and the policy."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

from msgspec import Struct

from detectrank.methods.matching.categories import Categories
from detectrank.methods.matching.cwe import is_weakness, related
from detectrank.methods.matching.rule_patterns import RulePatterns
from detectrank.methods.matching.what import Subject
from detectrank.model.locations import shown_rule
from detectrank.model.matches import Match
from detectrank.model.names import normalise
from detectrank.model.notes import Note
from detectrank.model.scan import BESIDE_CODE, Case, Finding, RuleEntry, ToolRun

_OWNER = re.compile(r"^(hpe?|microfocus|opentext)")  # which comes before Fortify's own name


class ToolAdjustment(Struct, frozen=True):
    """How a policy treats one tool's findings."""

    remap: dict[int, int] = {}  # one step only
    also: dict[int, int] = {}  # a CWE that stands for another as well
    dropped: frozenset[str] = frozenset()  # rules
    # In these formats a finding's CWE goes by this table alone, and any other finding is left out.
    rules: dict[str, int] = {}
    formats: tuple[str, ...] = ()


class ByCwe(Struct, frozen=True, kw_only=True):
    """A finding fits a case with which it shares a CWE."""

    fields: ClassVar[tuple[str, ...]] = ("rule", "cwes", "listed_cwes", "tags")

    related: bool = False  # a near parent or child of the case's CWE will do
    first_only: bool = False  # only a finding's first CWE counts
    one_finding_each: bool = False  # each CWE is a finding of its own, so none is no finding
    skips_categories: tuple[str, ...] = ()  # formats in which "310 + 327" starts with 327
    already_scored: tuple[str, ...] = ()  # formats to which no tool's adjustment applies
    also: dict[int, int] = {}
    needed_tags: dict[str, str] = {}  # by format
    tools: dict[str, ToolAdjustment] = {}  # by the start of the name

    def labels(self, case: Case) -> tuple[int, ...]:
        return case.cwes

    def subjects(
        self, run: ToolRun, rule_map: Sequence[RuleEntry]
    ) -> Callable[[Finding, str | None], list[Subject]]:
        weaknesses = Weaknesses(run, self, rule_map)

        def of(finding: Finding, status: str | None) -> list[Subject]:
            cwes = weaknesses.of(finding)
            if not (status or cwes or weaknesses.is_out_of_scope(finding)):
                return [Subject((), frozenset(), "no-cwe", not self.one_finding_each)]
            fate = status or ("filtered" if weaknesses.is_filtered(finding) else None)
            # The CWEs of a built-in map are names for one weakness, and no claims of the tool's.
            is_split = self.one_finding_each and (finding.cwes or weaknesses.is_mapped(finding))
            listed = cwes if weaknesses.is_mapped(finding) else finding.listed_cwes or cwes
            parts = [(cwe,) for cwe in listed] if is_split and not fate else [cwes]
            return [Subject(part, self._accepted(part, run.tool), fate) for part in parts]

        return of

    def accepted_by(self, match: Match) -> frozenset[int]:
        return self._accepted(match.cwes)

    def mismatch(self, match: Match, case: Case) -> str | None:
        if not match.cwes:
            return "no-cwe"
        if not self.accepted_by(match).isdisjoint(case.cwes):
            return None
        is_near = any(not related(cwe).isdisjoint(case.cwes) for cwe in match.cwes)
        return "related-cwe" if is_near else "other-cwe"

    def adjustment(self, tool: str | None) -> ToolAdjustment:
        fitting = (each for name, each in self.tools.items() if _is_tool(tool, name))
        return next(fitting, ToolAdjustment())

    def _accepted(self, cwes: tuple[int, ...], tool: str | None = None) -> frozenset[int]:
        """Return the CWEs of the cases that a finding with these can flag."""
        if self.related:
            return _related_to_any(cwes)
        also = self.also | self.adjustment(tool).also if tool else self.also
        return frozenset((*cwes, *(also[cwe] for cwe in cwes if cwe in also)))


@lru_cache(maxsize=4096)
def _related_to_any(cwes: tuple[int, ...]) -> frozenset[int]:
    return frozenset().union(*map(related, cwes))


@lru_cache(maxsize=4096)
def _is_tool(tool: str | None, name: str) -> bool:
    """Tell whether a report's tool is the one named: "Semgrep OSS" is "semgrep"."""
    whole, start = normalise(tool or ""), normalise(name)
    return whole.startswith(start) or _OWNER.sub("", whole).startswith(start)


class Weaknesses:
    """The CWEs of one run's findings."""

    def __init__(self, run: ToolRun, what: ByCwe, rule_map: Sequence[RuleEntry]) -> None:
        self._first_only = what.first_only
        is_scored = run.format in what.already_scored
        self._adjustment = what.adjustment(None if is_scored else run.tool or run.format)
        rules = self._adjustment.rules if run.format in self._adjustment.formats else {}
        rows = [RuleEntry("", rule, (cwe,) if cwe else ()) for rule, cwe in rules.items()]
        self._table = _Lookup(rows) if rows else None
        self._needed_tag = what.needed_tags.get(run.format)
        self._skips_categories = run.format in what.skips_categories
        entries = [entry for entry in rule_map if entry.cwes and _is_tool(run.tool, entry.tool)]
        self._given = _Lookup([entry for entry in entries if not entry.built_in])
        self._built_in = _Lookup([entry for entry in entries if entry.built_in])

    def of(self, finding: Finding) -> tuple[int, ...]:
        """Return a finding's CWEs: by the user's map, else the report, else the built-in map."""
        own = (self._table and self._table.find(finding)) or finding.cwes
        cwes = self._given.find(finding) or own or self._built_in.find(finding)
        if self._first_only:
            weaknesses = tuple(filter(is_weakness, cwes)) if self._skips_categories else ()
            cwes = (weaknesses or cwes)[:1]
        return tuple(self._adjustment.remap.get(cwe, cwe) for cwe in cwes)

    def is_mapped(self, finding: Finding) -> bool:
        """Tell whether the user's own map gives a finding its CWEs."""
        return bool(self._given.find(finding))

    def is_out_of_scope(self, finding: Finding) -> bool:
        """Tell whether a finding is left out whatever its CWE."""
        outside_table = self._table is not None and not self._table.find(finding)
        return outside_table or BESIDE_CODE in finding.tags

    def is_filtered(self, finding: Finding) -> bool:
        """Tell whether the policy leaves a finding out. A rule that the user mapped stays in."""
        lacks_tag = self._needed_tag is not None and self._needed_tag not in finding.tags
        dropped = lacks_tag or finding.rule in self._adjustment.dropped
        return (dropped or self.is_out_of_scope(finding)) and not self.is_mapped(finding)


def unused_rule_map(rule_map: Sequence[RuleEntry], runs: Sequence[ToolRun]) -> Iterator[Note]:
    """Yield a note if the user gave a rule map and none of its rows is for any finding."""
    if not (given := [entry for entry in rule_map if not entry.built_in]):
        return
    rules = set()
    for run in runs:
        lookup = _Lookup([entry for entry in given if _is_tool(run.tool, entry.tool)])
        categories = Categories(run.tool, given)
        for finding in {(each.rule, each.tags): each for each in run.findings}.values():
            if lookup.name_for(finding) or categories.of(finding):
                return
            rules.add(shown_rule(finding.rule or ""))
    tools = {run.tool for run in runs if run.tool}
    yield Note("rule-map-unused", {"tools": sorted(tools), "rules": sorted(rules - {""})})


class _Lookup:
    def __init__(self, entries: Sequence[RuleEntry]) -> None:
        self._names: dict[str, tuple[int, ...]] = {}
        for entry in entries:
            name = entry.rule.casefold()
            self._names[name] = tuple(dict.fromkeys(self._names.get(name, ()) + entry.cwes))
        self._patterns = RulePatterns(self._names)

    def find(self, finding: Finding) -> tuple[int, ...]:
        return self._names.get(self.name_for(finding), ())

    def name_for(self, finding: Finding) -> str:
        """Return the row that names the rule, else a tag, else the first pattern that fits."""
        if not self._names:
            return ""
        rule = finding.rule or ""
        names = [name.casefold() for name in (rule, shown_rule(rule), *finding.tags)]
        named = next((name for name in names if name in self._names), None)
        return named or self._patterns.first_for(names[0])
