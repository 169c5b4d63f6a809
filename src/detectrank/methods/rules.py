"""What each of a tool's rules catches and costs."""

import numpy as np

from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.outcomes import ATTACK
from detectrank.model.rules import RuleFigures, RuleHits


def distinct_pairs(rows: Ints, rules: Ints) -> tuple[Ints, Ints]:
    size = int(rules.max(initial=0)) + 1
    pairs = np.sort(rows.astype(np.int64) * size + rules)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # np.unique hashes, which is far slower
    return pairs // size, pairs % size


def rule_figures(hits: RuleHits | None) -> list[RuleFigures]:
    """Return each rule's figures, the most false alarms first."""
    if hits is None:
        return []
    is_attack, weight = hits.kind[hits.row] == ATTACK, hits.weight[hits.row]
    is_alone = np.bincount(hits.row)[hits.row] == 1

    def total(members: Bools) -> Floats:
        return np.bincount(hits.rule, weight * members, len(hits.names)).astype(float)

    kinds = is_attack, is_attack & is_alone, ~is_attack, ~is_attack & is_alone
    table = np.column_stack([*map(total, kinds), hits.unjudged]).round(9)
    figures = [
        RuleFigures(name, *(int(each) if each.is_integer() else each for each in row))
        for name, row in zip(hits.names, table.tolist(), strict=True)
        if any(row)
    ]
    return sorted(figures, key=lambda r: (-r.false_alarms, -r.unjudged, -r.caught, r.rule))
