"""How a command's score tables go together: one for each tool, and joined where ids are shared."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from detectrank.evidence.scores.cutoffs import Cutoffs
from detectrank.model.notes import Note
from detectrank.readers.scores.long import by_tool
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions, find_roles
from detectrank.readers.tables.table import InputTable

NamedTable = tuple[str | None, ColumnRoles]


def with_roles(
    given: Sequence[tuple[str | None, InputTable]],
    truth: Sequence[InputTable],
    options: ScoreOptions,
    cutoffs: Cutoffs,
) -> list[NamedTable]:
    """Return the tables with their columns' roles. A long table becomes one for each tool."""
    labels = [_as_labels(table, options) for table in truth]
    found = {
        table: _tools_in(name, table, options, cutoffs, None)
        for name, table in given
        if table.find(options.label)
    }
    labelled = [*labels, *(roles for own in found.values() for _, roles in own)]
    attacks = labelled[0].attacks if labelled else None
    tools = (found.get(t) or _tools_in(name, t, options, cutoffs, attacks) for name, t in given)
    return [*(each for own in tools for each in own), *((None, roles) for roles in labels)]


def on_the_same_events(labelled: Sequence[ColumnRoles]) -> list[list[ColumnRoles]]:
    """Return labelled tables in groups that have the same ids with the same truth."""
    if not labelled[1:]:
        return [[roles] for roles in labelled]
    from detectrank.readers.scores.join import event_digests

    groups: dict[bytes | int, list[ColumnRoles]] = {}
    for place, (roles, digest) in enumerate(zip(labelled, event_digests(labelled), strict=True)):
        groups.setdefault(digest or place, []).append(roles)
    # The first gives the categories.
    return [sorted(own, key=lambda each: "category" not in each.context) for own in groups.values()]


def notes_on(tables: Sequence[ColumnRoles], labelled: Sequence[ColumnRoles]) -> Iterator[Note]:
    """Yield what was made of the columns of all the tables, and of the labels that were used."""
    taken = {column for roles in tables for column in roles.detectors}
    left_out = {column: why for roles in tables for column, why in roles.left_out.items()}
    weights = {roles.context["weight"] for roles in labelled if "weight" in roles.context}
    yield Note(
        "columns", {"taken": sorted(taken), "left_out": left_out, "weights": sorted(weights)}
    )
    for column in sorted({roles.context["tool"] for roles in tables if "tool" in roles.context}):
        yield Note("tool-column", {"column": column})
    for roles in tables:
        for column, predicted in roles.confidences.items():
            yield Note("confidence-turned", {"column": column, "predicted": predicted})
    if unknown := sum((Counter(roles.unknown) for roles in labelled), Counter[str]()):
        yield Note("unknown-labels", {"labels": sorted(unknown), "rows": unknown.total()})


def _as_labels(table: InputTable, options: ScoreOptions) -> ColumnRoles:
    roles = find_roles(
        table, replace(options, score=()), None, dict.fromkeys(table.columns, "text")
    )
    return replace(roles, left_out={})


def _tools_in(
    name: str | None,
    table: InputTable,
    options: ScoreOptions,
    cutoffs: Cutoffs,
    attacks: Mapping[str, bool] | None,
) -> list[NamedTable]:
    def options_for(tool: str | None) -> ScoreOptions:
        prefix = tool or Path(table.source.name).stem
        return replace(
            options,
            is_scored=lambda column: any(
                map(cutoffs.is_for_scores, (column, prefix, f"{prefix} {column}"))
            ),
        )

    whole = find_roles(table, options_for(name), attacks)
    parts = by_tool(whole, options_for, attacks)
    if not parts:
        return [(name, whole)]
    if name and len(parts) == 1:
        return [(name, roles) for roles in parts.values()]
    return [(f"{name} {tool}" if name else tool, roles) for tool, roles in parts.items()]
