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
from detectrank.cli.parameter_help import described_by
from detectrank.model.efficiency import Orientation, Returns

# Each may be given more than once, and each time may list several columns.
Columns = Annotated[tuple[str, ...], Parameter(metavar="COLUMNS")]


@described_by("efficiency:efficiency")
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
