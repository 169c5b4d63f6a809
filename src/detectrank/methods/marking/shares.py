"""Each stratum's share of true rows: its estimate, and draws of what it may really be."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.methods.marking.sample import DraftSample
from detectrank.methods.metrics import ratio
from detectrank.model.arrays import Floats, Ints

_PRIOR_MARKS = 2.0  # how many marks the other strata's evidence is worth to one stratum
_JEFFREYS_STRATA = 2.0  # how many strata's worth of Jeffreys' prior there is in all
_PRIOR_SPREAD = 2.0  # of each coefficient of the regression, in log odds
_NEWTON_STEPS = 12


class Shares(Struct, frozen=True, dict=True):
    """The marks of some strata. `traits` has a row for each, of what may predict its share."""

    traits: Floats
    sampled: Floats
    sampled_true: Floats
    marked: Floats
    marked_true: Floats
    unmarked: Ints

    @classmethod
    def of(cls, sample: DraftSample, stratum: Ints, traits: Floats) -> "Shares":
        """Count a sample's drafted rows in these strata. Each stratum's rows share their traits."""
        sampled, marked = sample.is_sampled, sample.is_marked
        counts = (
            np.bincount(stratum, rows & sample.is_drafted).astype(float)
            for rows in (sampled, sampled & sample.is_true, marked, sample.is_true, ~marked)
        )
        sampled_rows, sampled_true, marked_rows, marked_true, unmarked = counts
        return cls(
            traits, sampled_rows, sampled_true, marked_rows, marked_true, unmarked.astype(np.int64)
        )

    @cached_property
    def estimate(self) -> Floats:
        """The share among a stratum's marks; with none, what the other strata suggest."""
        share = ratio(self.sampled_true, self.sampled)
        for fallback in (ratio(self.marked_true, self.marked), self.predicted):
            share = np.where(np.isnan(share), fallback, share)
        return share

    @cached_property
    def predicted(self) -> Floats:
        return logistic(self._design @ self._regression[0])

    def true_rows(self, generator: np.random.Generator, replicates: int) -> Floats:
        """Return draws of how many of each stratum's unmarked rows are true.

        They are beta-binomial. Jeffreys' prior keeps a stratum uncertain whose marks all agree,
        but in many strata it would add up to a pull towards one half. So it goes to those in
        which a mark stands for most rows, and the rest lean on the regression, drawn anew each
        time so that strata without marks err together.
        """
        coefficients, root = self._regression
        drawn = coefficients + generator.standard_normal((replicates, len(coefficients))) @ root
        predicted = logistic(drawn @ self._design.T)
        reach = self.unmarked / (self.sampled + 1)
        own = np.minimum(_JEFFREYS_STRATA * reach / max(reach.sum(), 1e-9), 1)
        true, false = (
            marks + own / 2 + (1 - own) * _PRIOR_MARKS * share + 1e-9
            for marks, share in (
                (self.sampled_true, predicted),
                (self.sampled - self.sampled_true, 1 - predicted),
            )
        )
        return generator.binomial(self.unmarked, generator.beta(true, false)).astype(float)

    @cached_property
    def _design(self) -> Floats:
        return np.column_stack([np.ones(len(self.traits)), self.traits - self.traits.mean(0)])

    @cached_property
    def _regression(self) -> tuple[Floats, Floats]:
        """A logistic regression of the shares on the traits, and the root of its covariance.

        Strata differ by more than their traits, so however many marks one has, they count for few.
        """
        design, shares = self._design, np.nan_to_num(ratio(self.sampled_true, self.sampled))
        weights = self.sampled * (_PRIOR_MARKS + 1) / (_PRIOR_MARKS + self.sampled)
        prior = np.eye(design.shape[1]) / _PRIOR_SPREAD**2
        coefficients = np.zeros(len(prior))
        for _ in range(_NEWTON_STEPS):
            fitted = logistic(design @ coefficients)
            curvature = (design.T * (weights * fitted * (1 - fitted))) @ design + prior
            slope = design.T @ (weights * (shares - fitted)) - prior @ coefficients
            coefficients += np.linalg.solve(curvature, slope)
        return coefficients, np.linalg.inv(np.linalg.cholesky(curvature))


def logistic(log_odds: Floats) -> Floats:
    share: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return share
