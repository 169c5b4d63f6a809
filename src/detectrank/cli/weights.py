"""``detectrank weights``"""

from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.options import (
    File,
    Given,
    OutFolder,
    Seed,
    Sheet,
)
from detectrank.cli.output import PRINT, Output
from detectrank.cli.parameter_help import described_by
from detectrank.model.judgments import Scale
from detectrank.model.panel import Aggregate, Priorities


@described_by("weights:weights")
def weights(
    *preferences: Given,
    familiarity: Annotated[File, Parameter(allow_leading_hyphen=True)] = None,
    out: OutFolder = None,
    cr_limit: float | None = None,
    priorities: Priorities = "geometric",
    scale: Scale | None = None,
    equal_experts: bool = False,
    aggregate: Aggregate = "priorities",
    fill_missing: bool = False,
    intervals: Annotated[bool, Parameter(negative="--no-intervals")] = True,
    replicates: int = 2000,
    seed: Seed = 0,
    sheet: Sheet = None,
    output: Output = PRINT,
) -> None:
    """Turn a panel's pairwise answers into scenario weights, for compare --weights.

    For example:
      detectrank weights examples/panel/simulated-answers/*.json --csv weights.csv

    Parameters
    ----------
    preferences
        Saved questionnaire answers, a Google Forms export, a long table or a pairwise matrix.
    out
        Write the consistency, expert-weight and consensus tables to this folder.
    """
    from detectrank.render.study_tables import study_tables

    output.deliver(
        lambda: detectrank.weights(
            *preferences,
            familiarity=familiarity,
            cr_limit=cr_limit,
            priorities=priorities,
            scale=scale,
            equal_experts=equal_experts,
            aggregate=aggregate,
            fill_missing=fill_missing,
            intervals=intervals,
            replicates=replicates,
            seed=seed,
            sheet=sheet,
        ),
        [*preferences, familiarity],
        lambda panel: study_tables(panel, out) if out else (),
    )
