"""``detectrank explain``"""

from typing import Annotated

from cyclopts import Parameter

import detectrank
from detectrank.cli.inputs import NO_FLAGS, ExplainFlags, files_in, with_numbers
from detectrank.cli.options import (
    Given,
)
from detectrank.cli.output import PRINT, Output
from detectrank.cli.parameter_help import described_by


@described_by("explain:explain")
def explain(
    *reports: Given,
    case: Annotated[list[str] | None, Parameter(metavar="ID")] = None,
    at: Annotated[str | None, Parameter(metavar="PLACE")] = None,
    rules: bool = False,
    options: ExplainFlags = NO_FLAGS,
    output: Output = PRINT,
) -> None:
    r"""Say why a case was missed or a finding did not match, and show the near misses.

    For example:
      detectrank explain examples/scanners/bandit.sarif \
        --truth examples/scanners/key.csv

    Parameters
    ----------
    reports
        Scanner reports, alert logs or time-stamped scores. NAME=PATH names a tool.
    case
        Only this case or incident, by its id or name. It may be repeated.
    at
        Only the cases and findings at FILE, FILE:LINE or a URL; or the flows at an address.
    rules
        Give each rule's catches and false alarms instead.
    """
    # A report that cannot be matched is what most needs explaining.
    accepting: ExplainFlags = {**with_numbers(options), "accept_unmatched": True}
    output.deliver(
        lambda: detectrank.explain(reports, case=case or (), at=at, rules=rules, **accepting),
        [*reports, *files_in(options)],
    )
