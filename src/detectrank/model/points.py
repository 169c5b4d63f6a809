"""Operating points: what every kind of tool comes down to."""

from msgspec import Struct

from detectrank.model.arrays import Floats

# A threshold to type in, or the name of a setting.
Setting = float | str

FLAG_NOTHING = "flag nothing"
FLAG_EVERYTHING = "flag everything"


class OperatingPoints(Struct, frozen=True):
    """A tool's counts at each of its settings. A count that cannot be known is NaN."""

    settings: list[Setting]
    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
