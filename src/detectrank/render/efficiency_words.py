"""The notes on a rating of units, in words."""

from detectrank.errors import listed, quoted
from detectrank.model.efficiency_notes import (
    EfficiencyNote,
    LessIsBetter,
    NoOutput,
    TierTooSmall,
    TooFewTiers,
    TooFewUnits,
)


def note_text(note: EfficiencyNote) -> str:
    match note:
        case LessIsBetter():
            return (
                f"Less is better for {quoted(note.column)}, so it is treated as an input, "
                "which no target raises."
            )
        case TooFewUnits():
            return (
                f"Too few units: {note.columns} columns need about {note.needed} and there are "
                f"{note.units}, so some look efficient only for lack of rivals. "
                "Add units or drop columns."
            )
        case NoOutput():
            return f"A unit with no output scores 0 and is in the last tier: {listed(note.units)}."
        case TooFewTiers():
            return f"No classifier for {note.tiers} tiers: the units form only {note.found}."
        case TierTooSmall():
            return (
                f"No classifier for {note.tiers} tiers: tier {note.tier} is too small to "
                f"cross-validate, with {note.units} of the {note.needed} units that it needs."
            )
