"""Which rules to switch off, and what choosing them like that achieves on unseen cases."""

from dataclasses import dataclass, replace
from math import ceil

from detectrank import limits
from detectrank.methods.counting import count
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import targets
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.crossfit import Choice
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.choice import Candidate, held_to_target, sample_sizes
from detectrank.methods.tuning.objectives import Objective
from detectrank.methods.tuning.rule_search import TESTED_SHARE, RuleSearch, Split
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.verdict import NEGLIGIBLE_LEAD

_ROUNDING = 1e-9


def with_rules_chosen(
    tool: Candidate, dataset: Dataset, hits: RuleHits, risk: float | None, plan: ResamplingPlan
) -> Candidate:
    """Return a tool with some rules off, or with all on if that does as well on unseen cases.

    `risk` is that of missing a target, unless it is taken at face value.
    """
    limits.RULES.check(len(hits.names), tool.evidence.name)
    place, objective = dataset.tools.index(tool.evidence), tool.objective
    all_on = count(dataset.outcomes_at([(place, tool.evidence.reported)]))
    best = 0 if objective.met(all_on)[0] else None
    kept = replace(tool, settings=[tool.evidence.reported], counts=all_on, best=best, by_rules=True)
    choosing = _Choosing(kept, dataset, hits, plan)
    if risk is None:
        chosen = choosing.at_face_value()
    elif objective.limits_misses:
        # Fewer rules catch no more, so they are tested only after all are, at no further risk.
        kept = held_to_target(kept, risk)
        chosen = None if kept.best is None else choosing.tested(risk)
    elif (kept := held_to_target(kept, risk / 2)).best is None:
        if (chosen := choosing.tested(risk / 2)) is None:
            return choosing.not_shown(kept, risk / 2)
    else:  # what holds for all rules holds for fewer
        chosen = replace(choosing, all_on=kept).at_face_value()
    if chosen is None or chosen.choice is None:
        return kept
    before_and_after = Confusion.stack([chosen.counts[0], chosen.choice.unseen])
    if kept.best is not None and not _is_worth_it(objective, before_and_after):
        return kept
    return replace(chosen, face_value=kept.face_value)


@dataclass(frozen=True)
class _Choosing:
    all_on: Candidate
    dataset: Dataset
    hits: RuleHits
    plan: ResamplingPlan

    def at_face_value(self) -> Candidate | None:
        objective = self.all_on.objective
        search = RuleSearch(self.hits, self.all_on.counts[0], self.plan)
        if not (step := search.best_step(objective)):
            return None
        chosen = self._without(search.rules_off(step))
        if not objective.met(chosen.counts)[1]:
            return None
        return replace(chosen, choice=_moved(search.choose(objective), chosen.counts[1]))

    def tested(self, risk: float) -> Candidate | None:
        """Return the best step that meets the target on cases which did not order the rules."""
        objective = self.all_on.objective
        split = Split.of(self.hits, objective.limits_misses, self.plan)
        if not split.share:
            return None
        search = RuleSearch(self.hits, self.all_on.counts[0], self.plan, split)
        size, excess = float(sample_sizes(self.all_on)[0]), 0.0
        while True:
            allowed = float(targets.allowed_rate(size * split.share, objective.limit, risk))
            aim = objective.with_limit(allowed - excess)
            step = max(search.best_step(aim), 1)  # all rules on have had their own test
            if not aim.met(search.judged)[step : step + 1].any():
                return None
            chosen = self._without(search.rules_off(step))
            # The alarms that are left may be burstier than all were, or fall apart into more.
            own_size = float(sample_sizes(chosen)[1])
            rate = float(objective.error_rate(chosen.counts)[1])
            own_excess = rate - float(objective.error_rate(search.seen)[step])
            if own_size >= size and own_excess <= excess + _ROUNDING * objective.limit:
                break
            size, excess = min(size, own_size), max(excess, own_excess)
        if not objective.met(chosen.counts)[1]:
            return None
        return replace(
            chosen,
            objective=objective.with_limit(max(allowed, rate)),
            choice=_moved(search.choose(aim), chosen.counts[1]),
            sample_size=size * split.share,
        )

    def not_shown(self, tool: Candidate, risk: float) -> Candidate:
        """Return a tool with no advice, and the rules that would meet the target at face value."""
        if tool.face_value is not None or (chosen := self.at_face_value()) is None:
            return tool
        least = ceil((targets.size_needed(0, tool.objective.limit, risk) or 0) / TESTED_SHARE)
        needed = max(least, int(tool.sample_size or 0) + 1) if least else None
        both = replace(tool, settings=chosen.settings, counts=chosen.counts)
        return replace(both, face_value=1, sample_needed=needed)

    def _without(self, off: RulesOff) -> Candidate:
        tool = self.all_on
        place, settings = self.dataset.tools.index(tool.evidence), [*tool.settings, off]
        counts = count(self.dataset.outcomes_at([(place, each) for each in settings]))
        return replace(tool, settings=settings, counts=counts, best=1, sample_needed=None)


def _is_worth_it(objective: Objective, before_and_after: Confusion) -> bool:
    """Tell whether a change does more than negligibly better, or spares alarms at no loss."""
    before, after = objective.score(before_and_after).tolist()
    if after == before:
        alarms = before_and_after.false_alarms
        return bool(alarms[1] < (1 - NEGLIGIBLE_LEAD) * alarms[0])
    return bool(after - before > NEGLIGIBLE_LEAD * abs(before))


def _moved(choice: Choice, exact: Confusion) -> Choice:
    """Return a choice around its exact counts. Where findings compete for cases, they differ.

    Against incidents, the search counts merged false alarms in `fp`.
    """

    def moved(counts: Confusion) -> Confusion:
        tp, fp, fn, tn = (
            own - near for own, near in zip(counts.cells, choice.seen.cells, strict=True)
        )
        changes = (tp, fp, fn, tn) if exact.alarms is None else (tp, 0 * fp, fn, 0 * fp, fp, 0 * tp)
        return Confusion(*((a + b).clip(0) for a, b in zip(exact.cells, changes, strict=True)))

    return Choice(1, exact, moved(choice.unseen), moved(choice.repeats))
