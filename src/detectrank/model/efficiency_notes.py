"""What a rating of units has to add to its figures. A result holds these in words."""

from detectrank.model.result import Value


class LessIsBetter(Value, frozen=True):
    """An output that is treated as an input."""

    column: str


class TooFewUnits(Value, frozen=True):
    columns: int
    units: int
    needed: int


class NoOutput(Value, frozen=True):
    units: list[str]


class TooFewTiers(Value, frozen=True):
    """There is no classifier for `tiers` tiers, as the units form only `found`."""

    tiers: int
    found: int


class TierTooSmall(Value, frozen=True):
    """There is no classifier for `tiers` tiers, as `tier` cannot be cross-validated."""

    tiers: int
    tier: int
    units: int
    needed: int


Unclassifiable = TooFewTiers | TierTooSmall
EfficiencyNote = LessIsBetter | TooFewUnits | NoOutput | Unclassifiable
