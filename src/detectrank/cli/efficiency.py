"""``detectrank efficiency``"""

from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.options import (
    ColumnFlag,
    File,
    Given,
    Sheet,
)
from detectrank.cli.output import PRINT, Output
from detectrank.model.efficiency import Orientation, Returns

# Each may be given more than once, and each time may list several columns.
Columns = Annotated[tuple[str, ...], Parameter(metavar="COLUMNS")]


def efficiency(
    units: Annotated[Given, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    inputs: Columns,
    outputs: Columns,
    less_is_better: Columns = (),
    returns: Returns = "constant",
    orientation: Orientation = "input",
    max_tiers: Annotated[int | None, Parameter(metavar="N")] = None,
    new: File = None,
    classify: bool = False,
    score_as_feature: bool = False,
    name: ColumnFlag = None,
    sheet: Sheet = None,
    new_sheet: Annotated[str | None, Parameter(metavar="NAME")] = None,
    seed: int = 0,
    output: Output = PRINT,
) -> None:
    r"""Rate units by what they achieve for what they spend: scores, tiers, peers and targets.

    For example:
      detectrank efficiency examples/efficiency/simulated-hospitals.csv \
        --inputs budget,staff --outputs flaws_fixed

    Parameters
    ----------
    units
        A table with a row for each hospital, branch, team or tool.
    inputs
        The columns of what a unit spends, separated by commas.
    outputs
        The columns of what a unit achieves, separated by commas.
    less_is_better
        Outputs to keep low, such as incidents. They are treated as inputs.
    returns
        constant (CCR) compares units of any size; variable (BCC) allows for size.
    orientation
        input asks how much less a unit could spend; output, how much more it could achieve.
    max_tiers
        Stop at this many tiers. The last holds all the units that are left.
    new
        A table of new units to place against the tiers, which they leave unchanged.
    classify
        Cross-validate SVMs that guess a unit's tier from its figures.
    score_as_feature
        Classify with the score as a feature too. This gives the answer away.
    name
        The column that names the units. By default: name, unit, or the first column.
    new_sheet
        The sheet with the new units, if it is not the one given by --sheet.
    seed
        Seed for the folds of --classify. The same seed gives the same result.
    """
    output.deliver(
        lambda: detectrank.efficiency(
            units,
            inputs=",".join(inputs),
            outputs=",".join(outputs),
            less_is_better=",".join(less_is_better),
            returns=returns,
            orientation=orientation,
            max_tiers=max_tiers,
            new=new,
            classify=classify,
            score_as_feature=score_as_feature,
            name=name,
            sheet=sheet,
            new_sheet=new_sheet,
            seed=seed,
        ),
        [units, new],
    )
