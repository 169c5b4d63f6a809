"""How sure a choice of tool is."""

from typing import Literal

from msgspec import field

from detectrank.model.result import Value

# Either of two equal tools reaches this 2% of the time, so that one does in any of four
# scenarios stays under 5%.
CLEAR_SHARE = 0.99
NEGLIGIBLE_LEAD = 0.01  # as a share of the leader's score
# With fewer cases of a class than this, or fewer groups, resampling them tells too little.
FEWEST_CASES = 10
FEWEST_GROUPS = 5
FEWEST_EVEN_GROUPS = 3  # that uneven groups must amount to

Outcome = Literal["clear", "close", "tied", "few", "unjudged", "guessing", "alone"]


class Verdict(Value, frozen=True):
    """Whether the first tool is the one to choose.

    - clear: it is.
    - close: the data cannot tell it from the `rival`.
    - tied: it and those `tied_with` it are as good as each other.
    - few: there are too few cases or groups to tell.
    - unjudged: findings that the key does not judge could put the `rival` first. With a `doubt`,
      it is the inputs that leave open which cases a tool flags.
    - guessing: no tool is shown to beat guessing.
    - alone: there is no other tool.
    """

    outcome: Outcome
    rival: str | None = None
    more_cases: int | None = None
    more_groups: int | None = None
    tied_with: list[str] = field(default_factory=list)
    negligible_lead: bool = False
    more_marks: int | None = None  # on a partly marked draft; all that are left may be too few
    doubt: str | None = None  # the code of the problem that must be settled first

    @property
    def names_a_winner(self) -> bool:
        return self.outcome not in ("unjudged", "guessing")
