"""`efficiency`: who gets most for what they spend, whom to copy, and where a new unit stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detectrank import limits
from detectrank.api.argument_types import type_checked
from detectrank.api.checks import check_number
from detectrank.api.signatures import parameters_as_in
from detectrank.methods.dea import summary
from detectrank.methods.dea.rating import Model, rate, rate_new, score
from detectrank.methods.dea.values import describe_tiers, describe_units
from detectrank.model.arguments import Array, ColumnNames, TableInput
from detectrank.model.arrays import Floats
from detectrank.model.efficiency import Classifier, Efficiency, Orientation, Returns, Unit
from detectrank.model.efficiency_notes import Unclassifiable
from detectrank.readers.source import Source, open_source
from detectrank.readers.units import Units, choose_columns, from_arrays, read_units
from detectrank.render.efficiency_words import note_text


@type_checked
def efficiency(
    units: TableInput | None = None,
    *,
    inputs: ColumnNames | Array,
    outputs: ColumnNames | Array,
    less_is_better: ColumnNames = (),
    returns: Returns = "constant",
    orientation: Orientation = "input",
    max_tiers: int | None = None,
    new: TableInput | None = None,
    classify: bool = False,
    score_as_feature: bool = False,
    name: str | None = None,
    sheet: str | None = None,
    new_sheet: str | None = None,
    seed: int = 0,
) -> Efficiency:
    """Return each unit's score, tier, peers and targets, by data envelopment analysis.

    Parameters
    ----------
    units
        A table with a row for each unit: a path, a data frame, a mapping of columns or a list of
        records. Leave it out to give `inputs` and `outputs` as arrays.
    inputs
        What a unit spends: names of columns or, without `units`, an array with a row for each unit.
    outputs
        What a unit achieves, in the same form.
    less_is_better
        Outputs to keep low, such as incidents. They are treated as inputs.
    returns
        "constant" (CCR) compares units of any size; "variable" (BCC) allows for size.
    orientation
        "input" asks how much less a unit could spend; "output", how much more it could achieve.
    max_tiers
        Stop at this many tiers, 2 or more. The last holds all the units that are left.
    new
        A table with the same columns, whose units are placed against the tiers.
    classify
        Cross-validate SVMs that guess a unit's tier from its figures.
    score_as_feature
        Classify with the score as a feature too. This gives the answer away.
    name
        The column that names the units. By default: name, unit, or the first column.
    sheet
        The sheet to read, where a table is a workbook.
    new_sheet
        The sheet with the new units, if it is not `sheet`.
    seed
        The seed for the folds of `classify`.

    Examples
    --------
    >>> teams = {"name": ["web", "mobile"], "staff": [2, 4], "fixed": [10, 5]}
    >>> result = detectrank.efficiency(teams, inputs="staff", outputs="fixed")
    >>> [(unit.name, round(unit.score, 2), unit.tier) for unit in result.units]
    [('web', 1.0, 1), ('mobile', 0.25, 2)]
    """
    check_number("--max-tiers", max_tiers, 2)
    source, table = _read(units, inputs, outputs, less_is_better, name, sheet)
    model = replace(_model(table, returns, orientation), most_tiers=max_tiers or np.inf)
    provenance, new_table = [source.provenance("units")], None
    if new is not None:
        new_source = open_source(new, new_sheet or sheet)
        new_table = read_units(new_source, table.columns, name, table.figures)
        provenance.append(new_source.provenance("new units"))
    if classify := classify or score_as_feature:
        limits.CLASSIFIED_UNITS.check(len(table.names), source.label)

    rating = rate(table.figures, model)
    headings = [column.name for column in table.columns]
    rated = describe_units(rating, table.figures, table.names, headings, model)
    placed: list[Unit] = []
    if new_table:
        new_rating = rate_new(table.figures, rating.tiers, new_table.figures, model)
        names = table.names + new_table.names
        placed = describe_units(new_rating, new_table.figures, names, headings, model)
    classifiers: list[Classifier] = []
    skipped: list[Unclassifiable] = []
    if classify:
        from detectrank.methods import tier_model

        classifiers, placed, skipped = tier_model.classify(
            rated, placed, score_as_feature, abs(seed)
        )
    doubts = summary.diagnose(rated, table.columns)
    return Efficiency(
        inputs=provenance,
        notes=list(map(note_text, summary.treatments(table.columns))),
        returns=returns,
        orientation=orientation,
        columns=table.columns,
        units=rated,
        tiers=describe_tiers(rating),
        max_tiers=max_tiers,
        new=placed,
        classifier=classifiers,
        score_as_feature=score_as_feature,
        warnings=[*map(note_text, doubts), *map(note_text, skipped)],
    )


@parameters_as_in(efficiency)
@type_checked
def efficiency_scores(
    units: TableInput | None = None,
    *,
    inputs: ColumnNames | Array,
    outputs: ColumnNames | Array,
    less_is_better: ColumnNames = (),
    returns: Returns = "constant",
    orientation: Orientation = "input",
    name: str | None = None,
    sheet: str | None = None,
) -> Floats:
    """Return the scores of `efficiency` and nothing else, as an array in the order of the rows.

    Examples
    --------
    >>> detectrank.efficiency_scores(inputs=[[1, 2], [2, 1], [3, 3]], outputs=[1, 1, 1]).round(2)
    array([1. , 1. , 0.5])
    """
    _, table = _read(units, inputs, outputs, less_is_better, name, sheet)
    return score(table.figures, _model(table, returns, orientation))


def _read(
    units: TableInput | None,
    inputs: ColumnNames | Array,
    outputs: ColumnNames | Array,
    less_is_better: ColumnNames,
    name: str | None,
    sheet: str | None,
) -> tuple[Source, Units]:
    if units is None:
        units, inputs, outputs = from_arrays(inputs, outputs)
    columns = choose_columns(*map(_names, (inputs, outputs, less_is_better)))
    source = open_source(units, sheet)
    table = read_units(source, columns, name)
    if len(table.names) < 2:
        raise source.error("too few units: there is only one", "Add others to compare it with")
    if not table.figures[:, table.inputs :].any():
        raise source.error("every output of every unit is 0", "Check the columns in --outputs")
    return source, table


def _names(given: ColumnNames | Array) -> str | list[str]:
    if isinstance(given, str):
        return given
    return list(map(str, given if isinstance(given, Sequence) else np.asarray(given)))


def _model(table: Units, returns: Returns, orientation: Orientation) -> Model:
    return Model(table.inputs, variable=returns == "variable", by_input=orientation == "input")
