"""Which rules to switch off, and what choosing them like that achieves on unseen cases."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from detectrank.methods.counting import count
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import targets
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.crossfit import FOLDS, REPEATS, Choice
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.choice import Candidate, held_to_target, sample_sizes
from detectrank.methods.tuning.objectives import Objective
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.outcomes import ATTACK, BENIGN, KINDS, STRAY
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.verdict import NEGLIGIBLE_LEAD

_NEVER = np.iinfo(np.int64).max
_STEP = 1 / 50  # of the rules that are left, the share that is switched off at once
_MARGINS = (1, 0.75, 0.5, 0.25, 0)  # the shares of a target's limit to aim at, in turn


@dataclass(frozen=True)
class _Patterns:
    """Rows of one kind that the same rules flag, as one."""

    kind: Ints
    of_row: Ints
    pattern: Ints  # with `rule`, the pairs of a pattern and a rule that flags it
    rule: Ints
    can_go: Bools  # for each rule

    @classmethod
    def of(cls, hits: RuleHits) -> "_Patterns":
        tokens = np.random.default_rng(0).integers(1 << 62, size=len(hits.names) + len(KINDS))
        signature = tokens[len(hits.names) + hits.kind]
        np.bitwise_xor.at(signature, hits.row, tokens[hits.rule])
        _, examples, of_row = np.unique(signature, return_index=True, return_inverse=True)
        kept = np.isin(hits.row, examples)
        can_go = np.array([bool(name) for name in hits.names])
        return cls(hits.kind[examples], of_row, of_row[hits.row[kept]], hits.rule[kept], can_go)

    def steps(self, weight: Floats) -> Ints:
        """Return the step at which each rule goes, that which loses least per false alarm first.

        A false alarm is shared out among its rules, so that two which raise the same ones can go.
        """
        size, is_attack = len(self.can_go), self.kind[self.pattern] == ATTACK
        true, false = weight[self.pattern] * is_attack, weight[self.pattern] * ~is_attack
        catches_nothing = np.bincount(self.rule, true, size) == 0
        steps, step = np.full(size, _NEVER), 0
        while True:
            is_on = steps[self.rule] == _NEVER
            rivals = np.bincount(self.pattern, is_on, len(weight))[self.pattern]
            lost = np.bincount(self.rule, true * (is_on & (rivals == 1)), size)
            spared = np.bincount(self.rule, false * is_on / rivals.clip(1), size)
            (noisy,) = ((spared > 0) & self.can_go).nonzero()
            if not len(noisy):
                return steps
            going = noisy[catches_nothing[noisy]]
            if not len(going):
                order = np.lexsort((-spared[noisy], lost[noisy] / spared[noisy]))
                going = noisy[order[: ceil(_STEP * len(noisy))]]
            step += 1
            steps[going] = step

    def counts(self, steps: Ints, weight: Floats, like: Confusion) -> Confusion:
        """Return the counts with all rules, and then after each step."""
        last = int(steps[steps < _NEVER].max(initial=0))
        gone_at = np.zeros(len(weight), np.int64)
        np.maximum.at(gone_at, self.pattern, steps[self.rule].clip(max=last + 1))
        sums = [np.bincount(gone_at, weight * (self.kind == k), last + 2) for k in KINDS]
        flagged = [each[::-1].cumsum()[::-1][1:] for each in sums]
        fn, tn = (sums[kind].cumsum()[:-1] for kind in (ATTACK, BENIGN))
        fp = flagged[BENIGN] + flagged[STRAY]
        return Confusion.of(
            flagged[ATTACK], fp, fn, tn + 0 * like.tn if like.alarms is None else np.nan * tn
        )


class _Search:
    """The steps on all cases and on each fold's others. They do not depend on the objective."""

    def __init__(self, hits: RuleHits, like: Confusion, plan: ResamplingPlan) -> None:
        patterns, generator = _Patterns.of(hits), plan.generator()
        size = len(patterns.kind)
        whole = np.bincount(patterns.of_row, hits.weight, size).astype(float)
        self.steps = patterns.steps(whole)
        self.seen = patterns.counts(self.steps, whole, like)
        groups, group = np.unique(hits.group, return_inverse=True)
        self._folds: list[tuple[Confusion, Confusion]] = []
        for _ in range(REPEATS):
            fold = (generator.permutation(len(groups)) % FOLDS)[group]
            parts = np.bincount(fold * size + patterns.of_row, hits.weight, FOLDS * size)
            for held_out in parts.astype(float).reshape(FOLDS, size):
                # Scaled up to all cases, as a budget is for the whole period.
                training = (whole - held_out).round(9).clip(0) * FOLDS / (FOLDS - 1)
                steps = patterns.steps(training)
                self._folds.append(
                    (patterns.counts(steps, training, like), patterns.counts(steps, held_out, like))
                )

    def choose(self, objective: Objective) -> Choice:
        step = int(objective.merit(self.seen).argmax())
        tested = Confusion.stack(
            held_out[int(objective.merit(training).argmax())] for training, held_out in self._folds
        )
        repeats = tested.map(lambda cells: cells.reshape(REPEATS, FOLDS).sum(1))
        return Choice(step, self.seen[step], repeats.map(lambda c: c.mean().round(9)), repeats)


def with_rules_chosen(
    tool: Candidate, dataset: Dataset, hits: RuleHits, risk: float | None, plan: ResamplingPlan
) -> Candidate:
    """Return a tool with some rules off, or with all on if that does as well on unseen cases.

    `risk` is that of missing a target, unless it is taken at face value.
    """
    place, objective = dataset.tools.index(tool.evidence), tool.objective
    all_on = count(dataset.outcomes_at([(place, tool.evidence.reported)]))
    best = 0 if objective.met(all_on)[0] else None
    kept = replace(tool, settings=[tool.evidence.reported], counts=all_on, best=best, by_rules=True)
    size = None
    if risk is not None:  # half of it for all rules on, and half for a choice among them
        kept, size = held_to_target(kept, risk / 2), sample_sizes(kept)[:1]
        allowed = float(targets.allowed_rate(size, objective.limit, risk / 2)[0])
        objective = objective.with_limit(allowed)
    search = _Search(hits, all_on[0], plan)
    stricter = [objective.with_limit(m * objective.limit) for m in _MARGINS]
    for choice in map(search.choose, stricter if risk is not None else [objective]):
        if not choice.column:
            continue
        (going,) = (search.steps <= choice.column).nonzero()
        off = RulesOff([hits.names[at] for at in going.tolist()])
        counts = count(dataset.outcomes_at([(place, tool.evidence.reported), (place, off)]))
        choice = _moved(choice, counts[1])
        options = Confusion.stack([counts[0], choice.unseen, counts[1]])
        is_met = objective.met(options)
        if not (is_met[2] and (is_met[1] or risk is None)):
            continue
        if kept.best is not None and not _is_worth_it(objective, options[:2]):
            break
        return replace(
            kept,
            settings=[*kept.settings, off],
            counts=counts,
            objective=objective,
            best=1,
            choice=choice,
            sample_size=None if size is None else float(size[0]),
            sample_needed=None,
        )
    return kept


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
