"""Finding the incidents in a table whose rows have a time and a label."""

import numpy as np

from detectrank.methods.incidents.axis import Axis, union
from detectrank.methods.incidents.cases import BLOCKS
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import Coded
from detectrank.model.signals import Incidents
from detectrank.model.times import iso_time

_MOST_RUNS = 0.8  # as a share of those that independent labels would form
_SURE = 4  # standard errors
_MANY_GAPS = 50
_LOPSIDED = 4  # the mean gap over the median; it is 1.4 where runs come at random
_GAPS_BRIDGED = 20  # times the median
_REGULAR = 0.9  # of the steps
_PARTS = 20
_ONE_SIDED = 0.1  # an AUC this near to 0 or 1


def incidents_in(
    time: Ints, attack: Bools, stream: Coded | None, category: Coded | None
) -> Incidents | None:
    """Return the runs of attack rows, or None if attacks follow each other no more than by chance.

    Rows of one stream and time are one moment, so that their order does not matter.
    """
    streams = stream.codes if stream else np.zeros(len(time), np.int64)
    axis = Axis.of_rows(streams, time)
    moments, moment = np.unique(time + axis.shift[streams], return_inverse=True)
    own = axis.stream_at(moments)
    hits = np.flatnonzero(np.bincount(moment, attack, len(moments)))
    gaps, same = np.diff(hits) - 1, np.diff(own[hits]) == 0
    if not _runs_on(np.bincount(own), np.bincount(own[hits], minlength=own[-1] + 1), gaps[same]):
        return None
    opens = np.append(True, ~same | (gaps > _bridged(gaps[same & (gaps > 0)])))
    starts, ends = hits[opens], hits[np.append(opens[1:], True)]
    start, end = (axis.time_at(moments[edge]) for edge in (starts, ends))
    kinds = None
    if category:
        runs = starts.searchsorted(moment[attack], "right") - 1
        kinds = Coded(category.names, _commonest(runs, category.codes[attack]))
    names = [iso_time(each) for each in start.tolist()]
    return Incidents(start, end, names, stream and Coded(stream.names, own[starts]), kinds)


def is_a_clock(values: Floats, attack: Bools) -> bool:
    """Tell whether numbers say when rows happened, and not how long they took, in any row order.

    A clock moves in even steps, or else attacks come and go along it. Attacks that are slower than
    the rest also run on, but lie to one side, and are mixed with benign rows that take as long.
    """
    distinct, moment, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) < 3 or attack.all() or not attack.any():
        return False
    steps = np.diff(distinct)
    if (np.isclose(steps, np.median(steps), 1e-3, 0) & (np.diff(sizes) == 0)).mean() > _REGULAR:
        return True
    midranks = ((sizes.cumsum() - sizes / 2) / len(values))[moment]
    auc = 0.5 + midranks[attack].mean() - midranks[~attack].mean()
    if not _ONE_SIDED < auc < 1 - _ONE_SIDED:
        return False
    # One row of each value is drawn, or the commonest latencies would all seem attacks.
    is_attack = np.bincount(moment, attack) / sizes > np.random.default_rng(0).random(len(sizes))
    part = np.arange(len(distinct)) * _PARTS // len(distinct)
    hits = np.flatnonzero(is_attack)
    gaps = (np.diff(hits) - 1)[np.diff(part[hits]) == 0]
    return _runs_on(np.bincount(part), np.bincount(part[hits], minlength=part[-1] + 1), gaps)


def time_groups(time: Ints, attack: Bools, incidents: Incidents) -> Coded:
    """Return a group for the attack rows of each incident, and for each block of benign rows."""
    starts, _ = union(incidents.start, incidents.end + 1)
    edges = np.quantile(time[~attack], np.arange(1, BLOCKS) / BLOCKS, method="lower")
    groups = np.where(attack, BLOCKS + starts.searchsorted(time, "right"), edges.searchsorted(time))
    numbers, codes = np.unique(groups, return_inverse=True)
    return Coded(list(map(str, numbers)), codes)


def _runs_on(sizes: Ints, attacks: Ints, gaps: Ints) -> bool:
    """Tell whether there are far fewer runs than chance gives (Wald and Wolfowitz, 1940)."""
    size, benign = sizes.clip(2).astype(float), sizes - attacks
    joins = attacks * (attacks - 1.0) / size  # attacks that follow an attack, by chance
    variance = (joins * benign * (benign + 1) / (size * (size - 1))).sum()
    expected, found = attacks.sum() - joins.sum(), attacks.sum() - (gaps == 0).sum()
    return bool(found < _MOST_RUNS * expected and expected - found > _SURE * variance**0.5 + 1)


def _bridged(gaps: Ints) -> float:
    """Return how many benign moments may lie within one incident, where traffic is interleaved."""
    if len(gaps) < _MANY_GAPS or gaps.mean() < _LOPSIDED * np.median(gaps):
        return 0
    return _GAPS_BRIDGED * float(np.median(gaps))


def _commonest(runs: Ints, codes: Ints) -> Ints:
    width = codes.max() + 1
    pairs, counts = np.unique(runs * width + codes, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs // width))]
    commonest: Ints = pairs[np.unique(pairs // width, return_index=True)[1]] % width
    return commonest
