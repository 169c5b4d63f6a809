"""Scanners matched to a key, as a dataset."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from msgspec import Struct, structs

from detectrank.evidence.scans.estimated import estimate_of
from detectrank.evidence.scans.repeats import repeats_of, run_noise, saved_runs
from detectrank.evidence.scans.rules import hits_of, without_rules
from detectrank.methods.counting import count, count_outcomes, with_grouped_strays, with_strays
from detectrank.methods.dataset import Choices, Dataset, Subset, ToolOutcomes, ToolSetting
from detectrank.methods.inference.bootstrap import has_enough_cases
from detectrank.methods.inference.doubts import Leeway, leeway_of
from detectrank.methods.inference.targets import group_sizes
from detectrank.methods.marking.estimate import DraftEstimate
from detectrank.methods.matching.fixes import fix_pairs
from detectrank.methods.matching.how_many import counted_strays
from detectrank.methods.matching.near_misses import Surroundings, misses
from detectrank.methods.matching.new_findings import new_findings, new_strays
from detectrank.methods.matching.recalls import scored_pairs, severity_recalls
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import breakdowns_of, counts_of
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.evaluation import Counts, Tool
from detectrank.model.flagged import NewFindings
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.scored import ScanSetting, ScoredScan, ScoredScans
from detectrank.model.totals import Total, Totals


class KeyCases(Struct, frozen=True, dict=True):
    """The cases of a key as arrays, and what they can tell."""

    scored: ScoredScans
    surroundings: Surroundings

    @cached_property
    def vulnerable(self) -> Bools:
        return np.array([case.vulnerable for case in self.scored.cases])

    @cached_property
    def estimate(self) -> DraftEstimate | None:
        return estimate_of(self.scored)

    @cached_property
    def fixes(self) -> dict[int, list[int]]:
        return fix_pairs(self.scored.cases)

    @cached_property
    def group(self) -> Ints | None:
        groups = self.scored.groups
        return None if groups is None else np.unique(groups, return_inverse=True)[1]

    @cached_property
    def project_groups(self) -> dict[str | None, int] | None:
        """Each project's group, if no project lies in several. Its strays then go with it."""
        if self.group is None:
            return None
        pairs = set(zip((c.project for c in self.scored.rows), self.group.tolist(), strict=True))
        return dict(pairs) if len(dict(pairs)) == len(pairs) > 1 else None

    @property
    def lists_every_place(self) -> bool:
        """Whether every counted false alarm lies on a case, which true negatives take."""
        return not (self.scored.key.complete or self.scored.key.pooled)

    @property
    def has_true_negatives(self) -> bool:
        return self.lists_every_place and not self.vulnerable.all()

    @property
    def has_false_alarms(self) -> bool:
        return self.has_true_negatives or not self.lists_every_place

    def weights(self, marked_only: bool = False) -> tuple[Floats, Floats]:
        """Return how much of each row is vulnerable, and how much is safe."""
        if self.estimate and not marked_only:
            return self.estimate.weights_by_truth
        return self.vulnerable.astype(float), (~self.vulnerable).astype(float)

    def outcomes(
        self, settings: Sequence[ScanSetting], owners: Sequence[int], subset: Ints | None = None
    ) -> OutcomeCounts:
        """Return a column for each setting. Those with one owner are settings of one tool."""
        flagged = [each.share for each in settings]
        if self.estimate:
            outcomes = self.estimate.outcomes(flagged, subset, self.group)
        else:
            outcomes = count_outcomes(self.vulnerable, flagged, None, subset, self.group)
        groups = self.project_groups
        if groups and all(each.strays.keys() <= groups.keys() for each in settings):
            strays = np.zeros((len(settings), outcomes.group_total))
            for row, setting in zip(strays, settings, strict=True):
                np.add.at(row, [groups[p] for p in setting.strays], list(setting.strays.values()))
            outcomes = with_grouped_strays(outcomes, strays, owners)
        else:
            outcomes = with_strays(outcomes, [each.stray_alarms for each in settings], owners)
        return replace(outcomes, knows_fp=self.has_false_alarms, knows_tn=self.has_true_negatives)

    def marked_counts(self, setting: ScanSetting) -> Counts:
        outcomes = count_outcomes(self.vulnerable, [setting.share[: len(self.vulnerable)]])
        outcomes = with_strays(outcomes, [setting.stray_alarms], [0])
        return counts_of(count(replace(outcomes, knows_tn=False))[0])


@dataclass(frozen=True, kw_only=True)
class Scanner(ToolOutcomes):
    kind = "scanner"

    scan: ScoredScan
    cases: KeyCases

    def at(self, setting: Setting) -> ScanSetting:
        if isinstance(setting, RulesOff):
            return without_rules(self.scan, self.cases.scored, setting)
        return next(each for each in self.scan.settings if each.name == setting)

    def rule_hits(self, marked_only: bool = False) -> RuleHits | None:
        cases = self.cases
        estimate = None if marked_only else cases.estimate
        weights = estimate.weights_of_marks if estimate else cases.weights(marked_only=True)
        hits = hits_of(self.scan, cases.scored, *weights, cases.group)
        return hits and replace(hits, is_estimated=bool(estimate))

    def operating_points(self) -> tuple[list[Setting], Confusion]:
        if self.choices:
            return self.choices.settings, count(self.choices.outcomes)
        return [self.reported], count(self.cases.outcomes(self.scan.settings, [0]))

    @property
    def may_choose(self) -> bool:
        """On few cases it stays as it was run, which is a fair setting that nobody chose."""
        return self.choices is not None and has_enough_cases(self.choices.outcomes)

    def independent_cases(self) -> tuple[float, float] | None:
        group = self.cases.group
        if self.cases.estimate:
            return self.cases.estimate.independent_cases(group)
        return None if group is None else group_sizes(self.cases.vulnerable, None, group)

    def to_mark(self, setting: Setting) -> frozenset[Hashable]:
        return self.at(setting).unjudged if self.cases.scored.key.pooled else frozenset()

    def leeway(self, setting: Setting) -> Leeway:
        if not any(problem.doubts for problem in self.problems):
            return Leeway()
        return leeway_of(self.problems, self.at(setting).share.astype(float), *self.cases.weights())

    def outside_false_alarms(self, project: str) -> float:
        return self.at(self.reported).strays.get(project, 0)

    def new_findings(self, before: Tool) -> NewFindings:
        rows, is_steady = self.scan.table.rows, not (self.scan.runs or before.runs)
        has_routes = before.unjudged is not None  # format 1 has neither
        new = set(new_findings(before.ledger, self.scan.ledger, is_steady, has_routes))
        # The gate goes by the marks alone, so a row whose truth is estimated judges nothing.
        rules = Counter(
            rows[at].rule or ""
            for at in new
            if rows[at].counts_as == "unjudged" or rows[at].fate == "unmarked"
        )
        return NewFindings(
            dict(sorted(rules.items(), key=lambda each: (-each[1], each[0]))),
            new_strays(rows, new) if is_steady else 0,
        )

    def with_details(self, figures: Tool, options: MetricOptions) -> Tool:
        settings = []
        if self.choices:
            names, counts = self.operating_points()
            settings = breakdowns_of(list(map(str, names)), counts, options)
        if self.scan.runs:
            scored, vulnerable = self.cases.scored, self.cases.vulnerable
            mean = self.operating_points()[1][0]
            runs = saved_runs(self.scan, scored, vulnerable, mean)
            repeats = repeats_of(self.scan, scored, vulnerable, mean, options)
            figures = structs.replace(figures, runs=runs, repeats=repeats)
        cases, estimate = self.cases.scored.cases, self.cases.estimate
        flags = self.at(self.reported).share[: len(cases)].tolist()
        return structs.replace(
            figures,
            version=self.scan.version,
            findings=self.scan.findings,
            settings=settings,
            flagged=[case.id for case in compress(cases, flags)],
            severities=severity_recalls(cases, flags, estimate.rows_per_mark if estimate else None),
            fixes=scored_pairs(self.cases.fixes, flags),
            ledger=self.scan.ledger,
            misses=misses(self.scan, cases, self.cases.surroundings),
            strays=counted_strays(self.scan.table.rows, self.at(self.reported).stray_alarms),
            marked_counts=estimate and self.cases.marked_counts(self.at(self.reported)),
        )


def scans_dataset(cases: KeyCases) -> Dataset:
    scored = cases.scored
    tools = [_scanner(scan, cases) for scan in scored.scans]
    places = [(case.category, case.project) for case in scored.rows]
    subsets = sorted(set(places), key=lambda place: (place[0], place[1] or ""))
    numbers = {place: number for number, place in enumerate(subsets)}
    subset = np.array([numbers[place] for place in places])

    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        settings = [tools[tool].at(setting) for tool, setting in columns]
        owners, noise = [tool for tool, _ in columns], []
        for owner in dict.fromkeys(owners):
            if (scan := tools[owner].scan).runs:
                own = [at for at, each in enumerate(owners) if each == owner]
                noise.append(run_noise(scan, [settings[at] for at in own], own, cases.vulnerable))
        return replace(cases.outcomes(settings, owners, subset), run_noise=noise)

    kinds = {(case.category, case.vulnerable) for case in scored.cases}
    both_in_each = len(kinds) == 2 * len({category for category, _ in kinds})
    sizes = (float(np.count_nonzero(member)) for member in (cases.vulnerable, ~cases.vulnerable))
    classes = cases.estimate.class_sizes if cases.estimate else sizes
    return Dataset(
        tools=tools,
        outcomes_at=outcomes_at,
        totals=Totals(*(Total(size, size) for size in classes)),
        has_true_negatives=cases.has_true_negatives,
        has_false_alarms=cases.has_false_alarms,
        subsets=[Subset(*each) for each in subsets],
        has_owasp_score=cases.lists_every_place and (scored.key.policy == "owasp" or both_in_each),
    )


def _scanner(scan: ScoredScan, cases: KeyCases) -> Scanner:
    choices = None
    if len(scan.settings) > 1:
        outcomes = cases.outcomes(scan.settings, [0] * len(scan.settings))
        choices = Choices([each.name for each in scan.settings], outcomes)
    return Scanner(
        name=scan.name,
        origin=cases.scored.key.name,
        reported=scan.settings[0].name,
        choices=choices,
        problems=scan.problems,
        unjudged=scan.unjudged,
        scan=scan,
        cases=cases,
    )
