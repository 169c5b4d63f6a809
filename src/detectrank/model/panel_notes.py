"""What there is to say of a panel beside its weights. A result holds these in words."""

from detectrank.model.judgments import ExpertId
from detectrank.model.panel import Reconsider
from detectrank.model.result import Value


class AbsentExperts(Value, frozen=True):
    """Those of the whole panel who left out a scenario."""

    scenario: str
    experts: list[ExpertId]
    panel_size: int


class UnnamedExperts(Value, frozen=True):
    """Familiarity was matched to answers that have no names."""


class LimitFromAnswers(Value, frozen=True):
    """The consistency limit is the questionnaire's own, and not the usual one."""

    cr_limit: float


class StricterThanAsked(Value, frozen=True):
    """The consistency limit is lower than the one that a questionnaire showed."""

    cr_limit: float
    asked: float


class NobodyAccepted(Value, frozen=True):
    """A scenario has no consensus. `expert` came closest to being accepted."""

    scenario: str
    cr_limit: float
    expert: ExpertId
    cr: float
    reconsider: Reconsider | None


class Unweighable(Value, frozen=True):
    """A questionnaire asks about metrics that a scenario cannot weigh."""

    criteria: list[str]


PanelNote = AbsentExperts | UnnamedExperts | LimitFromAnswers | StricterThanAsked | Unweighable
