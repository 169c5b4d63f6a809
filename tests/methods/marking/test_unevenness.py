"""Parts of a draft that differ within one stratum are not all given its share."""

import numpy as np
import pytest

import detectrank
from tests.drafts import KnownDraft


def two_kinds(share_of):
    """Return a draft of 2,000 rows that one tool raised by two rules, and 200 rows to mark."""
    draft, generator = KnownDraft([]), np.random.default_rng(0)
    for at, kind in enumerate(generator.choice(list(share_of), 2000).tolist()):
        draft.add(f"{kind}-{at}", generator.random() < share_of[kind], 89, [("a", kind, "low")])
    return draft, generator.choice(draft.ids(), 200, replace=False).tolist()


def true_rows(draft, kind):
    return sum(name.startswith(kind) for name in draft.ids(is_true=True))


def test_each_category_has_the_share_of_its_own_marks_and_they_add_up():
    draft, marked = two_kinds({"shop": 0.9, "blog": 0.1})
    (pooled,) = draft.compare(marked, intervals=False).tools
    draft.rows = [row | {"category": row["id"][:4]} for row in draft.rows]
    (tool,) = draft.compare(marked, intervals=False).tools
    assert tool.counts.tp == pytest.approx(pooled.counts.tp)
    assert {each.name: each.counts.tp for each in tool.categories} == {
        kind: pytest.approx(true_rows(draft, kind), abs=70) for kind in ("shop", "blog")
    }


def test_a_rule_whose_marks_are_all_false_is_switched_off_at_no_loss():
    draft, marked = two_kinds({"good": 0.8, "noisy": 0})
    costs = {"miss_cost": 10, "alarm_cost": 1}
    (tool,) = detectrank.tune(draft.findings, truth=draft.key(marked), rules=True, **costs).tools
    assert tool.rules_off == ["noisy"]
    assert tool.best.tpr > 0.99
    low, high = tool.best.intervals["precision"]
    assert low < 0.8 < high
    assert sum(rule.caught + rule.false_alarms for rule in tool.rules) == len(marked)
