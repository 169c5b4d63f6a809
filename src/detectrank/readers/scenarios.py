"""Scenario weights: a table with a row for each scenario, a mapping, or a panel's result."""

from collections.abc import Collection, Mapping
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.methods.metrics import RANKING_METRICS, metric_name
from detectrank.model.names import normalise
from detectrank.model.result import Input, Result
from detectrank.model.scenario import PRESETS, UNNAMED_SCENARIO, Scenario, scenario_name
from detectrank.readers.source import Source, open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table, read_table

_NAMED = has("scenario")
_POOL_FIRST = "A panel's answers go through detectrank weights first"


def read_scenarios(
    given: Any, criteria: Collection[str], sheet: str | None = None
) -> tuple[list[Scenario], list[Input]]:
    """Return the scenarios, whose weights may name metrics and these further `criteria`."""
    if isinstance(given, Result):
        return _from_panel(given, criteria, None), []
    if isinstance(given, Mapping) and not any(isinstance(v, list) for v in given.values()):
        nested = all(isinstance(each, Mapping) for each in given.values())
        return _from_mapping(
            given if given and nested else {UNNAMED_SCENARIO: given}, criteria, None
        ), []
    source = open_source(given, sheet)
    start = source.head[:200].replace(b"\0", b"")
    if b'"detectrank_answers"' in start:
        raise source.error("these are one person's answers", _POOL_FIRST)
    if b'"format"' in start:
        from detectrank.readers.saved import read_saved

        scenarios = _from_panel(read_saved(source), criteria, source.label)
    else:
        scenarios = _from_table(source, criteria)
    return scenarios, [source.provenance("weights")]


def _from_table(source: Source, criteria: Collection[str]) -> list[Scenario]:
    table = find_table(source, _NAMED) or read_table(
        source,
        lambda cells: any(metric_name(cell) in RANKING_METRICS for cell in cells),
        "the column Scenario and one for each metric",
    )
    limits.SCENARIOS.check(len(table), source.label)
    if (naming := table.find("scenario")) is None and len(table) > 1:
        remedy = f"Add one to name each row. {_POOL_FIRST}"
        raise source.error("there is no column 'scenario'", remedy)
    names = [scenario_name(name) for name in table.names(naming)] if naming else [UNNAMED_SCENARIO]
    columns: dict[str, list[float]] = {}
    for column in table.columns:
        if column == naming or column in table.unnamed:
            continue
        if not (_known(column, criteria) or table.holds_numbers(column)):
            continue  # remarks
        name = _criterion(column, criteria, source.label, f"header row, column {quoted(column)}")
        if name in columns:
            raise table.error(f"{name} has two columns", "Keep one", column=column)
        weights = table.numbers(column)
        table.refuse(weights < 0, column, "is a negative weight", "Weights are 0 or more")
        columns[name] = weights.tolist()
    scenarios = []
    for row, name in enumerate(names):
        if name in names[:row]:
            raise table.error(f"the scenario {quoted(name)} is repeated", "Keep one", row, naming)
        if not any(own := [each[row] for each in columns.values()]):
            raise table.error("every weight is 0", "Give some metric a weight", row)
        scenarios.append(_scenario(name, dict(zip(columns, own, strict=True))))
    return scenarios


def _from_panel(panel: Any, criteria: Collection[str], file: str | None) -> list[Scenario]:
    if panel.__struct_config__.tag != "weights":
        raise InputError(
            "this result holds no weights", "Give that of detectrank weights", file=file
        )
    return _from_mapping({each.name: each.weights for each in panel.scenarios}, criteria, file)


def _from_mapping(
    given: Mapping[str, Mapping[str, Any]], criteria: Collection[str], file: str | None
) -> list[Scenario]:
    limits.SCENARIOS.check(len(given), file)
    scenarios = []
    for name, own in given.items():
        place = f"scenario {quoted(name)}"
        usable = all(isinstance(w, Real) and isfinite(w) and float(w) >= 0 for w in own.values())
        if not usable or not any(own.values()):
            cause = "a weight is negative or not a number, or all are 0"
            raise InputError(cause, "Give numbers of 0 or more", file=file, place=place)
        weights = {_criterion(key, criteria, file, place): float(w) for key, w in own.items()}
        if len(weights) < len(own):
            cause = f"two of {listed(own, len(own))} are names of one metric"
            raise InputError(cause, "Keep one", file=file, place=place)
        scenarios.append(_scenario(scenario_name(name), weights))
    return scenarios


def _known(heading: str, criteria: Collection[str]) -> str | None:
    name = {normalise(each): each for each in criteria}.get(
        normalise(heading), metric_name(heading)
    )
    return name if name in criteria or name in RANKING_METRICS else None


def _criterion(heading: str, criteria: Collection[str], file: str | None, place: str) -> str:
    if (name := _known(heading, criteria)) is None:
        remedy = f"Use {listed(RANKING_METRICS, 20)}, or give its values with --criteria"
        raise InputError(f"{quoted(heading)} is an unknown metric", remedy, file=file, place=place)
    return name


def _scenario(name: str, weights: dict[str, float]) -> Scenario:
    """Return a scenario whose weights sum to 1, in an order that owes nothing to the file's."""
    names = [each for each in RANKING_METRICS if each in weights]
    names += sorted(weights.keys() - names)
    values = np.array([weights[each] for each in names]) / max(weights.values())
    shares = dict(zip(names, (values / values.sum()).tolist(), strict=True))
    if preset := PRESETS.get(name):
        return Scenario(name, shares, preset.tie_break, preset.meaning)
    return Scenario(name, shares)
