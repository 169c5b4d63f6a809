"""What the user said of detectors' thresholds and directions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Self, TypeVar

from detectrank.errors import InputError
from detectrank.evidence.inputs import Request
from detectrank.model.arguments import ColumnName, ColumnNames
from detectrank.model.names import normalise

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Cutoffs:
    """Thresholds and directions: of all detectors, and of some by name."""

    threshold: float | None
    thresholds: Mapping[str, float]
    all_lower: bool
    lower: Collection[str]
    earlier: Mapping[str, tuple[float | None, bool]]  # a baseline's, for where none is given

    @classmethod
    def of(cls, request: Request) -> Self:
        options = request.options
        threshold, lower = options.get("threshold"), options.get("lower_is_suspicious", False)
        if lower is True and options.get("lower_for"):
            cause = "--lower-is-suspicious is for every detector, and --lower-for for only some"
            raise InputError(cause, "Give one of them")
        named = threshold if isinstance(threshold, Mapping) else {}
        shared = None if isinstance(threshold, Mapping) else threshold
        for value in (shared, *named.values()):
            if value is not None and not isfinite(value):
                raise InputError(f"--threshold is {value:g}", "Give a finite number")
        lower_names = [] if isinstance(lower, bool) else several(lower)
        return cls(
            threshold=None if shared is None else float(shared),
            thresholds={name: float(value) for name, value in named.items()},
            all_lower=lower is True,
            lower=lower_names + several(options.get("lower_for")),
            earlier={
                tool.name: (tool.threshold, tool.lower_is_suspicious)
                for tool in (request.baseline.tools if request.baseline else ())
                if tool.threshold is not None
            },
        )

    def threshold_of(self, name: str, yes_or_no: bool) -> float | None:
        """Return a detector's threshold. A shared one outside 0 to 1 is not for predictions.

        Predictions always have one: failing any other, the number that stands for an alarm.
        """
        shared = self.threshold
        if shared is None or (yes_or_no and not 0 <= shared <= 1):
            shared, _ = _entry(self.earlier, name, (None, False))
        if shared is None and yes_or_no:
            shared = 0.0 if self.is_lower(name) else 1.0
        return _entry(self.thresholds, name, shared)

    def is_for_scores(self, name: str) -> bool:
        """Tell whether what was said of a detector treats its numbers as scores, not as classes."""
        threshold = _entry(self.thresholds, name, self.threshold)
        return self.is_lower(name) or (threshold is not None and not 0 < threshold <= 1)

    def is_lower(self, name: str) -> bool:
        _, was_lower = _entry(self.earlier, name, (None, False))
        return self.all_lower or was_lower or normalise(name) in map(normalise, self.lower)


def several(names: ColumnName | ColumnNames | None) -> list[str]:
    """Return one name, or any number of them, as a list."""
    if isinstance(names, str | int):
        return [] if names == "" else [str(names)]
    return list(map(str, names or ()))


def _entry(entries: Mapping[str, T], name: str, default: T) -> T:
    """Return the entry of this name or, failing that, of one that is only spelled otherwise."""
    spelled = {normalise(each): entry for each, entry in entries.items()}
    return entries.get(name, spelled.get(normalise(name), default))
