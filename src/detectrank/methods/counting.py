"""Counting cases into outcome counts, and outcome counts into confusion matrices."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.outcomes import ATTACK, BENIGN, STRAY, OutcomeCounts
from detectrank.model.totals import Total, Totals

MOST_GROUPS = 1000
_ROWS_AT_ONCE = 1 << 16
_MOST_CODES = 1 << 22


def count_outcomes(
    attack: Bools,
    columns: Sequence[Bools | Floats],
    weights: SampleWeights | None = None,
    subset: Ints | None = None,
    group: Ints | None = None,
    group_total: int = 0,
) -> OutcomeCounts:
    """Return the distinct outcomes of these cases, in an order that owes nothing to theirs.

    `group_total` is for cases that may lack some of the groups.
    """
    group_total = 0 if group is None else group_total or int(group.max()) + 1
    codes, size = _codes([attack, *(bit for column in columns for bit in _bits(column))], subset)
    weight_sum = np.bincount(codes, None if weights is None else weights.weight_sum, size).astype(
        float
    )
    seen = weight_sum.nonzero()[0]
    example = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), _ROWS_AT_ONCE):
        some = codes[start : start + _ROWS_AT_ONCE]
        example[some] = np.arange(start, start + len(some))
    rows = example[seen]
    squared_weight_sum = (
        weight_sum
        if weights is None
        else np.bincount(codes, weights.squared_weight_sum, size).astype(float)
    )
    return OutcomeCounts(
        np.where(attack[rows], ATTACK, BENIGN),
        np.column_stack([column[rows] for column in columns]),
        weight_sum[seen],
        squared_weight_sum[seen],
        None if subset is None else subset[rows],
        None
        if group is None
        else group_matrix(group, seen.searchsorted(codes), weights, len(seen), group_total),
        group_total,
    )


def merged(parts: Sequence[OutcomeCounts]) -> OutcomeCounts:
    """Return what `count_outcomes` gives for all the cases, from what it gave for each part."""
    first = parts[0]
    if len(parts) == 1:
        return first

    def stacked(name: str) -> Any:
        return np.concatenate([getattr(part, name) for part in parts])

    attack, columns = stacked("kind") == ATTACK, list(stacked("flags").T)
    weights = SampleWeights(stacked("weight_sum"), stacked("squared_weight_sum"))
    subset = None if first.subset is None else stacked("subset")
    whole = count_outcomes(attack, columns, weights, subset)
    if first.groups is None:
        return whole
    from scipy.sparse import csr_array, hstack

    rows = np.unique(_codes([attack, *columns], subset)[0], return_inverse=True)[1]
    into = csr_array((np.ones(len(rows)), (np.arange(len(rows)), rows)))
    groups = hstack([part.groups for part in parts], format="csr") @ into
    return replace(whole, groups=groups.sorted_indices(), group_total=first.group_total)


def added(first: OutcomeCounts, second: OutcomeCounts) -> OutcomeCounts:
    """Return the sum of two parts' outcome counts that have the same rows."""
    return replace(
        first,
        weight_sum=first.weight_sum + second.weight_sum,
        squared_weight_sum=first.squared_weight_sum + second.squared_weight_sum,
        groups=None if first.groups is None else first.groups + second.groups,
    )


def group_matrix(
    group: Ints, rows: Ints, weights: SampleWeights | None, width: int, count: int = 0
) -> Any:
    """Return each group's weight in each row of some outcome counts.

    Very many groups are merged into fewer, larger ones, which are as independent as they were.
    """
    from scipy.sparse import csr_array

    count = count or int(group.max()) + 1
    assigned = (np.random.default_rng(0).permutation(count) % MOST_GROUPS).take(group)
    weight_sum = np.ones(len(rows)) if weights is None else weights.weight_sum
    shape = min(count, MOST_GROUPS), width
    if prod(shape) < len(rows):  # counting into every cell is then quicker than sorting
        return csr_array(
            np.bincount(assigned * width + rows, weight_sum, prod(shape)).reshape(shape)
        )
    return csr_array((weight_sum, (assigned, rows)), shape=shape)


def with_strays(
    outcomes: OutcomeCounts, strays: Sequence[float], owners: Sequence[int]
) -> OutcomeCounts:
    """Return outcome counts with each column's stray false alarms.

    Columns with one owner are a tool's settings: a stricter one keeps some of a looser one's.
    """
    counts, owner_of = np.array(strays), np.array(owners)
    flags, weight_sum = [], []
    for owner in sorted(set(owner_of[counts > 0])):
        levels = np.unique(counts[(owner_of == owner) & (counts > 0)])
        flags += [(owner_of == owner) & (counts >= level) for level in levels]
        weight_sum += np.diff(levels, prepend=0).tolist()
    if not flags:
        return outcomes
    return _with_stray_rows(outcomes, np.array(flags), np.array(weight_sum, dtype=float))


def with_grouped_strays(
    outcomes: OutcomeCounts, strays: Floats, owners: Sequence[int]
) -> OutcomeCounts:
    """Return outcome counts with each column's strays, given for each of their groups in a row.

    A tool gets one row in each group. Its flags there are each setting's share of the loosest's.
    """
    owner_of, flags, weight_sum, group = np.array(owners), [], [], []
    for owner in np.unique(owner_of):
        own = strays.T * (owner_of == owner)
        (having,) = own.any(1).nonzero()
        most = own[having].max(1)
        flags.append(own[having] / most[:, None])
        weight_sum.append(most)
        group.append(having)
    if not len(sums := np.concatenate(weight_sum)):
        return outcomes
    rows, weights = np.arange(len(sums)), SampleWeights(sums)
    members = group_matrix(np.concatenate(group), rows, weights, len(rows), outcomes.group_total)
    return _with_stray_rows(outcomes, np.vstack(flags), sums, members)


def _with_stray_rows(
    outcomes: OutcomeCounts, flags: Bools | Floats, weight_sum: Floats, members: Any = None
) -> OutcomeCounts:
    groups, subset, rows = outcomes.groups, outcomes.subset, len(weight_sum)
    if groups is not None:
        from scipy.sparse import csr_array, hstack

        in_none = csr_array((groups.shape[0], rows))
        groups = hstack([groups, in_none if members is None else members], format="csr")
    return replace(
        outcomes,
        kind=np.append(outcomes.kind, [STRAY] * rows),
        flags=np.vstack([outcomes.flags, flags]),
        weight_sum=np.append(outcomes.weight_sum, weight_sum),
        squared_weight_sum=np.append(outcomes.squared_weight_sum, weight_sum),
        subset=None if subset is None else np.append(subset, [-1] * rows),
        groups=groups,
    )


def count(outcomes: OutcomeCounts, weight_sum: Floats | None = None) -> Confusion:
    """Return each column's counts, with the rows' own weight or with any stack of other weights."""
    weight_sum = outcomes.weight_sum if weight_sum is None else weight_sum
    (tp, attacks), (fp, benign), (strays, _) = (
        _flagged(outcomes, weight_sum, kind) for kind in (ATTACK, BENIGN, STRAY)
    )
    counts = known(outcomes, tp, fp + strays, _rest(attacks, tp), _rest(benign, fp))
    if outcomes.amounts is None:
        return counts
    sums = replace(outcomes, flags=outcomes.amounts)
    (timely, _), (alarms, _) = (_flagged(sums, weight_sum, kind) for kind in (ATTACK, BENIGN))
    return replace(counts, alarms=alarms.round(6), timely=timely)


def count_by(outcomes: OutcomeCounts, merged: Ints, size: int) -> Confusion:
    """Return the first column's counts in each of some sets of subsets.

    `merged` has the set of each subset, or -1 for none.
    """
    if outcomes.subset is None or not size:
        return known(outcomes, *np.zeros((4, size)))
    sets, flagged = np.append(merged, -1)[outcomes.subset], outcomes.flags[:, 0]

    def cell(kind: int, is_flagged: bool) -> Floats:
        rows = (outcomes.kind == kind) & (sets >= 0)
        weights = outcomes.weight_sum * (flagged if is_flagged else 1 - flagged)
        return np.bincount(sets[rows], weights[rows], size).astype(float)

    cells = (cell(kind, is_flagged) for is_flagged in (True, False) for kind in (ATTACK, BENIGN))
    return known(outcomes, *cells)


def known(outcomes: OutcomeCounts, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Confusion:
    """Return these counts, with NaN for those that the outcome counts' cases cannot tell."""
    unknown = np.full_like(tp, np.nan)
    counts = Confusion(tp, fp if outcomes.knows_fp else unknown, fn, tn)
    if outcomes.knows_tn:
        return counts
    has_safe_cases = outcomes.weight_sum[outcomes.kind == BENIGN].any()
    return replace(counts, tn=unknown, quiet=tn if has_safe_cases else None)


def totals(outcomes: OutcomeCounts) -> Totals:
    members = (outcomes.kind == kind for kind in (ATTACK, BENIGN))
    return Totals(
        *(
            Total(float(outcomes.weight_sum[m].sum()), float(outcomes.squared_weight_sum[m].sum()))
            for m in members
        )
    )


def sampled_classes(outcomes: OutcomeCounts) -> list[int]:
    """Return the classes whose size limits what can be said: those of which rates are taken."""
    present = [
        kind for kind in (ATTACK, BENIGN) if outcomes.weight_sum[outcomes.kind == kind].any()
    ]
    return present if outcomes.knows_tn else present[:1]


def is_plain(outcomes: OutcomeCounts) -> bool:
    """Tell whether the cases are independent and weigh the same, as exact formulas assume."""
    is_whole = outcomes.flags.dtype == bool and outcomes.groups is None and not outcomes.estimated
    return is_whole and np.array_equal(outcomes.weight_sum, outcomes.squared_weight_sum)


def _flagged(outcomes: OutcomeCounts, weight_sum: Floats, kind: int) -> tuple[Floats, Floats]:
    """Return the weight of one kind of case that each column flags, and all of it."""
    is_kind = outcomes.kind == kind
    span = slice(is_kind.argmax(), is_kind.any() * (len(is_kind) - is_kind[::-1].argmax()))
    weight_sum = weight_sum[..., span]  # a slice spares a copy of the flags
    if not is_kind[span].all():
        weight_sum = weight_sum * is_kind[span]
    stacked = weight_sum.reshape(prod(weight_sum.shape[:-1]), -1) @ outcomes.flags[span].astype(
        float
    )
    return stacked.reshape(*weight_sum.shape[:-1], -1), weight_sum.sum(-1, keepdims=True)


def _rest(total: Floats, flagged: Floats) -> Floats:
    """Return what is not flagged. Fractional weights leave a rounding error where nothing is."""
    rest = total - flagged
    return np.where(rest > 1e-13 * total, rest, 0)


def _bits(column: Bools | Floats) -> list[Bools]:
    """Return flags as they are, and shares of runs as the bits of a number for each share."""
    if column.dtype == bool:
        return [column.astype(bool, copy=False)]
    shares, numbers = np.unique(column, return_inverse=True)
    return [(numbers >> place & 1).astype(bool) for place in range(len(shares).bit_length())]


def _codes(bits: Sequence[Bools], subset: Ints | None) -> tuple[Ints, int]:
    """Return a number for each case that is the same for equal outcomes, and their range."""
    codes = np.zeros(len(bits[0]), np.int64) if subset is None else subset.astype(np.int64)
    size = int(codes.max()) + 1
    for start in range(0, len(bits), 8):
        byte = np.zeros(len(codes), np.uint8)
        for bit in (batch := bits[start : start + 8]):
            byte += byte
            byte |= bit
        codes <<= len(batch)
        codes |= byte
        size <<= len(batch)
        is_last = start + 8 >= len(bits)
        if size > (min(_MOST_CODES, 16 * len(codes)) if is_last else 1 << 54):
            distinct, codes = np.unique(codes, return_inverse=True)
            size = len(distinct)
    return codes, size
