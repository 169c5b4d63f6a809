"""``detectrank survey``"""

import warnings
from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.options import (
    Given,
    RequiredOutFile,
    Sheet,
    check_suffix,
)
from detectrank.cli.parameter_help import described_by
from detectrank.errors import one_line
from detectrank.model.judgments import AskedScale
from detectrank.model.panel import CR_LIMIT

Topics = Annotated[Given | None, Parameter(metavar="NAMES|FILE")]


@described_by("survey:survey")
def survey(
    *,
    out: RequiredOutFile,
    criteria: Topics = None,
    scenarios: Topics = None,
    scale: AskedScale = "1-5",
    cr_limit: float = CR_LIMIT,
    title: Annotated[str | None, Parameter(metavar="TEXT")] = None,
    sheet: Sheet = None,
) -> None:
    """Write a questionnaire as one page that works offline. detectrank weights reads the answers.

    For example:
      detectrank survey --out questionnaire.html

    Parameters
    ----------
    criteria
        Names with commas between, or a table of criterion and meaning. By default, five metrics.
    scenarios
        Names with commas between, or a table of scenario and meaning. By default, the presets.
    """
    check_suffix("out", out)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as warned:
        page = detectrank.survey(
            out,
            criteria=criteria,
            scenarios=scenarios,
            scale=scale,
            cr_limit=cr_limit,
            title=title,
            sheet=sheet,
        )
    for warning in warned:
        print(one_line(f"Warning: {warning.message}"))
    print(one_line(f"Wrote {page}. Send it to each respondent, and collect the files they save."))
    print("Then run: detectrank weights FILE...")
