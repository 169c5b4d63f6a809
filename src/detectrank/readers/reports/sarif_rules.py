"""What a SARIF result's rule says of it: its CWEs, severity and confidence."""

import re
from collections.abc import Sequence
from typing import Any

from detectrank.model.scan import Finding
from detectrank.model.triage import Triage
from detectrank.readers.cwes import cwes_in, named_cwes
from detectrank.readers.reports.fortify import category_tags
from detectrank.readers.reports.sarif_objects import (
    Component,
    ComponentReference,
    Configuration,
    Descriptor,
    Properties,
    Reference,
    Result,
    Run,
)

_IS_A = {"superset", "equal", "relevant", "subset"}  # 3.53.3; the other kinds say nothing or "not"
_BANDS = ((9, "critical"), (7, "high"), (4, "medium"), (0, "low"))  # those of CVSS 3
_GRADE_TAG = re.compile(r"(?i)(?P<grade>critical|high|medium|low)(?P<of_confidence> confidence)?")


class RunRules:
    """The rules and taxonomies of one run."""

    def __init__(self, run: Run[Any]) -> None:
        self._driver, self._extensions = run.tool.driver, run.tool.extensions or ()
        self._taxonomies = run.taxonomies or ()
        rules = [
            (id(component), rule)
            for component in (self._driver, *self._extensions)
            for rule in reversed(component.rules or ())
        ]
        former = {(home, name): rule for home, rule in rules for name in rule.deprecated_ids or ()}
        self._named = former | {
            (home, name): rule
            for home, rule in rules
            for name in (rule.id, _guid(rule.guid))
            if name
        }
        self._levels = {
            id(self._rule(override.descriptor)): override.configuration.level
            for invocation in run.invocations or ()
            for override in invocation.rule_configuration_overrides or ()
        }

    def finding_of(self, result: Result) -> Finding:
        """Return all that a result says but its place."""
        given = result.rule or Reference()
        index = result.rule_index if given.index < 0 else given.index
        name = result.rule_id or given.id
        rule = self._rule(Reference(name, given.guid, index, given.tool_component))
        level = result.level or (self._levels.get(id(rule)) if rule else None)
        rule = rule or Descriptor()
        level = level or (rule.default_configuration or Configuration()).level
        bags = [bag for bag in (rule.properties, result.properties) if bag]
        tags = tuple(tag for bag in bags for tag in _tags(bag))
        taxa = [link.target for link in rule.relationships or () if _IS_A & set(link.kinds)]
        cwes = cwes_in(
            [
                *([b.cwe, b.cwes, b.cwe_id, b.cwe_ids, b.upper_cwe] for b in bags),
                *map(named_cwes, tags),
                *map(self.cwe_of, (*taxa, *(result.taxa or ()))),
            ]
        )
        name = name or rule.id
        if rule.name and "Fortify" in (self._driver.name or ""):  # as "Kingdom/Type/Subtype"
            tags += category_tags(rule.name.split("/", 1)[-1].replace("/", ": ", 1))
        severity, confidence = _grade(bags[::-1], tags)
        return Finding(
            name,
            cwes or named_cwes(name or ""),
            severity=severity or level or "warning",
            confidence=confidence,
            tags=tags,
            status=_status(result),
            triage=_triage(result),
        )

    def cwe_of(self, taxon: Reference) -> tuple[int, ...]:
        """Return the CWE that a reference to a taxon means, if it means one (3.27.8)."""
        named = taxon.tool_component or ComponentReference()
        taxonomy = _component(named, self._taxonomies) or Component(named.name)
        taxa, name = taxonomy.taxa or (), taxon.id
        if name is None and 0 <= taxon.index < len(taxa):
            name = taxa[taxon.index].id
        elif name is None and taxon.guid:
            name = next((each.id for each in taxa if _guid(each.guid) == _guid(taxon.guid)), None)
        is_cwe = re.search(r"(?i)\bcwe\b|common weakness", taxonomy.name or "")
        return cwes_in(name) if is_cwe else named_cwes(name or "")

    def _rule(self, reference: Reference) -> Descriptor | None:
        """Return the rule that a reference means (3.52.3). Its id outweighs a stale index."""
        named = reference.tool_component
        home = (named and _component(named, self._extensions)) or self._driver
        rules, name = home.rules or (), reference.id
        indexed = rules[reference.index] if 0 <= reference.index < len(rules) else None
        if indexed and name in (None, indexed.id):
            return indexed
        for each in (_guid(reference.guid), name, name and name.rpartition("/")[0]):
            for component in (home, self._driver, *self._extensions):
                if rule := self._named.get((id(component), each or "")):
                    return rule
        return indexed


def _component(named: ComponentReference, among: Sequence[Component]) -> Component | None:
    """Return the component that a reference means (3.54.2)."""
    guid = _guid(named.guid)
    for each in among:
        if (guid and guid == _guid(each.guid)) or (named.name and named.name == each.name):
            return each
    return among[named.index] if 0 <= named.index < len(among) else None


def _guid(given: str | None) -> str | None:
    """Return a GUID in one letter case, since either means the same (3.5.3)."""
    return given and given.lower()


def _tags(bag: Properties) -> list[str]:
    tags = bag.tags if isinstance(bag.tags, tuple) else (bag.tags,)
    return [tag for tag in tags if isinstance(tag, str)]


def _grade(bags: Sequence[Properties], tags: Sequence[str]) -> tuple[str | None, str | None]:
    """Return the severity and confidence in the tool's own terms, which say more than a level."""
    graded = [found for tag in tags if (found := _GRADE_TAG.fullmatch(tag))]
    severities = (
        *(word for bag in bags for word in (bag.issue_severity, _band(bag.security_severity))),
        *(tag["grade"] for tag in graded if not tag["of_confidence"]),
    )
    confidences = (
        *(tag["grade"] for tag in graded if tag["of_confidence"]),
        *(word for bag in bags for word in (bag.issue_confidence, bag.confidence, bag.precision)),
    )
    severity, confidence = (
        next((word for word in words if isinstance(word, str)), None)
        for words in (severities, confidences)
    )
    return severity, confidence


def _band(score: object) -> object:
    if not re.fullmatch(r"\d+(\.\d+)?", str(score)):
        return score
    return next(word for least, word in _BANDS if float(str(score)) >= least)


def _triage(result: Result) -> Triage | None:
    """SARIF has no field for the reason of a suppression, so only its first words can tell."""
    if _status(result) != "suppressed":
        return None
    reasons = (each.justification or "" for each in result.suppressions or ())
    is_wrong = any(re.match(r"(?i)\W*false[-_ ]?positive\b(?!\s*\?)", each) for each in reasons)
    return "false positive" if is_wrong else "dismissed"


def _status(result: Result) -> str | None:
    if result.baseline_state == "absent":  # 3.27.24
        return "absent"
    if result.kind in ("pass", "notApplicable", "informational"):  # 3.27.9
        return "passed"
    statuses = {each.status for each in result.suppressions or ()}  # 3.27.23, 3.35.3
    return "suppressed" if statuses and statuses <= {None, "accepted"} else None
