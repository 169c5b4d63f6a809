"""What a panel said, and the scales that it may have said it on."""

from typing import Literal, NamedTuple

from msgspec import Struct

from detectrank.model.arrays import Floats

ExpertId = int | str
Scale = Literal["1-5", "1-9", "stretched"]
AskedScale = Literal["1-5", "1-9"]  # those that the questionnaire offers

# The ratio that each intensity stands for, from intensity 1 up.
SCALES: dict[Scale, tuple[int, ...]] = {
    "1-5": (1, 2, 3, 4, 5),
    "1-9": (1, 2, 3, 4, 5, 6, 7, 8, 9),
    "stretched": (1, 3, 5, 7, 9),
}


class Topic(NamedTuple):
    """A criterion or scenario to ask about: its name as it was typed, and any meaning given."""

    typed: str
    meaning: str


class Judgments(Struct, frozen=True, eq=False):
    """One scenario's pairwise matrices.

    ``ratios[e, i, j]`` is how many times as much criterion i matters as criterion j to expert e,
    and NaN where they left the pair out.
    """

    scenario: str
    criteria: list[str]
    experts: list[ExpertId]
    ratios: Floats
