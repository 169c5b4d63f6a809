"""What row weights must be, whether they come in a table or as an array."""

from collections.abc import Callable

from detectrank import limits
from detectrank.errors import InputError

NOT_NEGATIVE = "Weights are 0 or more"


def check_weight_range(greatest: float, error: Callable[[str, str], InputError]) -> None:
    """Refuse weights whose squares would overflow or vanish. `error` takes a cause and a remedy."""
    if greatest and not 1 / limits.WEIGHT_RANGE < greatest < limits.WEIGHT_RANGE:
        raise error("the weights are too far from 1", "Rescale them")
