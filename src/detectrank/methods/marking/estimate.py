"""A whole draft's outcome counts, estimated from the rows that are marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detectrank.methods.counting import count_outcomes
from detectrank.methods.marking.sample import DraftSample, crossed
from detectrank.methods.marking.shares import Shares
from detectrank.methods.marking.unevenness import effects, log_odds, spread
from detectrank.model.arrays import Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.outcomes import EstimatedTruth, OutcomeCounts
from detectrank.model.totals import Total

Flags = NDArray[Any]  # one for each row: booleans, or shares of runs

PLENTY = 5  # so many marks give a weakness a stratum of its own


@dataclass(frozen=True)
class DraftEstimate:
    """A sample, and the rows that each tool flags at each of its settings."""

    sample: DraftSample
    flagged: Sequence[Sequence[Flags]]
    further: Sequence[Flags] = ()  # other columns by which the strata are split

    def outcomes(
        self, columns: Sequence[Flags], subset: Ints | None, group: Ints | None
    ) -> OutcomeCounts:
        """Return outcome counts in which an unmarked row is true by its stratum's share."""
        finer, by_truth = self._split_by(columns)
        weights = np.concatenate(by_truth)
        (kept,) = weights.nonzero()
        weights, rows, is_true = weights[kept], kept % len(self._stratum), kept < len(self._stratum)
        outcomes = count_outcomes(
            is_true,
            [column[rows] for column in columns],
            SampleWeights(weights, weights * self.rows_per_mark[rows]),
            None if subset is None else subset[rows],
            None if group is None else group[rows],
        )
        shares = finer._shares
        truth = EstimatedTruth(
            flags=np.column_stack([column[finer._examples] for column in columns]),
            errors=lambda *how: shares.true_rows(*how) - shares.unmarked * shares.estimate,
            marks=outcomes.weight_sum**2 / outcomes.squared_weight_sum,
            marked=int(shares.sampled.sum()),
            unmarked=int(shares.unmarked.sum()),
        )
        return replace(outcomes, squared_weight_sum=outcomes.weight_sum, estimated=truth)

    def _split_by(self, columns: Sequence[Flags]) -> tuple["DraftEstimate", tuple[Floats, Floats]]:
        """Return strata that no column cuts through, as a choice of rules may, and their weights.

        The totals stay those of the usual strata, so that all tools are judged on the same flaws.
        """
        like = self._examples[self._stratum]
        if not (cutting := [own for each in columns if ((own := each > 0) != own[like]).any()]):
            return self, self.weights_by_truth
        finer = replace(self, further=cutting)
        return finer, self._weights(log_odds(finer._shares.estimate)[finer._stratum])

    @property
    def class_sizes(self) -> tuple[float, float]:
        """How many rows are estimated to be true, and false."""
        true, false = self.weights_by_truth
        return float(true.sum()), float(false.sum())

    def independent_cases(self, group: Ints | None) -> tuple[float, float]:
        """Return how many equally weighty marks, or groups, each class rests on."""

        def size(weights: Floats) -> float:
            squares = weights @ self.rows_per_mark
            if group is not None:  # the luck of marking adds to that of the groups
                squares += (np.bincount(group, weights) ** 2).sum() - weights.sum()
            return Total(float(weights.sum()), float(squares)).size

        true, false = self.weights_by_truth
        return size(true), size(false)

    @cached_property
    def _stratum(self) -> Ints:
        """The sample's strata, split by the settings that flag a row and then by weakness.

        A tool's most severe findings are true more often than its others, so one share for them
        all would misjudge each of its stricter settings.
        """
        sample = self.sample
        flags = np.column_stack(
            [(255 * each).astype(np.uint8) for own in (*self.flagged, self.further) for each in own]
        )
        alike = np.unique(flags.view(f"V{flags.shape[1]}").ravel(), return_inverse=True)[1]
        coarse = crossed(sample.stratum, alike)
        fine = crossed(coarse, sample.weakness)
        has_plenty = np.bincount(fine, sample.is_sampled)[fine] >= PLENTY
        # The weaknesses that are left share a stratum, which needs marks of its own.
        left = (np.bincount(coarse, rows & ~has_plenty) for rows in (sample.is_sampled, True))
        sampled_left, rows_left = left
        can_split = (sampled_left >= np.minimum(rows_left, 2))[coarse]
        return crossed(coarse, (fine + 1) * (has_plenty & can_split))

    @cached_property
    def _examples(self) -> Ints:
        return np.unique(self._stratum, return_index=True)[1]

    @cached_property
    def _shares(self) -> Shares:
        rows = self._examples
        severity = [np.mean([each[rows] for each in own], 0) for own in self.flagged if own[1:]]
        further = [each[rows] for each in self.further]
        traits = np.column_stack([self.sample.raised[rows], *severity, *further]).astype(float)
        return Shares.of(self.sample, self._stratum, traits)

    @cached_property
    def weights_by_truth(self) -> tuple[Floats, Floats]:
        """How much of each row is true, and how much false."""
        if not (parts := self.sample.parts):
            return self._weights(None)
        share = self._shares.estimate[self._stratum]
        return self._weights(effects(self.sample, self._stratum, share, parts))

    @cached_property
    def weights_of_marks(self) -> tuple[Floats, Floats]:
        """The same, with each mark in the place of the rows that it stands for.

        That is less precise, but holds for any part of the rows, such as those of one rule.
        """
        is_marked, has_marks = self.sample.is_marked, self._shares.sampled[self._stratum] > 0
        rows = np.where(is_marked, self.rows_per_mark, ~has_marks)
        true, false = self.weights_by_truth
        return true * rows, false * rows

    def _weights(self, leaning: Floats | None) -> tuple[Floats, Floats]:
        sample, share = self.sample, self._shares.estimate[self._stratum]
        if leaning is not None:
            share = spread(share, leaning, self._stratum, sample.is_drafted & ~sample.is_marked)
        true = np.where(sample.is_marked, sample.is_true, share)
        counts = sample.is_marked | sample.is_drafted
        return true * counts, (1 - true) * counts

    @cached_property
    def rows_per_mark(self) -> Floats:
        """For each row, how many rows a mark like its own stands for."""
        shares, sample = self._shares, self.sample
        per_mark = ((shares.sampled + shares.unmarked) / shares.sampled.clip(1)).clip(1)
        return np.where(sample.is_marked & ~sample.is_sampled, 1, per_mark[self._stratum])
