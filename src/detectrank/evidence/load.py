"""Recognising each input by its content, and bringing them all to datasets."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

from detectrank import limits
from detectrank.errors import InputError
from detectrank.evidence.alerts import load as alerts
from detectrank.evidence.alerts.logs import without_empty_rotations
from detectrank.evidence.counts import load as counts
from detectrank.evidence.incidents import load as incidents
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request, unused_name
from detectrank.evidence.options import group_of
from detectrank.evidence.scans import load as scans
from detectrank.evidence.scans.runs import names_a_run
from detectrank.evidence.scores import load as scores
from detectrank.methods.dataset import Dataset, ToolOutcomes
from detectrank.readers.source import Source, named_inputs, open_source
from detectrank.readers.tables.header import IsHeader
from detectrank.readers.tables.read import what_is_there


class Kind(Protocol):
    """The module `load` of a kind of evidence."""

    def headers(self, request: Request) -> Sequence[IsHeader]:
        """Return the tests for the header rows of its tables."""

    def accepts(self, given: GivenInput, request: Request) -> bool: ...

    def add(self, loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
        """Add its datasets. With no inputs, it refuses those of its options that were given."""


# An input belongs to the first that accepts it.
KINDS: tuple[Kind, ...] = (alerts, scans, counts, scores)

_KNOWN = (
    "Counts need the columns tool,tp,fp,fn; scores need a label column (--label); "
    "a key or a table of incidents goes after --truth; detectrank formats lists the reports"
)


def load_inputs(given: object, request: Request) -> LoadedInputs:
    """Return the datasets in any mix of inputs."""
    return load_opened(open_inputs(given, request.options.get("sheet")), request)


def open_inputs(given: object, sheet: str | None) -> list[tuple[str | None, Source]]:
    named = without_empty_rotations(named_inputs(given))
    return [(name, open_source(each, sheet)) for name, each in named]


def load_opened(opened: Sequence[tuple[str | None, Source]], request: Request) -> LoadedInputs:
    tests = [test for kind in KINDS for test in kind.headers(request)]
    inputs = [
        GivenInput(name, source, lambda cells: any(test(cells) for test in tests))
        for name, source in opened
    ]
    if not inputs:
        raise InputError("there is no input", "Give reports, a counts table or a score table")
    kinds = [_kind_of(each, request) for each in inputs]
    with ThreadPoolExecutor(1) as hashing:
        loaded = LoadedInputs(hashing, group=group_of(request.options))
        for kind in KINDS:
            own = [each for each, its in zip(inputs, kinds, strict=True) if its is kind]
            kind.add(loaded, own, request)
        incidents.add_dataset(loaded, request)
    limits.TOOLS.check(len(loaded.tools))
    if request.options.get("group") and not any(each.can_be_grouped for each in loaded.datasets):
        raise InputError("counts have no cases to group", "Leave out --group")
    return replace(loaded, datasets=_named_apart(loaded.datasets))


def _kind_of(given: GivenInput, request: Request) -> Kind:
    for kind in KINDS:
        if kind.accepts(given, request):
            if kind is not scans and names_a_run(given.name):
                cause = "only a scanner's reports can be runs of one tool"
                raise given.source.error(cause, "Name it without # and a number")
            return kind
    cause = f"not a known report, counts table or score table{what_is_there(given.source)}"
    raise given.source.error(cause, _KNOWN)


def _named_apart(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Return the datasets with the file's name added to tools of one name."""
    times = Counter(tool.name for dataset in datasets for tool in dataset.tools)
    taken: set[str] = set()

    def renamed(tool: ToolOutcomes) -> ToolOutcomes:
        name = f"{tool.name} ({tool.origin})" if times[tool.name] > 1 else tool.name
        return replace(tool, name=unused_name(name, taken))

    return [replace(dataset, tools=list(map(renamed, dataset.tools))) for dataset in datasets]
