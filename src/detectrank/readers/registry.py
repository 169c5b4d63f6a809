"""What a format of report or key is, and the formats that other packages add."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from detectrank.errors import InputError, one_line, quoted
from detectrank.model.scan import Key, ToolRun
from detectrank.readers.input_file import InputFile

ENTRY_POINT = "detectrank.readers"
_LONGEST_REASON = 200


@dataclass(frozen=True)
class ReportFormat:
    """A kind of scanner report. `read` is given only a file for which `recognises` was true."""

    name: str
    description: str
    recognises: Callable[[InputFile], object]
    read: Callable[[InputFile], list[ToolRun]]


@dataclass(frozen=True)
class KeyFormat:
    """A kind of answer key. `read` is given only a file for which `recognises` was true.

    A key with columns of its own has `read_grouped` too, which is given the name after --group and
    fills in the key's `groups`.
    """

    name: str
    description: str
    recognises: Callable[[InputFile], object]
    read: Callable[[InputFile], Key]
    read_grouped: Callable[[InputFile, str], Key] | None = None


F = TypeVar("F", ReportFormat, KeyFormat)


def with_plugins(built_in: Sequence[F]) -> list[F]:
    """Return other packages' formats of the same kind as the `built_in` ones, and then those."""
    plugins: list[Any] = [each for each in load_plugins() if isinstance(each, type(built_in[0]))]
    return plugins + list(built_in)


def format_of(input_file: InputFile, built_in: Sequence[F]) -> F | None:
    """Return the first format that recognises a file."""
    return next((each for each in with_plugins(built_in) if each.recognises(input_file)), None)


@cache
def load_plugins() -> list[ReportFormat | KeyFormat]:
    """Return the formats of other packages, with a warning for each that cannot be loaded."""
    from importlib.metadata import entry_points

    found = []
    for entry in sorted(entry_points(group=ENTRY_POINT), key=lambda entry: entry.name):
        package = f" of the package {quoted(entry.dist.name)}" if entry.dist else ""
        plugin = f"the plug-in {quoted(entry.name)}{package}"
        try:
            found.append(_guarded(entry.load(), plugin))
        except (Exception, SystemExit) as error:
            _warn(f"{plugin} cannot be loaded, and is left out ({_reason(error)})")
    return found


def _guarded(given: object, plugin: str) -> ReportFormat | KeyFormat:
    """Return another package's format, made so that any fault in it is told under its name."""
    if not isinstance(given, ReportFormat | KeyFormat):
        raise TypeError(f"it is a {type(given).__name__}, not a ReportFormat or a KeyFormat")
    if not (isinstance(given.name, str) and isinstance(given.description, str)):
        raise TypeError("its name and its description must be text")
    recognises = _guarded_test(given.recognises, plugin)
    if isinstance(given, ReportFormat):
        read = _guarded_reader(given.read, plugin, _is_runs, "a list of at least one ToolRun")
        return replace(given, recognises=recognises, read=read)
    read, grouped = (
        _guarded_reader(each, plugin, lambda key: isinstance(key, Key), "a Key")
        for each in (given.read, given.read_grouped)
    )
    return replace(
        given, recognises=recognises, read=read, read_grouped=given.read_grouped and grouped
    )


def _guarded_test(test: Callable[[InputFile], object], plugin: str) -> Callable[[InputFile], bool]:
    warned = False

    def recognises(input_file: InputFile) -> bool:
        nonlocal warned
        try:
            return bool(test(input_file))
        except (Exception, SystemExit) as error:
            _ = (
                input_file.fields,
                input_file.root,
            )  # a damaged file is refused, and no plug-in blamed
            if not warned:
                file = quoted(input_file.source.name)
                _warn(f"{plugin} failed on {file}, and is passed over ({_reason(error)})")
            warned = True
            return False

    return recognises


def _guarded_reader(
    reader: Any, plugin: str, is_expected: Callable[[object], bool], expected: str
) -> Callable[..., Any]:
    def read(input_file: InputFile, *group: str) -> Any:
        try:
            if not is_expected(found := reader(input_file, *group)):
                raise TypeError(f"it did not return {expected}")
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            cause = f"{plugin} took this file for its own, but failed to read it ({_reason(error)})"
            raise input_file.source.error(cause, "Upgrade or remove that package") from error
        return found

    return read


def _is_runs(runs: object) -> bool:
    return isinstance(runs, list) and bool(runs) and all(isinstance(run, ToolRun) for run in runs)


def _reason(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_LONGEST_REASON]


def _warn(message: str) -> None:
    # It is logged because a filter can turn one of Python's warnings into an error that stops all.
    import logging

    line = f"detectrank: warning: {one_line(message)}. Upgrade or remove that package."
    logging.getLogger("detectrank").warning(line)
