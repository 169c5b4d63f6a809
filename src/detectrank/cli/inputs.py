"""The options for reading inputs, as flags. `evidence.options` declares them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, TypeVar, cast

from cyclopts import Group, Parameter

from detectrank.cli.options import Given
from detectrank.errors import InputError, quoted
from detectrank.evidence.options import (
    ExplainedInputOptions,
    FindingOptions,
    InputOptions,
    ScoreTableOptions,
    declared,
)
from detectrank.model.arguments import FilePath

BaseRate = Annotated[
    float | None, Parameter(help="The share of your own events that are attacks, such as 0.01.")
]

NO_FLAGS: Any = {}
Flags = TypeVar("Flags", bound=ScoreTableOptions)

_FILES: dict[object, object] = {FilePath: Given, list[FilePath]: list[Given]}
_HEADINGS = dict.fromkeys(option.heading for _, option in declared(InputOptions).values())
_GROUPS = {name: Group(name, sort_key=place) for place, name in enumerate(_HEADINGS) if name}


def _as_flags(options: type) -> Any:
    """Return the annotation that makes cyclopts take each option as a flag."""
    flags = {
        name: Annotated[
            _FILES.get(option.typed_as, option.typed_as or kind),
            Parameter(
                help=option.help + (f" The default is {option.default}." if option.default else ""),
                metavar=option.value,
                group=_GROUPS[option.heading] if option.heading else "Parameters",
            ),
        ]
        for name, (kind, option) in declared(options).items()
    }
    as_dict = TypedDict("as_dict", flags, total=False)  # type: ignore[misc]
    return Annotated[as_dict, Parameter(name="*")]


if TYPE_CHECKING:
    FindingFlags = FindingOptions
    ExplainFlags = ExplainedInputOptions
    InputFlags = InputOptions
else:
    FindingFlags, ExplainFlags, InputFlags = map(
        _as_flags, (FindingOptions, ExplainedInputOptions, InputOptions)
    )


def files_in(flags: Mapping[str, Any]) -> Iterator[object]:
    """Yield the values of the flags that name input files."""
    for name, (_, option) in declared(InputOptions).items():
        if name in flags and option.typed_as in _FILES:
            yield from flags[name] if isinstance(flags[name], list) else [flags[name]]


def with_numbers(flags: Flags) -> Flags:
    """Return the flags with each ``--threshold NAME=VALUE`` as a number."""
    typed: Any = flags.get("threshold", ())
    thresholds = named_numbers("--threshold", typed)
    if "" in thresholds and len(thresholds) > 1:
        raise InputError("--threshold is given with and without a name", "Name each as NAME=VALUE")
    return cast(Flags, {**flags, "threshold": thresholds.get("", thresholds or None)})


def named_numbers(option: str, given: Iterable[str]) -> dict[str, float]:
    """Return the numbers in ``NAME=VALUE``; one without a name has the empty name."""
    numbers = {}
    for text in given:
        name, _, value = text.rpartition("=")
        if name in numbers:
            raise InputError(f"{option} is given twice", "Give it once, or as NAME=VALUE for each")
        try:
            numbers[name] = float(value)
        except ValueError as error:
            raise InputError(f"{option} is {quoted(text)}", "Give NAME=NUMBER") from error
    return numbers
