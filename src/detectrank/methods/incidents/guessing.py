"""Whether a tool beats a guesser who knows when and where incidents tend to come.

Attacks keep office hours, come in campaigns and favour some hosts. Alarms that do the same meet
more incidents than stretches, and yet detect nothing. So the stretches are weighted until neither
the time nor the stream tells them from the incidents, and the usual test is made again.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from detectrank.methods.counting import group_matrix
from detectrank.methods.incidents.axis import union
from detectrank.methods.incidents.cases import Cases, blocks_of
from detectrank.methods.incidents.figures import independent_incidents
from detectrank.methods.incidents.stretches import QuietClock
from detectrank.methods.inference.guessing import p_guessing
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts
from detectrank.model.times import DAY

_MOST_STRETCHES = 200_000  # of more, a sample tells as much
_FEWEST_STRETCHES = 20  # that may stand for all the incidents
_MOST_INCIDENTS, _CELLS_EACH, _MOST_CELLS = 100, 4, 1000
_WIDTHS = 20
_MOST_ROUNDS = 10
_SURE = 3  # standard errors
# The next four were set by simulation.
_UNEVEN = 6.0  # the deviance of a window whose guesser could come near to passing the test
_CHARGE = 5.0
_LEFT_OVER = 10  # incidents' worth of weight
_LIGHT = 0.25  # as a share of the usual weight


class Controls(Struct, frozen=True):
    """The incidents, and then the stretches that are like them in time and stream."""

    case: Ints
    weight: Floats
    group: Ints
    incidents: int

    def p_guessing(self, peak: Floats, levels: Sequence[float], is_scored: bool) -> float:
        """Return how often such a guesser would look as good as the best of a tool's levels."""
        ascending, own = np.sort(levels), peak[self.case]
        reached = ascending.searchsorted(own) + ascending.searchsorted(own, "right")
        codes = 2 * reached + (np.arange(len(own)) < self.incidents)
        _, example, row = np.unique(codes, return_index=True, return_inverse=True)
        outcomes = OutcomeCounts(
            np.where(example < self.incidents, ATTACK, BENIGN),
            own[example, None] >= ascending,
            np.bincount(row, self.weight).astype(float),
            np.bincount(row, self.weight**2).astype(float),
            groups=group_matrix(self.group, row, SampleWeights(self.weight), len(example)),
            place=reached.max() - reached[example] if is_scored and len(levels) > 1 else None,
        )
        return p_guessing(outcomes)

    def excess(self, is_flagged: Bools, fpr: float) -> float:
        """Return how much more often these stretches are flagged than all, if beyond luck."""
        weight, block = self.weight[self.incidents :], self.group[self.incidents :]
        shares, flags = weight / weight.sum(), is_flagged[self.case[self.incidents :]]
        rate = float(shares @ flags)
        variance = (np.bincount(block, shares * (flags - rate)) ** 2).sum()
        return rate - fpr if rate - fpr > _SURE * variance**0.5 else 0.0


def controls_of(cases: Cases) -> Controls | None:
    """Return the weighted cases, or None if all the stretches are like the incidents as it is."""
    incidents, streams = len(cases.start), len(cases.axis.first)
    wanted = np.bincount(cases.axis.stream_at(cases.start), minlength=streams)
    stream = cases.axis.stream_at(cases.cuts)
    kept = np.flatnonzero(wanted[stream])
    has_other_streams = len(kept) < len(stream)
    stops = cases.sizes[kept].cumsum()
    if (total := int(stops.max(initial=0))) < _FEWEST_STRETCHES:
        return None
    numbers = np.random.default_rng(0).choice(total, min(total, _MOST_STRETCHES), replace=False)
    kept = kept[stops.searchsorted(np.sort(numbers), "right")]
    stream, (during, between) = stream[kept], _moments(cases, kept)
    clocks = [_Clock.of(during % each, between % each) for each in (DAY, 7 * DAY)]
    clocks.append(_Clock.of(during, between))

    def by_stream(weight: Floats) -> Floats:
        weight = weight * wanted[stream] / np.bincount(stream, weight)[stream]
        shares: Floats = weight / weight.sum()
        return shares

    weight = even = by_stream(np.ones(len(kept)))
    size = independent_incidents(cases)
    for _ in range(_MOST_ROUNDS):
        windows = (clock.most_uneven(weight, size) for clock in clocks)
        deviance, factors = max(windows, key=lambda window: window[0])
        if deviance < _UNEVEN:
            break
        weight = by_stream(weight * factors)
    if weight is even and not has_other_streams:
        return None
    if weight is not even:
        is_used = ~_are_left_over(weight, size)
        kept, weight = kept[is_used], weight[is_used]
    return Controls(
        np.append(np.arange(incidents), incidents + kept),
        np.append(np.ones(incidents), weight * len(kept)),
        np.append(cases.episode, cases.episode.max() + 1 + blocks_of(weight)),
        incidents,
    )


def _moments(cases: Cases, stretches: Ints) -> tuple[Ints, Ints]:
    """Return a random moment of each incident and of some stretches. Starts would show a grid."""
    random, order = np.random.default_rng(0), np.lexsort((cases.end, cases.start))
    start, end = cases.start[order], cases.end[order] + 1
    clock = QuietClock(*union(start, end))
    passed = random.integers(cases.lengths[stretches].clip(1))
    between = clock.places(clock.reading(cases.cuts[stretches]) + passed)
    return cases.axis.time_at(random.integers(start, end)), cases.axis.time_at(between)


def _are_left_over(weight: Floats, incidents: float) -> Bools:
    """Tell the lightest stretches. Those of several clocks could add up to pass for evidence."""
    ascending = np.sort(weight)
    most = ascending[ascending.cumsum().searchsorted(min(_LEFT_OVER / incidents, 0.5))]
    is_light: Bools = (weight < most) & (weight < _LIGHT * (weight**2).sum())
    return is_light


class _Clock(Struct, frozen=True):
    """The day, the week or the whole period, as a circle of cells."""

    cell: Ints  # of each stretch
    incidents: Floats  # each cell's share of them

    @classmethod
    def of(cls, incidents: Ints, stretches: Ints) -> "_Clock":
        """Give some incidents a cell each, so that a window can fit them closely."""
        some = _spaced(incidents, _MOST_INCIDENTS)
        evenly = _spaced(stretches, min(_CELLS_EACH * len(incidents), _MOST_CELLS))
        edges = np.unique(np.concatenate([some, some + 1, evenly]))
        counts = np.bincount(edges.searchsorted(incidents, "right"), minlength=len(edges) + 1)
        return cls(edges.searchsorted(stretches, "right"), counts / len(incidents))

    def most_uneven(self, weight: Floats, incidents: float) -> tuple[float, Floats]:
        """Find the window whose share of the incidents is least like its share of the weight.

        Return its deviance, less a charge for leaning on fewer stretches, and the factors that
        even it out.
        """
        cells = len(self.incidents)
        widths = np.unique(np.geomspace(1, cells // 2, _WIDTHS).astype(np.int64))
        ends = np.arange(cells) + widths[:, None]

        def inside_and_outside(of_cells: Floats) -> Floats:
            so_far = np.append(0, np.tile(of_cells, 2).cumsum())
            inside = so_far[ends] - so_far[:cells]
            return np.stack([inside, so_far[cells] - inside]).clip(1e-13)

        wanted = inside_and_outside(self.incidents)
        found, squares = (
            inside_and_outside(np.bincount(self.cell, each, cells).astype(float))
            for each in (weight, weight**2)
        )
        factors = wanted / found
        stretches = 1 / (factors**2 * squares).sum(0)  # Kish's number of them, afterwards
        before = 1 / (weight**2).sum()
        pooled = (incidents * wanted + before * found) / (incidents + before)
        deviance = 2 * (
            incidents * wanted * np.log(wanted / pooled) + before * found * np.log(found / pooled)
        ).sum(0)
        deviance -= _CHARGE * np.log(before / stretches).clip(0)
        # Where incidents leave no quiet time of their own hour, a wider window has to do.
        deviance[stretches < _FEWEST_STRETCHES] = 0
        width, start = np.unravel_index(deviance.argmax(), deviance.shape)
        is_inside = (np.arange(cells) - start) % cells < widths[width]
        of_cells = factors[1 - is_inside, width, start]
        return float(deviance[width, start]), of_cells[self.cell]


def _spaced(times: Ints, most: int) -> Ints:
    return np.sort(times)[:: -(-len(times) // most)]
