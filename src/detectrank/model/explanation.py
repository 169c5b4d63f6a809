"""The result of `explain`."""

from msgspec import field

from detectrank.model.incidents import ToolIncidents
from detectrank.model.log_accounts import LogAccount
from detectrank.model.result import Result, Value
from detectrank.model.rules import RuleFigures
from detectrank.model.scan import Case, KeySummary, LedgerEntry

# How a finding stands to a case, from the closest to the furthest; then why there may be none.
REASON_ORDER = (
    "match",
    "suppressed",
    "passed",
    "absent",
    "filtered",
    "taken",
    "related-cwe",
    "no-cwe",
    "other-cwe",
    "other-parameter",
    "other-route",
    "other-version",
    "other-check",
    "other-line",
    "no-line",
    "other-folder",
    "unread",
    "nothing",
)


class CaseAccount(Value, frozen=True, gc=False, omit_defaults=True):
    """What one tool made of one case, with the finding that came closest."""

    case: Case
    flagged: bool
    reason: str
    finding: LedgerEntry | None = None
    lines_apart: int = 0


class FindingAccount(Value, frozen=True, gc=False, omit_defaults=True):
    """What became of one finding, with the case that it came closest to."""

    finding: LedgerEntry
    reason: str
    case: Case | None = None
    lines_apart: int = 0


class ToolAccount(Value, frozen=True):
    name: str
    cases: list[CaseAccount]
    findings: list[FindingAccount]
    problems: list[str]
    incomplete: bool
    rules: list[RuleFigures] = field(default_factory=list)  # if asked for, in place of the rest


class Explanation(Result, frozen=True, kw_only=True, tag="explain"):
    """Every miss, false alarm and unmatched finding; or all about what `asked` names."""

    key: KeySummary | None  # scanners have one
    asked: list[str]
    tools: list[ToolAccount]
    incidents: list[ToolIncidents] = field(default_factory=list)
    logs: list[LogAccount] = field(default_factory=list)  # against flows
