"""The keyword arguments that `compare`, `tune` and `gate` share, and checks of arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, TypedDict

from detectrank.errors import listed
from detectrank.evaluate.checks import check_number
from detectrank.evaluate.samples.from_scores import Cutoffs
from detectrank.evaluate.samples.intake import Reading
from detectrank.evaluate.scans import Matching
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.scores.roles import ScoreOptions


class InputOptions(TypedDict, total=False):
    """How to read the inputs. Each is the command's option of the same name."""

    truth: Any
    match: str | None
    rule_map: Any
    line_tolerance: int | None
    complete_key: bool
    accept_unmatched: bool
    without_dismissed: bool
    label: str
    positive: object
    negative: object
    score: str | Sequence[str] | None
    threshold: float | Mapping[str, float] | None
    lower_is_suspicious: bool | str | Sequence[str]
    weights_are_counts: bool
    group: str | None
    sheet: str | None


def reading_of(options: InputOptions) -> Reading:
    if unknown := options.keys() - InputOptions.__annotations__:
        raise TypeError(f"unexpected keyword argument {listed(sorted(unknown))}")
    given: dict[str, Any] = dict(options)
    threshold, lower = given.get("threshold"), given.get("lower_is_suspicious", False)
    named = dict(threshold) if isinstance(threshold, Mapping) else {}
    shared = None if isinstance(threshold, Mapping) else threshold
    for value in (shared, *named.values()):
        check_number("--threshold", value)
    return Reading(
        matching=Matching(**{f.name: given[f.name] for f in fields(Matching) if f.name in given}),
        layout=ScoreOptions(
            label=str(given.get("label", "label")),
            labelling=Labelling.of(given.get("positive"), given.get("negative")),
            score=_several(given.get("score")),
            group=given.get("group"),
            weights_are_counts=given.get("weights_are_counts", False),
        ),
        cutoffs=Cutoffs(
            threshold=None if shared is None else float(shared),
            thresholds={name: float(value) for name, value in named.items()},
            all_lower=lower is True,
            lower=[] if lower is True else _several(lower),
        ),
        sheet=given.get("sheet"),
    )


def _several(names: str | Sequence[str] | None) -> list[str]:
    return [] if not names else [names] if isinstance(names, str) else list(map(str, names))
