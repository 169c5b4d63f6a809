"""The order in which to switch a tool's rules off, and the counts at each step of it."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.crossfit import FOLDS, REPEATS, Choice, deal
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.objectives import Objective
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.outcomes import ATTACK, BENIGN, KINDS, STRAY
from detectrank.model.rules import RuleHits, RulesOff

_NEVER = np.iinfo(np.int64).max
_STEP = 1 / 50  # of the rules that are left, the share that is switched off at once
_PARTS = 3  # of the cases that a target is about, one part orders the rules and the rest test them
TESTED_SHARE = 1 - 1 / _PARTS
_UNSEEN = 0.5  # cases that each rule is taken to flag beyond those of that one part


class Split(Struct, frozen=True):
    """The rows that may order the rules, and those that are kept back to test a target on."""

    orders: Bools
    tests: Bools
    share: float  # of the class that the target is about, how much is kept back
    limits_misses: bool

    @classmethod
    def of(cls, hits: RuleHits, limits_misses: bool, plan: ResamplingPlan) -> "Split":
        """Keep back whole groups. Those without a case of that class have nothing to test."""
        is_limited = ((hits.kind == ATTACK) == limits_misses) & (hits.weight > 0)
        groups = np.unique(hits.group[is_limited])
        parts = deal(len(groups), plan.generator(), _PARTS)
        is_kept_back = np.isin(hits.group, groups[parts != _PARTS - 1])
        tests = is_kept_back & is_limited
        share = hits.weight[tests].sum() / (hits.weight[is_limited].sum() or 1)
        return cls(~is_kept_back, tests, float(share), limits_misses)


class _Patterns(Struct, frozen=True):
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
        kept = (
            np.isin(hits.row, examples) & (np.bincount(of_row, hits.weight) > 0)[of_row[hits.row]]
        )
        can_go = np.array([bool(name) for name in hits.names])
        return cls(hits.kind[examples], of_row, of_row[hits.row[kept]], hits.rule[kept], can_go)

    def weights(self, by_row: Floats) -> Floats:
        return np.bincount(self.of_row, by_row, len(self.kind)).astype(float)

    def steps(self, weight: Floats, unseen_catches: float, unseen_alarms: float) -> Ints:
        """Return the step at which each rule goes, that which loses least per false alarm first.

        A false alarm is shared out among its rules, so that two which raise the same ones can go.
        A rule that flags none of these rows stays on: nothing else may tell that it exists.
        """
        size, is_seen = len(self.can_go), weight[self.pattern] > 0
        pattern, rule = self.pattern[is_seen], self.rule[is_seen]
        true = weight[pattern] * (self.kind[pattern] == ATTACK)
        false, rivals = weight[pattern] - true, np.bincount(pattern)
        is_useless = np.bincount(rule, true, size) + unseen_catches == 0
        is_on = self.can_go & (np.bincount(rule, minlength=size) > 0)
        steps, step = np.full(size, _NEVER), 0
        while True:
            sharing = rivals[pattern]
            lost = np.bincount(rule, true * (sharing == 1), size) + unseen_catches
            spared = np.bincount(rule, false / sharing, size) + unseen_alarms
            (noisy,) = ((spared > 0) & is_on).nonzero()
            if not len(noisy):
                return steps
            going = noisy[is_useless[noisy]]
            if not len(going):
                order = np.lexsort((-spared[noisy], lost[noisy] / spared[noisy]))
                going = noisy[order[: ceil(_STEP * len(noisy))]]
            step += 1
            steps[going], is_on[going] = step, False
            stays = steps[rule] == _NEVER
            np.subtract.at(rivals, pattern[~stays], 1)
            pattern, rule, true, false = pattern[stays], rule[stays], true[stays], false[stays]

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


class _Order(NamedTuple):
    steps: Ints  # for each rule
    judged: Confusion  # at each step, the counts by which one is chosen


class RuleSearch:
    """The steps on all cases, and on each fold's others.

    With a `split`, a step is judged by rows that had no say in the order. Each step then keeps a
    part of the rules before it, as a threshold does of scores, and can be tested just like one.
    """

    def __init__(
        self, hits: RuleHits, like: Confusion, plan: ResamplingPlan, split: Split | None = None
    ) -> None:
        self._hits, self._like, self._plan, self._split = hits, like, plan, split
        self._patterns = _Patterns.of(hits)
        self._steps, self.judged = self._order(hits.weight)
        self.seen = self._counts(self._steps, hits.weight)

    def best_step(self, objective: Objective) -> int:
        return int(objective.merit(self.judged).argmax())

    def rules_off(self, step: int) -> RulesOff:
        (going,) = (self._steps <= step).nonzero()
        return RulesOff([self._hits.names[at] for at in going.tolist()])

    def choose(self, objective: Objective) -> Choice:
        step = self.best_step(objective)
        tested = Confusion.stack(
            held_out[int(objective.merit(judged).argmax())] for judged, held_out in self._folds
        )
        repeats = tested.map(lambda cells: cells.reshape(REPEATS, FOLDS).sum(1))
        return Choice(step, self.seen[step], repeats.map(lambda c: c.mean().round(9)), repeats)

    @cached_property
    def _folds(self) -> list[tuple[Confusion, Confusion]]:
        found = []
        for held_out in self._held_out():
            # Scaled up to all cases, as a budget is for the whole period.
            steps, judged = self._order((self._hits.weight - held_out) * FOLDS / (FOLDS - 1))
            found.append((judged, self._counts(steps, held_out)))
        return found

    def _held_out(self) -> Iterator[Floats]:
        groups, group = np.unique(self._hits.group, return_inverse=True)
        generator = self._plan.generator()
        for _ in range(REPEATS):
            fold = deal(len(groups), generator)[group]
            yield from (self._hits.weight * (fold == each) for each in range(FOLDS))

    def _order(self, weight: Floats) -> _Order:
        patterns, split = self._patterns, self._split
        if split is None:
            steps = patterns.steps(patterns.weights(weight), 0, 0)
            return _Order(steps, self._counts(steps, weight))
        unseen = _UNSEEN, 0 if split.limits_misses else _UNSEEN
        steps = patterns.steps(patterns.weights(weight * split.orders), *unseen)
        is_limited = (self._hits.kind == ATTACK) == split.limits_misses
        judging = np.where(is_limited, split.tests / (split.share or 1), 1)
        return _Order(steps, self._counts(steps, weight * judging))

    def _counts(self, steps: Ints, weight: Floats) -> Confusion:
        return self._patterns.counts(steps, self._patterns.weights(weight), self._like)
