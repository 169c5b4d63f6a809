"""The options of every command that matches scanner reports against a key."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Group, Parameter

from detectrank.cli.options import (
    File,
    Given,
)


@Parameter(name="*", group=Group("Scanner reports", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class MatchingOptions:
    truth: Annotated[list[Given] | None, Parameter(metavar="FILE")] = None
    """The answer key, or scores' labels. For several projects, repeat it as PROJECT=PATH."""
    match: Literal["owasp", "related", "exact", "realvuln"] | None = None
    """When a finding flags a case. The default is the policy that suits the key."""
    rule_map: File = None
    """A table of rule and cwe, for rules that carry no CWE or the wrong one."""
    line_tolerance: int | None = None
    """How many lines outside a case's range still match. The default is 0; 10 for realvuln."""
    complete_key: bool = False
    """The key lists every vulnerability: any finding outside its cases is a false alarm."""
    accept_unmatched: bool = False
    """Score a report even if it cannot be matched to the key."""
    without_dismissed: bool = False
    """Leave out the findings that a person dismissed or suppressed."""

    def paths(self) -> list[Given]:
        """Return the arguments that name input files."""
        return [*(self.truth or ()), *filter(None, [self.rule_map])]


BY_KEY = MatchingOptions()
