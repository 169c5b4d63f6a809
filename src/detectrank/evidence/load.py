"""Recognising each input by its content, and bringing them all to datasets."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from detectrank import limits
from detectrank.errors import InputError
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request, unused_name
from detectrank.evidence.options import group_of
from detectrank.methods.dataset import Dataset, ToolOutcomes
from detectrank.model.notes import Note
from detectrank.readers.empty_outputs import open_output
from detectrank.readers.logs.rotation import without_empty_rotations
from detectrank.readers.source import Source, named_inputs
from detectrank.readers.tables.header import IsHeader
from detectrank.readers.tables.read import what_is_there


class Recogniser(Protocol):
    """The module `recognise` of a kind of evidence, which imports little."""

    def headers(self, request: Request) -> Sequence[IsHeader]:
        """Return the tests for the header rows of its tables."""

    def accepts(self, given: GivenInput, request: Request) -> bool: ...


class Loader(Protocol):
    """The module `load` of a kind of evidence, which is imported only for inputs of that kind."""

    def add(self, loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
        """Add its datasets. With no inputs, it refuses those of its options that were given."""


# An input belongs to the first that accepts it.
KINDS = ("alerts", "scans", "counts", "scores")
_SCORE_OPTIONS = ("score", "threshold", "lower_is_suspicious", "lower_for")
_INCIDENT_OPTIONS = ("stretch", "merge_within", "period", "nab")

_KNOWN = (
    "Counts need the columns tool,tp,fp,fn; scores need a label column (--label); "
    "a key or a table of incidents goes after --truth; detectrank formats lists the reports"
)


def load_inputs(given: object, request: Request) -> LoadedInputs:
    """Return the datasets in any mix of inputs."""
    return load_opened(open_inputs(given, request.options.get("sheet")), request)


def open_inputs(given: object, sheet: str | None) -> list[tuple[str | None, Source]]:
    named = without_empty_rotations(named_inputs(given))
    return [(name, open_output(name, each, sheet, may_be_log=True)) for name, each in named]


def load_opened(opened: Sequence[tuple[str | None, Source]], request: Request) -> LoadedInputs:
    @cache
    def tests() -> list[IsHeader]:
        return [test for kind in KINDS for test in _recogniser(kind).headers(request)]

    inputs = [
        GivenInput(name, source, lambda cells: any(test(cells) for test in tests()))
        for name, source in opened
    ]
    if not inputs:
        raise InputError("there is no input", "Give reports, a counts table or a score table")
    kinds = [_kind_of(each, request) for each in inputs]
    with ThreadPoolExecutor(1) as hashing:
        loaded = LoadedInputs(hashing, group=group_of(request.options))
        for kind in KINDS:
            own = [each for each, its in zip(inputs, kinds, strict=True) if its == kind]
            if own or (kind == "scores" and _has_options_for_scores(loaded, request)):
                cast(Loader, import_module(f"{__package__}.{kind}.load")).add(loaded, own, request)
        _add_incidents(loaded, request)
    if loaded.agreement:  # with no key, there is no tool to have the problem
        empty = (file for _, source in opened for file in source.files() if file.left_empty_by)
        loaded.notes += [Note("taken-as-clean", {"name": file.name}) for file in empty]
    limits.TOOLS.check(len(loaded.tools))
    if request.options.get("group") and not any(each.can_be_grouped for each in loaded.datasets):
        raise InputError("counts have no cases to group", "Leave out --group")
    return replace(loaded, datasets=_named_apart(loaded.datasets))


def _recogniser(kind: str) -> Recogniser:
    return cast(Recogniser, import_module(f"{__package__}.{kind}.recognise"))


def _has_options_for_scores(loaded: LoadedInputs, request: Request) -> bool:
    """Tell whether an option is left that only score tables would use, and so must answer for."""
    left = _SCORE_OPTIONS if loaded.has_truth else (*_SCORE_OPTIONS, "truth")
    given = map(request.options.get, left)
    return any(each is not None and each is not False for each in given)


def _add_incidents(loaded: LoadedInputs, request: Request) -> None:
    """Add the dataset of all signals. With none, refuse the options that would do nothing."""
    if loaded.incidents is not None and loaded.signals:
        from detectrank.evidence.incidents.judge import add_dataset

        add_dataset(loaded, loaded.incidents, request)
    elif given := [name for name in _INCIDENT_OPTIONS if request.options.get(name)]:
        cause = f"--{given[0].replace('_', '-')} is for tools that are judged against incidents"
        raise InputError(cause, "Give a table of start and end after --truth, or leave it out")


def _kind_of(given: GivenInput, request: Request) -> str:
    for kind in KINDS:
        if _recogniser(kind).accepts(given, request):
            if kind != "scans" and given.name:
                _refuse_run(given)
            return kind
    cause = f"not a known report, counts table or score table{what_is_there(given.source)}"
    raise given.source.error(cause, _KNOWN)


def _refuse_run(given: GivenInput) -> None:
    from detectrank.evidence.scans.runs import names_a_run

    if names_a_run(given.name):
        cause = "only a scanner's reports can be runs of one tool"
        raise given.source.error(cause, "Name it without # and a number")


def _named_apart(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Return the datasets with the file's name added to tools of one name."""
    times = Counter(tool.name for dataset in datasets for tool in dataset.tools)
    taken: set[str] = set()

    def renamed(tool: ToolOutcomes) -> ToolOutcomes:
        name = f"{tool.name} ({tool.origin})" if times[tool.name] > 1 else tool.name
        return replace(tool, name=unused_name(name, taken))

    return [replace(dataset, tools=list(map(renamed, dataset.tools))) for dataset in datasets]
