"""What the kinds of evidence are given, and what they add to."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from detectrank import progress
from detectrank.evidence.options import InputOptions
from detectrank.methods.dataset import Dataset, ToolOutcomes
from detectrank.methods.metric_options import MetricOptions
from detectrank.model.agreement import ScannerAgreement
from detectrank.model.evaluation import Evaluation
from detectrank.model.incidents import Timeline
from detectrank.model.notes import Note, Problem
from detectrank.model.result import Input
from detectrank.model.scan import Case, KeySummary
from detectrank.model.signals import Incidents, Signal
from detectrank.readers.source import Source
from detectrank.readers.tables.header import IsHeader
from detectrank.readers.tables.read import find_table
from detectrank.readers.tables.table import InputTable
from detectrank.readers.times import Clock


@dataclass(frozen=True, kw_only=True)
class Request:
    """Everything that a command asks of its inputs."""

    options: InputOptions
    metrics: MetricOptions
    for_tuning: bool = False
    may_lack_key: bool = False  # reports without one are then compared with each other
    baseline: Evaluation | None = None  # whose way of reading the inputs is to be kept

    @cached_property
    def clock(self) -> Clock:
        """What reads the times of all the inputs."""
        return Clock.of(
            self.options.get("zone"), self.options.get("year"), self.options.get("dates")
        )


class GivenInput(Struct, frozen=True, dict=True):
    name: str | None  # of its tool, if the user gave one
    source: Source
    is_header: IsHeader  # of any kind of evidence, so that a table is looked for only once

    @cached_property
    def table(self) -> InputTable | None:
        progress.tell(f"Reading {self.source.name}")
        return find_table(self.source, self.is_header)


@dataclass
class LoadedInputs:
    """The datasets in a command's inputs, with the key where there is one."""

    hashing: Executor
    datasets: list[Dataset] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    has_flows: bool = False  # as its truth
    group: str | None = None  # what is resampled whole
    key: KeySummary | None = None
    agreement: ScannerAgreement | None = None  # in place of datasets, where reports have no key
    cases: list[Case] = field(default_factory=list)
    incidents: Incidents | None = None
    signals: list[Signal] = field(default_factory=list)  # to be judged against those
    unscored: list[Problem] = field(default_factory=list)  # that kept signals from being judged
    inputs: list[Input | Future[Input]] = field(default_factory=list)

    @property
    def tools(self) -> list[ToolOutcomes]:
        return [tool for dataset in self.datasets for tool in dataset.tools]

    @property
    def problems(self) -> list[Problem]:
        return [*self.unscored, *(problem for tool in self.tools for problem in tool.problems)]

    @property
    def timeline(self) -> Timeline | None:
        """The incidents and the time around them, where the tools are judged against those."""
        return next((each.timeline for each in self.datasets if each.timeline), None)

    @property
    def has_truth(self) -> bool:
        """Whether a key, incidents or flows have been read."""
        return self.key is not None or bool(self.incidents) or self.has_flows

    def record(self, source: Source, role: str) -> None:
        """Note where the result comes from. The file is hashed while the work goes on."""
        self.inputs.append(self.hashing.submit(source.provenance, role))

    def provenance(self) -> list[Input]:
        return [each.result() if isinstance(each, Future) else each for each in self.inputs]


def unused_name(name: str, taken: set[str]) -> str:
    """Return a name, with a number if it is taken, and take it."""
    numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    taken.add(free := next(each for each in numbered if each not in taken))
    return free
