"""The weights that a panel of experts arrives at."""

from typing import Annotated, Literal

from msgspec import Meta

from detectrank.model.judgments import ExpertId, Scale
from detectrank.model.result import Result, Value

CR_LIMIT = 0.20

Priorities = Literal["geometric", "eigenvector"]
Aggregate = Literal["priorities", "judgments"]
Ratio = Annotated[float, Meta(gt=0)]


class Reconsider(Value, frozen=True):
    """The one judgment whose change helps most. Each ratio is of `a` to `b`."""

    a: str
    b: str
    given: Ratio
    consistent: Ratio  # what the expert's other answers imply
    suggested: Ratio  # the nearest answer to that on the scale
    cr: float  # after the suggested change


class Expert(Value, frozen=True):
    """One expert in one scenario. `weight` is their share of the consensus: 0 if rejected."""

    id: ExpertId
    cr: float
    weight: float
    accepted: bool
    matched_cr: float  # against random answers on the panel's own scale
    all_equal: bool
    missing: int  # pairs that were filled in
    priorities: dict[str, float]
    reconsider: Reconsider | None


class Consensus(Value, frozen=True):
    """The panel's weights for one scenario, which sum to 1."""

    name: str
    weights: Annotated[dict[str, float], Meta(min_length=1)]
    experts: Annotated[list[Expert], Meta(min_length=1)]
    intervals: dict[str, tuple[float, float]]  # 95%; empty where there are none
    p_heaviest: dict[str, float]  # how often each criterion leads in a resampled panel
    agreement: float | None  # Kendall's W among the accepted experts
    median_cr: float
    pooled_cr: float  # of the accepted experts' mean judgments
    random_index: float
    matched_random_index: float

    @property
    def accepted(self) -> list[Expert]:
        return [expert for expert in self.experts if expert.accepted]


class Procedure(Value, frozen=True):
    """How the answers became weights."""

    cr_limit: float
    priorities: Priorities
    scale: Scale
    aggregate: Aggregate
    by_familiarity: bool
    replicates: int  # 0 for no intervals
    seed: int
    widened: bool = False  # the intervals allow for the size of the panel


class Panel(Result, frozen=True, kw_only=True, tag="weights"):
    scenarios: Annotated[list[Consensus], Meta(min_length=1)]
    procedure: Procedure
