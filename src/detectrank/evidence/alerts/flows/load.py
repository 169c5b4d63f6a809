"""A truth that is a table of flows."""

from collections.abc import Sequence

import numpy as np

from detectrank import progress
from detectrank.evidence.alerts.flows.dataset import flows_dataset
from detectrank.evidence.inputs import LoadedInputs
from detectrank.evidence.options import InputOptions, group_of, label_of
from detectrank.methods.flows.cases import flow_cases
from detectrank.methods.flows.fit import problems_of
from detectrank.methods.flows.matching import match, same_tuples
from detectrank.model.alerts import Alerts
from detectrank.model.flows import Flows
from detectrank.model.notes import Note
from detectrank.readers.flows.formats import table_of_flows
from detectrank.readers.flows.read import FlowColumns, read_flows
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.source import Source
from detectrank.readers.tables.table import InputTable
from detectrank.readers.times import Clock

_GROUPS = "attack or pair of hosts"


def tables_of_flows(truth: Sequence[Source]) -> list[InputTable]:
    """Return a table for each file, or none if the first is not of flows."""
    tables: list[InputTable] = []
    for file in truth:
        if (table := table_of_flows(file)) is not None:
            tables.append(table)
        elif tables:
            raise file.error("not a table of flows, as the first truth is", "Leave it out")
        else:
            break
    return tables


def flows_in(tables: Sequence[InputTable], options: InputOptions, clock: Clock) -> Flows:
    progress.tell(f"Reading {tables[0].source.name}")
    labelling = Labelling.of(options.get("positive"), options.get("negative"))
    columns = FlowColumns(label=label_of(options), labelling=labelling, group=group_of(options))
    return read_flows(tables, columns, clock)


def add_dataset(loaded: LoadedInputs, tools: Sequence[Alerts], flows: Flows) -> None:
    matched = []
    for alerts in progress.track(tools, "Matching alerts to flows"):
        matches = match(same := same_tuples(alerts, flows))
        matched.append((matches, list(problems_of(same, matches))))
    cases = flow_cases(flows, [matches for matches, _ in matched])
    loaded.datasets.append(flows_dataset(flows, cases, matched))
    attack, benign = (int(np.count_nonzero(each)) for each in (flows.attack, flows.benign))
    sizes = {"file": flows.name, "attack": attack, "benign": benign}
    loaded.notes.append(Note("flows", sizes | {"unlabelled": len(flows) - attack - benign}))
    loaded.has_flows = True
    if flows.group is None:
        loaded.group = _GROUPS
        groups = {"attacks": cases.groups(cases.attack), "pairs": cases.groups(~cases.attack)}
        loaded.notes.append(Note("flow-groups", groups))
