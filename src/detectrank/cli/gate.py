"""``detectrank gate``"""

from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import (
    NO_FLAGS,
    BaseRate,
    InputFlags,
    files_in,
    named_numbers,
    with_numbers,
)
from detectrank.cli.options import (
    File,
    Given,
)
from detectrank.cli.output import PRINT, Output
from detectrank.cli.parameter_help import described_by

Bounds = Annotated[list[str] | None, Parameter(metavar="METRIC=VALUE")]


@described_by("gate:gate")
def gate(
    *inputs: Given,
    baseline: File = None,
    floor: Bounds = None,
    ceiling: Bounds = None,
    tolerance: float = 0.0,
    strict: bool = False,
    base_rate: BaseRate = None,
    options: InputFlags = NO_FLAGS,
    output: Output = PRINT,
) -> int:
    r"""Exit with 1 when a tool got worse than its baseline or fell under a floor.

    For example:
      detectrank gate examples/scanners/bandit.sarif \
        --truth examples/scanners/key.csv --floor recall=0.5

    Parameters
    ----------
    inputs
        What compare takes. NAME=PATH names a tool.
    baseline
        What compare printed with --json. Recall, informedness and F1 must not fall below it.
    floor
        The least that a metric may be, such as recall=0.8.
    ceiling
        The most that a metric may be, such as fpr=0.1.
    """
    result = output.deliver(
        lambda: detectrank.gate(
            inputs,
            baseline=baseline,
            floor=named_numbers("--floor", floor or ()),
            ceiling=named_numbers("--ceiling", ceiling or ()),
            tolerance=tolerance,
            strict=strict,
            base_rate=base_rate,
            **with_numbers(options),
        ),
        [*inputs, baseline, *files_in(options)],
    )
    return 0 if result.passed else 1
