"""The rows of a rule map whose rule is a pattern with ``*``."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase

_WILDCARDS = re.compile(r"[*?]|\[.*\]")


class RulePatterns:
    """Patterns by their rarest piece of text, so that a rule is not tried against them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._patterns = [name for name in names if "*" in name]
        pieces = [_WILDCARDS.split(pattern) for pattern in self._patterns]
        times = Counter(piece for some in pieces for piece in some)
        self._by_piece: dict[str, list[int]] = defaultdict(list)
        for at, some in enumerate(pieces):
            self._by_piece[min(filter(None, some), key=times.__getitem__, default="")].append(at)
        self._lengths = set(map(len, self._by_piece))

    def first_for(self, rule: str) -> str:
        """Return the first pattern that fits a rule, or an empty string."""
        pieces = {rule[at : at + n] for n in self._lengths for at in range(len(rule) - n + 1)}
        possible = sorted(at for piece in pieces for at in self._by_piece.get(piece, ()))
        patterns = (self._patterns[at] for at in possible)
        return next((pattern for pattern in patterns if fnmatchcase(rule, pattern)), "")
