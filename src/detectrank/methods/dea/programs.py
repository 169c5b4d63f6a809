"""The linear programs of a batch of units, side by side in one warm-started HiGHS model."""

from dataclasses import replace

import numpy as np

from detectrank.methods.dea.precise import solve_precisely
from detectrank.methods.dea.solver import Optimum, accepted, new_model, solve
from detectrank.methods.dea.technology import MATCHED, TIE, Solutions, Technology
from detectrank.methods.metrics import ratio
from detectrank.model.arrays import Bools, Floats, Ints

_BIG_M = 1e100  # the price of an input that a unit does without, and so must its peers
_IMPROVING = -MATCHED / 10  # a reduced cost under this lowers the objective
_ANY_REDUCED_COST = 1
_PEERS_PER_ROW, _MOST_PEERS = 2, 30  # added to a program at a time
_SAME_PRICE = MATCHED / 10
_NO_WEIGHT = 1e-12


class Programs:
    """One program for each unit, solved by column generation: peers are added as needed.

    A run of HiGHS costs more to start than such a program does to solve, hence the batch. Rows are
    divided by the unit's own figures, so that tolerances mean the same to large and small units.
    With `precise`, there is one unit, and its program is solved in many more digits.
    """

    def __init__(self, technology: Technology, units: Ints, precise: bool = False) -> None:
        self.missed = np.zeros(len(units), bool)  # marks the mixes that miss their targets
        self._technology, self._units, self._precise = technology, units, precise
        own = technology.points[units]
        self._scales = np.nan_to_num(ratio(1, np.abs(own)))
        self._forbidden = (own == 0) & technology.is_input
        self._rows = np.arange(own.size, dtype=np.int32).reshape(own.shape)
        self._slack_prices = np.zeros(own.shape)
        self._each = np.arange(len(units))
        # For each of the model's columns: its program, its peer, and what it was divided by.
        self._program, self._peer = self._each, np.full(len(units), technology.zero_variable)
        self._size = np.ones(len(units))
        self._entries: list[Floats] = []
        self._highs = new_model()

    def least_factors(self, start: Solutions, reference: Ints) -> Solutions:
        """Return the optimum of units that are in `reference`. `start` has guesses at prices."""
        return self._generate_columns(reference, self._add_first_columns(reference, start.prices))

    def least_factors_excluding_self(self, start: Solutions, reference: Ints) -> Solutions:
        """Return the optimum of units that may not be their own peers: infinite if there is none.

        One infeasible program would fail the whole batch. So each starts as its own peer, and a
        first phase drives that weight from 1 to 0 wherever it can.
        """
        count, own_columns = len(self._units), self._each + len(self._units)
        candidates = self._add_first_columns(reference, start.prices)
        self._set_costs(self._each, np.zeros(count))
        self._set_costs(own_columns, np.ones(count))
        first = self._generate_columns(reference, candidates)
        feasible = (first.weights * (first.basis == self._units[:, None])).sum(1) < _NO_WEIGHT
        self._set_costs(self._each, feasible.astype(float))
        self._set_costs(own_columns, np.zeros(count))
        self._set_bounds(own_columns, np.zeros(count), np.where(feasible, 0, np.inf))
        solutions = self._generate_columns(reference, candidates)
        solutions.factors[~feasible] = np.inf
        return solutions

    def most_slack(self, start: Solutions, reference: Ints) -> Solutions:
        """Return the weights that keep the factors of `start` and leave most slack.

        Slacks are summed as shares of the targets, so no unit of measure matters.
        """
        technology = self._technology
        factors = np.where(technology.scores_zero[self._units], 0, start.factors)
        targets = technology.fixed[self._units] + factors[:, None] * technology.radial[self._units]
        # The first phase met its targets only to within a tolerance, so no more is asked here.
        mixes = self._mixes(start)
        met = np.where(technology.is_convexity, mixes, np.maximum(targets, mixes))
        targets = np.where(start.weights.any(1, keepdims=True), met, targets)
        self._scales = np.where(
            targets != 0, np.nan_to_num(ratio(1, np.abs(targets))), self._scales
        )
        self._slack_prices = np.where(self._scales > 0, self._scales, 1) * ~technology.is_convexity
        self._add_rows(targets, np.zeros_like(targets))
        self._set_bounds(self._each, np.zeros_like(factors), np.zeros_like(factors))
        programs, places = np.nonzero(start.weights)
        self._add_peers(programs, start.basis[programs, places])
        candidates = self._add_own_columns(reference)
        candidates &= technology.reduced_costs(start.prices, reference) <= TIE
        return replace(self._generate_columns(reference, candidates), factors=start.factors)

    def _generate_columns(self, reference: Ints, candidates: Bools) -> Solutions:
        """Solve, and add the peers with a negative reduced cost, until there are none."""
        priced, grown = np.zeros_like(self._scales), self._each
        while True:
            optimum = self._optimum()
            duals = optimum.duals.reshape(self._scales.shape)
            duals = np.where(self._technology.is_convexity, duals, np.minimum(duals, 0))
            prices = np.where(self._forbidden, _BIG_M, self._slack_prices)
            prices -= duals * self._scales
            # A program that wanted no peer at its last prices wants none at the same again.
            moved = np.asarray((np.abs(prices - priced) > _SAME_PRICE * np.abs(priced)).any(1))
            moved[grown], priced = True, prices
            grown = self._add_best_peers(
                self._each[moved], reference, candidates, prices, _IMPROVING
            )
            if not len(grown):
                solutions = self._solutions(optimum, prices)
                self.missed |= self._misses(solutions)
                return solutions

    def _optimum(self) -> Optimum:
        if self._precise:
            return solve_precisely(self._highs, np.vstack(self._entries).T)
        return solve(self._highs)

    def _misses(self, solutions: Solutions) -> Bools:
        """Among near ties, a miss that HiGHS tolerates can change a score beyond recognition."""
        targets = self._fixed + solutions.factors[:, None] * self._radial
        return ~self._technology.reaches(self._mixes(solutions), targets)

    def _mixes(self, solutions: Solutions) -> Floats:
        peers = self._technology.variables[solutions.basis]
        mixes: Floats = np.einsum("uv,uvc->uc", solutions.weights, peers)
        return mixes

    def _solutions(self, optimum: Optimum, prices: Floats) -> Solutions:
        technology, (values, _, basic) = self._technology, optimum
        column, (program, row) = np.maximum(basic, 0), np.divmod(-1 - basic, technology.width)
        program = np.where(basic < 0, program, self._program[column])
        basis = np.where(basic < 0, len(technology.points) + row, self._peer[column])
        weights = np.where(basic >= len(self._units), (values / self._size)[column], 0).clip(0)
        order = np.argsort(program, kind="stable").reshape(prices.shape)
        return Solutions(values[self._each], basis[order], weights[order], prices)

    def _add_rows(self, fixed: Floats, radial: Floats) -> None:
        """Add each program's rows, and its factor as a column."""
        self._fixed, self._radial = fixed, radial
        upper = fixed * self._scales
        lower = np.where(self._technology.is_convexity, upper, -np.inf)
        accepted(self._highs.addRows(upper.size, lower.ravel(), upper.ravel(), 0, [], [], []))
        self._add_columns(self._each, -radial * self._scales, np.ones(len(fixed)), -np.inf)

    def _add_own_columns(self, reference: Ints) -> Bools:
        """Make each program feasible, and return which of `reference` it still lacks."""
        self._add_peers(self._each, self._units)
        others: Bools = self._units[:, None] != reference
        return others

    def _add_first_columns(self, reference: Ints, guessed_prices: Floats) -> Bools:
        """Do as `_add_own_columns`, and add the likeliest peers too."""
        self._add_rows(self._technology.fixed[self._units], self._technology.radial[self._units])
        candidates = self._add_own_columns(reference)
        equal_prices = self._scales * ~self._technology.is_convexity
        prices = np.where(guessed_prices.any(1, keepdims=True), guessed_prices, equal_prices)
        prices = np.where(self._forbidden, _BIG_M, prices)
        self._add_best_peers(self._each, reference, candidates, prices, _ANY_REDUCED_COST)
        return candidates

    def _add_best_peers(
        self, programs: Ints, reference: Ints, candidates: Bools, prices: Floats, below: float
    ) -> Ints:
        """Add to each program the few new peers of least reduced cost. Return those that grew."""
        reduced_costs = self._technology.reduced_costs(prices[programs], reference)
        wanted = candidates[programs] & (reduced_costs < below)
        if not len(grows := np.flatnonzero(wanted.any(1))):
            return grows
        liked = np.flatnonzero(wanted.any(0))
        if len(liked) < len(reference):
            reduced_costs, wanted = reduced_costs.take(liked, axis=1), wanted.take(liked, axis=1)
        np.putmask(reduced_costs, ~wanted, np.inf)
        few = min(_PEERS_PER_ROW * self._technology.width, _MOST_PEERS, len(liked))
        best = np.sort(np.argpartition(reduced_costs, few - 1)[grows, :few])
        rows, places = np.nonzero(wanted[grows[:, None], best])
        growing, peers = programs[grows[rows]], liked[best[rows, places]]
        candidates[growing, peers] = False
        self._add_peers(growing, reference[peers])
        return programs[grows]

    def _add_peers(self, programs: Ints, peers: Ints) -> None:
        points = self._technology.points[peers]
        entries = points * self._scales[programs]
        size = np.ones(len(peers)) if self._precise else entries.max(1)  # dividing rounds
        costs = (points * self._slack_prices[programs]).sum(1)
        self._add_columns(programs, entries / size[:, None], costs / size, 0)
        self._program, self._peer = np.append(self._program, programs), np.append(self._peer, peers)
        self._size = np.append(self._size, size)

    def _add_columns(self, programs: Ints, entries: Floats, costs: Floats, lower: float) -> None:
        self._entries.append(entries)
        count = len(programs)
        bounds = np.full(count, lower), np.full(count, np.inf)
        starts = np.arange(count, dtype=np.int32) * self._technology.width
        matrix = entries.size, starts, self._rows[programs].ravel(), entries.ravel()
        accepted(self._highs.addCols(count, costs, *bounds, *matrix))

    def _set_costs(self, columns: Ints, costs: Floats) -> None:
        accepted(self._highs.changeColsCost(len(columns), columns, costs))

    def _set_bounds(self, columns: Ints, lower: Floats, upper: Floats) -> None:
        accepted(self._highs.changeColsBounds(len(columns), columns, lower, upper))
