"""What the metrics depend on, besides the counts."""

from dataclasses import dataclass

from detectrank.model.totals import Totals


@dataclass(frozen=True, kw_only=True)
class MetricOptions:
    """What the user asked about. The summary of a curve must answer it exactly."""

    base_rate: float | None = None
    beta: float = 2.0
    fpr_range: tuple[float, float] | None = None  # of a partial AUC
    max_fpr: float | None = None
    min_recall: float | None = None
    confidence: float = 0.0  # with which a target is to hold on new data
    groups: tuple[float, float] | None = None  # of attacks and of benign events, if grouped

    def sample_sizes(self, totals: Totals) -> tuple[float, float]:
        """Return how many independent attacks and benign events there are."""
        return self.groups or (totals.attacks.size, totals.benign.size)
