"""``detectrank compare``"""

from typing import Annotated, Literal

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import (
    NO_FLAGS,
    BaseRate,
    InputFlags,
    files_in,
    with_numbers,
)
from detectrank.cli.options import (
    File,
    Given,
    Seed,
)
from detectrank.cli.output import PRINT, Output
from detectrank.cli.parameter_help import described_by
from detectrank.errors import InputError


@described_by("compare:compare")
def compare(
    *inputs: Given,
    weights: File = None,
    criteria: File = None,
    method: Literal["wpm", "wsm", "topsis", "vikor"] = "wpm",
    base_rate: BaseRate = None,
    beta: float = 2.0,
    partial_auc: float | None = None,
    partial_auc_from: float = 0.0,
    as_reported: bool = False,
    intervals: Annotated[bool, Parameter(negative="--no-intervals")] = True,
    replicates: int = 1000,
    seed: Seed = 0,
    options: InputFlags = NO_FLAGS,
    output: Output = PRINT,
) -> None:
    r"""Score tools against ground truth and rank them for each scenario.

    For example:
      detectrank compare examples/scanners/bandit.sarif \
        examples/scanners/semgrep.json --truth examples/scanners/key.csv

    Parameters
    ----------
    inputs
        Scanner reports, counts tables or labelled score tables. NAME=PATH names a tool.
    weights
        Your own scenarios: a table with a Scenario column and one for each metric.
    criteria
        Further criteria, such as price: criterion, direction, weight and a column per tool.
    partial_auc
        Also give the area under the ROC curve up to this false-positive rate.
    partial_auc_from
        The false-positive rate at which that area starts.
    """
    if partial_auc_from and partial_auc is None:
        raise InputError("--partial-auc-from is given alone", "Add --partial-auc, where it ends")
    output.deliver(
        lambda: detectrank.compare(
            inputs,
            weights=weights,
            criteria=criteria,
            method=method,
            base_rate=base_rate,
            beta=beta,
            partial_auc=None if partial_auc is None else (partial_auc_from, partial_auc),
            as_reported=as_reported,
            intervals=intervals,
            replicates=replicates,
            seed=seed,
            **with_numbers(options),
        ),
        [*inputs, weights, criteria, *files_in(options)],
    )
