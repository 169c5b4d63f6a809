"""Counting cases into patterns, and patterns into confusion matrices."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import Weights
from detectrank.model.patterns import ATTACK, BENIGN, STRAY, Patterns
from detectrank.model.totals import Total, Totals

MOST_GROUPS = 1000
_ROWS_AT_ONCE = 1 << 16
_MOST_CODES = 1 << 22


def tally(
    attack: Bools,
    columns: Sequence[Bools],
    weights: Weights | None = None,
    part: Ints | None = None,
    group: Ints | None = None,
) -> Patterns:
    """Return the distinct outcomes of these cases, in an order that owes nothing to theirs."""
    codes, size = _codes([attack, *columns], part)
    mass = np.bincount(codes, None if weights is None else weights.mass, size).astype(float)
    seen = mass.nonzero()[0]
    example = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), _ROWS_AT_ONCE):
        some = codes[start : start + _ROWS_AT_ONCE]
        example[some] = np.arange(start, start + len(some))
    rows = example[seen]
    squares = mass if weights is None else np.bincount(codes, weights.squares, size).astype(float)
    return Patterns(
        np.where(attack[rows], ATTACK, BENIGN),
        np.column_stack([column[rows] for column in columns]),
        mass[seen],
        squares[seen],
        None if part is None else part[rows],
        None
        if group is None
        else group_matrix(group, seen.searchsorted(codes), weights, len(seen)),
        0 if group is None else int(group.max()) + 1,
    )


def group_matrix(group: Ints, rows: Ints, weights: Weights | None, width: int) -> Any:
    """Return each group's mass in each row of some patterns.

    Very many groups are dealt into fewer, larger ones, which are as independent as they were.
    """
    from scipy.sparse import csr_array

    count = int(group.max()) + 1
    dealt = np.random.default_rng(0).permutation(count)[group] % MOST_GROUPS
    mass = np.ones(len(rows)) if weights is None else weights.mass
    return csr_array((mass, (dealt, rows)), shape=(min(count, MOST_GROUPS), width))


def with_strays(patterns: Patterns, strays: Sequence[int], owners: Sequence[int]) -> Patterns:
    """Return patterns with each column's stray false alarms.

    Columns with one owner are a tool's settings: a stricter one keeps some of a looser one's.
    """
    counts, owner_of = np.array(strays), np.array(owners)
    flags, mass = [], []
    for owner in np.unique(owner_of[counts > 0]):
        levels = np.unique(counts[(owner_of == owner) & (counts > 0)])
        flags += [(owner_of == owner) & (counts >= level) for level in levels]
        mass += np.diff(levels, prepend=0).tolist()
    if not flags:
        return patterns
    groups = patterns.groups
    if groups is not None:  # strays are in no group
        groups = groups.copy()
        groups.resize(groups.shape[0], groups.shape[1] + len(mass))
    return replace(
        patterns,
        kind=np.append(patterns.kind, [STRAY] * len(mass)),
        flags=np.vstack([patterns.flags, flags]),
        mass=np.append(patterns.mass, mass),
        squares=np.append(patterns.squares, mass),
        part=None if patterns.part is None else np.append(patterns.part, [-1] * len(mass)),
        groups=groups,
    )


def count(patterns: Patterns, mass: Floats | None = None) -> Confusion:
    """Return each column's counts, with the rows' own mass or with any stack of other masses."""
    mass = patterns.mass if mass is None else mass
    (tp, attacks), (fp, benign), (strays, _) = (
        _flagged(patterns, mass, kind) for kind in (ATTACK, BENIGN, STRAY)
    )
    return known(patterns, tp, fp + strays, _rest(attacks, tp), _rest(benign, fp))


def count_by(patterns: Patterns, merged: Ints, size: int) -> Confusion:
    """Return the first column's counts in each of some sets of parts.

    `merged` has the set of each part, or -1 for none.
    """
    parts = np.full(len(patterns.mass), -1) if patterns.part is None else patterns.part
    sets, flagged = np.append(merged, -1)[parts], patterns.flags[:, 0]

    def cell(kind: int, is_flagged: bool) -> Floats:
        rows = (patterns.kind == kind) & (flagged == is_flagged) & (sets >= 0)
        return np.bincount(sets[rows], patterns.mass[rows], size).astype(float)

    cells = (cell(kind, is_flagged) for is_flagged in (True, False) for kind in (ATTACK, BENIGN))
    return known(patterns, *cells)


def known(patterns: Patterns, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Confusion:
    """Return these counts, with NaN for those that the patterns' cases cannot tell."""
    unknown = np.full_like(tp, np.nan)
    counts = Confusion(tp, fp if patterns.knows_fp else unknown, fn, tn)
    if patterns.knows_tn:
        return counts
    has_safe_cases = patterns.mass[patterns.kind == BENIGN].any()
    return replace(counts, tn=unknown, quiet=tn if has_safe_cases else None)


def totals(patterns: Patterns) -> Totals:
    members = (patterns.kind == kind for kind in (ATTACK, BENIGN))
    return Totals(
        *(Total(float(patterns.mass[m].sum()), float(patterns.squares[m].sum())) for m in members)
    )


def sampled_classes(patterns: Patterns) -> list[int]:
    """Return the classes whose size limits what can be said: those of which rates are taken."""
    present = [kind for kind in (ATTACK, BENIGN) if patterns.mass[patterns.kind == kind].any()]
    return present if patterns.knows_tn else present[:1]


def is_plain(patterns: Patterns) -> bool:
    """Tell whether the cases are independent and weigh the same, as exact formulas assume."""
    return patterns.groups is None and np.array_equal(patterns.mass, patterns.squares)


def _flagged(patterns: Patterns, mass: Floats, kind: int) -> tuple[Floats, Floats]:
    """Return the mass of one kind of case that each column flags, and all of it."""
    is_kind = patterns.kind == kind
    span = slice(is_kind.argmax(), is_kind.any() * (len(is_kind) - is_kind[::-1].argmax()))
    mass = mass[..., span] * is_kind[span]  # a slice spares a copy of the flags
    stacked = mass.reshape(prod(mass.shape[:-1]), -1) @ patterns.flags[span].astype(float)
    return stacked.reshape(*mass.shape[:-1], -1), mass.sum(-1, keepdims=True)


def _rest(total: Floats, flagged: Floats) -> Floats:
    """Return what is not flagged. Fractional weights leave a rounding error where nothing is."""
    rest = total - flagged
    return np.where(rest > 1e-13 * total, rest, 0)


def _codes(bits: Sequence[Bools], part: Ints | None) -> tuple[Ints, int]:
    """Return a number for each case that is the same for equal outcomes, and their range."""
    codes = np.zeros(len(bits[0]), np.int64) if part is None else part.astype(np.int64)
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
