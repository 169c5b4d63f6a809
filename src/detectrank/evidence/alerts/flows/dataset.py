"""Tools whose alerts are matched to flows, as a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from detectrank.evidence.alerts.flows.account import account_of
from detectrank.methods.counting import count
from detectrank.methods.dataset import Choices, Dataset, Subset, ToolOutcomes, ToolSetting
from detectrank.methods.flows.cases import FlowCases
from detectrank.methods.flows.changes import FlowOrder
from detectrank.methods.flows.guessing import p_guessing_flows
from detectrank.methods.inference.bootstrap import has_enough_cases
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import breakdowns_of
from detectrank.methods.rules import distinct_pairs
from detectrank.model.arrays import Bools, Ints
from detectrank.model.evaluation import Tool
from detectrank.model.flagged import CaseChanges
from detectrank.model.flows import ON_BENIGN, FlowMatches, Flows
from detectrank.model.log_accounts import LogAccount
from detectrank.model.notes import Problem
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.totals import Total, Totals


@dataclass(frozen=True, kw_only=True)
class FlowDetector(ToolOutcomes):
    kind = "alerts"

    flows: Flows
    matches: FlowMatches
    cases: FlowCases
    order: FlowOrder
    flags: dict[Setting, Bools]  # which of the cases each setting flags
    outcomes: OutcomeCounts  # with a column for each setting

    def operating_points(self) -> tuple[list[Setting], Confusion]:
        return list(self.flags), count(self.outcomes)

    @cached_property
    def may_choose(self) -> bool:
        """On few attacks it stays as it was run, which is a fair setting that nobody chose."""
        return self.choices is not None and has_enough_cases(self.outcomes)

    def independent_cases(self) -> tuple[float, float]:
        return self.cases.independent

    def p_guessing(self, outcomes: OutcomeCounts) -> float:
        settings = list(self.flags.values())[: outcomes.flags.shape[1]]  # the reported one is first
        return p_guessing_flows(self.cases, settings, outcomes)

    def at(self, setting: Setting) -> Bools:
        """Tell which of the cases a setting flags."""
        if not isinstance(setting, RulesOff):
            return self.flags[setting]
        is_on = ~np.isin(np.array(self.matches.alerts.rule.names), setting.rules)
        rows, rules = self._hits
        return np.bincount(rows, is_on[rules], len(self.cases.attack)) > 0

    def rule_hits(self, marked_only: bool = False) -> RuleHits | None:
        rule, cases = self.matches.alerts.rule, self.cases
        if not any(rule.names):
            return None
        is_unjudged = self.matches.fate > ON_BENIGN
        return RuleHits(
            names=rule.names,
            unjudged=np.bincount(rule.codes[is_unjudged], minlength=len(rule.names)).astype(float),
            kind=np.where(cases.attack, ATTACK, BENIGN),
            weight=cases.weights.weight_sum,
            group=cases.group,
            row=self._hits[0],
            rule=self._hits[1],
        )

    @cached_property
    def _hits(self) -> tuple[Ints, Ints]:
        is_case, rows = self.cases.rows_of(self.matches)
        return distinct_pairs(rows, self.matches.rule[is_case])

    def account(self, asked: Sequence[str], at: str | None) -> LogAccount:
        return account_of(self.flows, self.matches, asked, at)

    def unlisted_changes(self, before: Tool) -> CaseChanges | None:
        if before.flagged_flows is None:
            return None
        return self.order.changes(before.flagged_flows, self._flagged)

    @property
    def _flagged(self) -> Ints:
        return self.cases.flagged[self.flags[self.reported][: len(self.cases.flagged)]]

    def with_details(self, figures: Tool, options: MetricOptions) -> Tool:
        names, counts = self.operating_points()
        settings = breakdowns_of(list(map(str, names)), counts, options) if self.choices else []
        return structs.replace(
            figures,
            findings=self.matches.fates,
            settings=settings,
            flagged_flows=self.order.record(self._flagged),
        )


def flows_dataset(
    flows: Flows, cases: FlowCases, matched: Sequence[tuple[FlowMatches, list[Problem]]]
) -> Dataset:
    order = FlowOrder(flows)
    tools = [_detector(flows, cases, order, *each) for each in matched]

    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        return _outcomes(cases, [tools[tool].at(setting) for tool, setting in columns])

    attacks, benign = (float(np.count_nonzero(each)) for each in (flows.attack, flows.benign))
    return Dataset(
        tools=tools,
        outcomes_at=outcomes_at,
        totals=Totals(Total(attacks, attacks), Total(benign, benign)),
        has_true_negatives=benign > 0,
        has_false_alarms=benign > 0,
        subsets=list(map(Subset, category_names(flows))) if any(flows.category.names) else [],
    )


def category_names(flows: Flows) -> list[str]:
    """Return a name for each category of the cases. The last is that of the benign flows."""
    has_unnamed = bool((flows.category.codes[flows.attack] == 0).any())
    return [
        "attack" if has_unnamed else "",
        *flows.category.names[1:],
        "benign" if flows.benign.any() else "",
    ]


def _outcomes(cases: FlowCases, columns: Sequence[Bools]) -> OutcomeCounts:
    has_benign = not cases.attack.all()
    return replace(cases.outcomes(columns), knows_fp=has_benign, knows_tn=has_benign)


def _detector(
    flows: Flows, cases: FlowCases, order: FlowOrder, matches: FlowMatches, problems: list[Problem]
) -> FlowDetector:
    alerts, strictest = matches.alerts, cases.strictest(matches)
    # Of the floors that flag the same flows, the loosest stands for all.
    grades = np.unique(strictest[strictest >= 0]).tolist()
    floors = [0, *(grade + 1 for grade in grades[:-1])]
    flags: dict[Setting, Bools] = {alerts.floors[floor]: strictest >= floor for floor in floors}
    outcomes = _outcomes(cases, list(flags.values()))
    return FlowDetector(
        name=alerts.tool,
        origin=flows.name,
        reported=alerts.floors[0],
        choices=Choices(list(flags), outcomes) if len(flags) > 1 else None,
        problems=problems,
        unjudged=int((matches.fate > ON_BENIGN).sum()),
        flows=flows,
        matches=matches,
        cases=cases,
        order=order,
        flags=flags,
        outcomes=outcomes,
    )
