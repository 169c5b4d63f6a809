"""Whether a tool is worth its price, alone or beside others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from msgspec import Struct

from detectrank.methods.cost import Costs, without_tool
from detectrank.methods.counting import count
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import bootstrap, crossfit
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.certainty import cross_fitted
from detectrank.methods.inference.crossfit import Choice
from detectrank.methods.inference.intervals import percentile
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import name_in, threshold_in
from detectrank.methods.tuning.choice import Candidate
from detectrank.methods.tuning.points import CostModel
from detectrank.methods.tuning.resampling import TuningDraws
from detectrank.model.arrays import Floats
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.tuning import BreakEven, Member, PricedCombination

_MOST_TOOLS = 8  # the cheapest alone, among which combinations are tried
_MOST_SETTINGS = 4
_CROSS_FITTING = 1  # which of the plan's streams of random numbers that takes

_Members = tuple[int, ...]  # of an ensemble: columns, each of another tool


def break_even(
    tool: Candidate,
    tools: Sequence[Candidate],
    resampled: Mapping[str, TuningDraws],
    cost_model: CostModel,
) -> BreakEven | None:
    """Return the price at which a tool costs as much as the best option that is free."""
    costs, period = cost_model.costs, cost_model.period
    if not (costs and period):
        return None
    own, ends = tool.counts[tool.best], tool.objective.without_tool(tool.counts[0])
    free = [each for each in tools if each is not tool and not each.price]
    options = Confusion.joined([ends, *(each.counts[[each.best]] for each in free)])
    totals = costs.of(options)
    cheapest = int(totals.argmin()) - len(ends.tp)
    rival = free[cheapest].evidence.name if cheapest >= 0 else None
    price = float(totals.min() - costs.of(own)) * period
    interval = None
    ours, theirs = (resampled.get(name) for name in (tool.evidence.name, rival or ""))
    if ours and ours.on_new_data and (rival is None or (theirs and theirs.on_new_data)):
        drawn = theirs.on_new_data if theirs else None
        drawn = drawn or without_tool(ours.on_new_data)[cheapest + len(ends.tp)]
        interval = percentile((costs.of(drawn) - costs.of(ours.on_new_data)) * period, price)
    return BreakEven(price, rival, interval)


class _Columns(Struct, frozen=True):
    """Some settings of the tools of one dataset."""

    tools: list[Candidate]  # the owner of each column
    settings: list[int]
    outcomes: OutcomeCounts

    def either(self, ensembles: Sequence[_Members]) -> OutcomeCounts:
        """Return a column for each ensemble, which flags what any of its members does."""

        def joined(flags: Floats) -> Floats:
            return np.column_stack([1 - (1 - flags[:, ensemble]).prod(1) for ensemble in ensembles])

        own = self.outcomes
        estimated = own.estimated and replace(own.estimated, flags=joined(own.estimated.flags))
        return replace(own, flags=joined(own.flags), estimated=estimated, run_noise=())

    def costs(self, ensembles: Sequence[_Members], costs: Costs) -> Costs:
        prices = [sum(self.tools[column].price for column in ensemble) for ensemble in ensembles]
        return replace(costs, price=np.array(prices))


def best_combination(
    datasets: Sequence[Dataset],
    tools: Sequence[Candidate],
    cost_model: CostModel,
    plan: ResamplingPlan,
) -> PricedCombination | None:
    """Return the cheapest set of two or more tools, whether or not it beats the best alone."""
    found = []
    for dataset in datasets:
        own = [t for t in tools if t.evidence in dataset.tools and t.evidence.is_counted]
        if len(own) > 1 and cost_model.costs:
            columns = _columns(dataset, own, cost_model.costs)
            if columns.outcomes.amounts is None:  # alarms that merge in time do not add up
                found.append(_combination(columns, cost_model.costs, cost_model, plan))
    return min(found, key=lambda each: each.point.cost or 0, default=None)


def _columns(dataset: Dataset, tools: Sequence[Candidate], costs: Costs) -> _Columns:
    def least(tool: Candidate) -> tuple[float, str]:
        return float(costs.of(tool.counts).min() + tool.price), tool.evidence.name

    chosen = [
        (tool, at) for tool in sorted(tools, key=least)[:_MOST_TOOLS] for at in _worth_trying(tool)
    ]
    places = [(dataset.tools.index(tool.evidence), tool.settings[at]) for tool, at in chosen]
    return _Columns([t for t, _ in chosen], [at for _, at in chosen], dataset.outcomes_at(places))


def _worth_trying(tool: Candidate) -> list[int]:
    """Return a tool's best setting and some stricter ones, as others will catch part for it."""
    counts = tool.counts
    (stricter,) = (counts.fp <= counts.fp[tool.best]).nonzero()
    stricter = stricter[np.argsort(counts.tp[stricter], kind="stable")]
    shares = 1 - np.linspace(0, 1, _MOST_SETTINGS, endpoint=False) ** 2
    near = stricter[counts.tp[stricter].searchsorted(shares * counts.tp[tool.best])]
    others = stricter if len(stricter) <= _MOST_SETTINGS else near
    return sorted({tool.best or 0, *others.tolist()})


def _ensembles(columns: _Columns, costs: Costs) -> list[_Members]:
    """Return every pair, and then the cheapest with one more tool for as long as that pays."""
    owners = [tool.evidence.name for tool in columns.tools]
    pairs = combinations(range(len(owners)), 2)
    ensembles: list[_Members] = []
    latest: list[_Members] = [(a, b) for a, b in pairs if owners[a] != owners[b]]
    least = np.inf
    while latest:
        ensembles += latest
        totals = columns.costs(latest, costs).of(count(columns.either(latest)))
        if totals.min() >= least:
            break
        least, best = totals.min(), latest[int(totals.argmin())]
        taken = {owners[column] for column in best}
        latest = [(*best, at) for at, owner in enumerate(owners) if owner not in taken]
    return ensembles


def _combination(
    columns: _Columns, costs: Costs, cost_model: CostModel, plan: ResamplingPlan
) -> PricedCombination:
    ensembles = _ensembles(columns, costs)
    outcomes, priced = columns.either(ensembles), columns.costs(ensembles, costs)
    counts = count(outcomes)
    best = int(priced.of(counts).argmin())
    ensemble = ensembles[best]
    chosen = [(columns.tools[column], columns.settings[column]) for column in ensemble]
    price = sum(tool.price for tool, _ in chosen)
    own_model = cost_model.priced(price)
    (point,), held_out = own_model.points([""], counts[[best]], True), None
    if bootstrap.has_enough_groups(outcomes):
        folds = crossfit.cross_validate(outcomes, plan)
        choice = folds.choose(lambda part: -priced.of(costs.as_many_attacks(part, counts)))
        choice = _with_rules_held_out(choice, chosen)
        noise = [
            replace(each, columns=[0], errors=each.errors[..., [each.columns.index(column)]])
            for each in columns.outcomes.run_noise
            for column in set(ensemble).intersection(each.columns)
        ]
        draws = bootstrap.resample(replace(columns.either([ensemble]), run_noise=noise), plan)[0]
        draws = costs.as_many_attacks(
            cross_fitted(draws, choice, plan.generator(_CROSS_FITTING)), counts[best]
        )
        point = own_model.with_intervals(point, draws)
        (held_out,) = own_model.points([""], choice.unseen[None], True)
    members = [
        Member(tool.evidence.name, threshold_in(tool.settings[at]), name_in(tool.settings[at]))
        for tool, at in chosen
    ]
    return PricedCombination(members, point, held_out)


def _with_rules_held_out(choice: Choice, members: Sequence[tuple[Candidate, int]]) -> Choice:
    """Return a choice without the luck that members had in choosing their rules."""
    for own in (tool.choice for tool, setting in members if tool.choice and setting):
        luck = [
            seen - unseen for seen, unseen in zip(own.seen.cells, own.unseen.cells, strict=True)
        ]
        unseen, repeats = (
            Confusion(*((a - b).clip(0) for a, b in zip(counts.cells, luck, strict=True)))
            for counts in (choice.unseen, choice.repeats)
        )
        choice = replace(choice, unseen=unseen, repeats=repeats)
    return choice
