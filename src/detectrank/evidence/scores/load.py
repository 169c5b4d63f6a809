"""Tables of scores and of labels among a command's inputs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from detectrank.errors import InputError, listed
from detectrank.evidence.incidents.load import add_labelled, found_incidents
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request, unused_name
from detectrank.evidence.scores import timed
from detectrank.evidence.scores.cutoffs import Cutoffs
from detectrank.evidence.scores.dataset import scores_dataset
from detectrank.evidence.scores.recognise import score_options
from detectrank.evidence.scores.tables import NamedTable, notes_on, on_the_same_events, with_roles
from detectrank.model.events import Events
from detectrank.model.names import normalise
from detectrank.model.notes import Note
from detectrank.readers.reports.formats import is_report
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions
from detectrank.readers.source import named_inputs, open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table
from detectrank.readers.tables.table import InputTable


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    columns, cutoffs = score_options(request.options), Cutoffs.of(request)
    found = []
    for given in inputs:
        assert given.table is not None
        loaded.record(given.source, "table")
        found.append((given.name, given.table))
    truth = []
    if not loaded.has_truth:
        truth = _label_tables(loaded, [table for _, table in found], request, columns)
    tables = with_roles(found, truth, columns, cutoffs)
    names = _detector_names(tables)
    if loaded.incidents:
        for (_, roles), own in zip(tables, names, strict=True):
            if not own:
                raise _no_scores([roles])
            timed.add_signals(loaded, roles, own, columns, cutoffs, request)
        loaded.notes += notes_on([roles for _, roles in tables], []) if tables else []
    elif tables:
        _add_datasets(loaded, tables, names, columns, cutoffs, request)
    _check_options([name for own in names for name in own], columns, cutoffs)


def _label_tables(
    loaded: LoadedInputs, tables: Sequence[InputTable], request: Request, columns: ScoreOptions
) -> list[InputTable]:
    options = request.options
    if (truth := options.get("truth")) is None:
        return []
    sources = [open_source(each, options.get("sheet")) for _, each in named_inputs(truth)]
    for source in filter(is_report, sources):
        raise source.error("this is a report, not a key", "Give the key after --truth")
    if tables and len(sources) == 1 and found_incidents(loaded, sources[0], request):
        return []
    if sources and all(table.find(columns.label) for table in tables):
        loaded.notes.append(Note("truth-unused"))
        return []
    found = []
    for source in sources:
        loaded.record(source, "labels")
        table = read_table(source, has("id", columns.label), f"the columns id and {columns.label}")
        found.append(table)
    return found


def _add_datasets(
    loaded: LoadedInputs,
    tables: Sequence[NamedTable],
    detectors: Sequence[list[str]],
    columns: ScoreOptions,
    cutoffs: Cutoffs,
    request: Request,
) -> None:
    for wanted in columns.score:
        if not any(roles.table.find(wanted) for _, roles in tables):
            tables[0][1].table.column(wanted)  # refuses it
    names = dict(zip((roles.table for _, roles in tables), detectors, strict=True))
    labelled = [roles for _, roles in tables if "label" in roles.context]
    others = [roles for _, roles in tables if "label" not in roles.context]
    groups = on_the_same_events(labelled)
    if others and len(groups) != 1:
        raise _no_labels(others[0].table, columns.label, len(groups))
    for first, *rest in groups:
        parts = [first, *rest, *others]
        own = {
            name: (each, column)
            for each in parts
            for name, column in zip(names[each.table], each.detectors, strict=True)
        }
        if not own:
            raise _no_scores(parts)
        read = timed.read_labelled(loaded, parts, list(own), columns, request)
        scores = read.scores
        origins = {name: each.table.source.name for name, (each, _) in own.items()}
        if read.incidents and isinstance(scores.events, Events):
            signals = timed.signals_of(scores.events, origins, cutoffs, is_labelled=True)
            add_labelled(loaded, read.incidents, list(signals))
            loaded.notes.append(Note("attack-labels", {"labels": scores.attack_labels}))
            continue
        dataset = scores_dataset(scores.events, origins, cutoffs, request.metrics)
        dataset = timed.with_periods(dataset, scores.events)
        problems = [each.problems.get(column, []) for each, column in own.values()]
        tools = [
            replace(tool, problems=[*more, *tool.problems])
            for tool, more in zip(dataset.tools, problems, strict=True)
        ]
        loaded.datasets.append(replace(dataset, tools=tools))
        loaded.notes.append(Note("attack-labels", {"labels": scores.attack_labels}))
    loaded.notes += notes_on([roles for _, roles in tables], [first for first, *_ in groups])


def _detector_names(tables: Sequence[NamedTable]) -> list[list[str]]:
    """Return each table's detectors: by column, with the given name or the file's where needed."""
    times = Counter(column for name, roles in tables if not name for column in roles.detectors)
    taken: set[str] = set()
    named = []
    for name, roles in tables:
        own = []
        for column in roles.detectors:
            prefix = name or (Path(roles.table.source.name).stem if times[column] > 1 else None)
            alone = len(roles.detectors) == 1
            own.append(
                unused_name(
                    column if not prefix else prefix if alone else f"{prefix} {column}", taken
                )
            )
        named.append(own)
    return named


def _no_scores(parts: Sequence[ColumnRoles]) -> InputError:
    left_out = [column for roles in parts for column in roles.left_out]
    cause = "there is no column of scores"
    cause += f" ({listed(left_out)} did not look like a detector's)" if left_out else ""
    remedy = "Name one with --score, or add a file of scores with the same ids"
    return parts[0].table.error(cause, remedy)


def _no_labels(table: InputTable, label: str, labelled: int) -> InputError:
    if labelled:
        return table.error("its ids could be those of several labelled tables", "Give only one")
    if table.find("vulnerable"):
        return table.error("this is an answer key", "Give it after --truth, with the reports")
    cause = f"there is no column {label!r} among {listed(table.columns, 12)}"
    return table.error(cause, "Name it with --label, or add a file with id and label")


def _check_options(detectors: list[str], columns: ScoreOptions, cutoffs: Cutoffs) -> None:
    """Refuse options that would silently do nothing."""
    named = (*cutoffs.thresholds, *cutoffs.lower)
    if unknown := [name for name in named if normalise(name) not in map(normalise, detectors)]:
        remedy = f"The detectors are {listed(detectors)}" if detectors else "Give a score table"
        raise InputError(f"there is no detector {listed(unknown)}", remedy)
    if not detectors and (cutoffs.threshold is not None or columns.score):
        raise InputError("--threshold and --score are for score tables", "Leave them out")
