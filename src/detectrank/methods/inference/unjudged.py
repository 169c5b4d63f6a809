"""What marking the findings that a key does not judge could do to two tools' counts."""

from collections.abc import Hashable, Sequence, Set

import numpy as np

from detectrank.methods.inference.crossfit import Merit
from detectrank.methods.metrics import Confusion


def could_overtake(
    leader: Confusion,
    own: Set[Hashable],
    rival: Confusion,
    theirs: Sequence[Set[Hashable]],
    merit: Merit,
) -> bool:
    """Tell whether marks could put a rival first, at any of its settings."""
    for setting, rows in enumerate(theirs):
        if own or rows:
            marked = merit(_marked_for_rival(leader, own, rival[setting], rows))
            if (marked[:, 1] > marked[:, 0]).any():
                return True
    return False


def _marked_for_rival(
    leader: Confusion, own: Set[Hashable], rival: Confusion, theirs: Set[Hashable]
) -> Confusion:
    """Return the counts under the marks that favour the rival most, with the leader first.

    What only the rival raised proves true, and what only the leader raised proves false. What
    both raised is all true in the first row, and all false in the second.
    """
    shared, gained, lost = len(own & theirs), len(theirs - own), len(own - theirs)
    true, false = np.array([[shared], [0]]), np.array([[0], [shared]])
    both = Confusion.stack([leader, rival])
    cells = (
        both.tp + true + [0, gained],
        both.fp + false + [lost, 0],
        both.fn + np.array([gained, 0]),
        both.tn,
    )
    return Confusion(*np.broadcast_arrays(*cells))
