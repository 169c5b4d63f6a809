"""Answer keys, scanner findings, and what became of each finding."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from detectrank.model.arrays import Bools
from detectrank.model.result import Input, Value


class Case(Value, frozen=True, gc=False, omit_defaults=True):
    """One entry of an answer key: a place that is, or is not, vulnerable."""

    id: str
    vulnerable: bool
    category: str
    cwes: tuple[int, ...] = ()
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    url: str | None = None
    parameter: str | None = None
    project: str | None = None


@dataclass(frozen=True)
class Key:
    """The ground truth, of one project or of several."""

    name: str
    cases: list[Case]
    policy: str = "related"  # the matching policy that suits it
    unmarked: list[Case] = field(default_factory=list)  # rows that say neither true nor false
    pooled: bool = False  # drafted from the findings of tools
    by_file_name: bool = False  # its files have unique names and no folders
    groups: list[str] | None = None  # one per case


class Finding(Value, frozen=True, gc=False):
    """What a report says of one alarm. It has no message or quoted code, which may be secret."""

    rule: str | None = None
    cwes: tuple[int, ...] = ()
    severity: str | None = None  # in the tool's own words
    confidence: str | None = None
    tags: tuple[str, ...] = ()  # what else the tool calls it; a rule map may name these too
    status: str | None = None  # "suppressed" (or dismissed), "passed" or "absent"
    file: str | None = None
    line: int | None = None
    url: str | None = None
    parameter: str | None = None
    sink: tuple[str, int | None] | None = None  # where a flow that starts at `file` ends

    def left_out_as(self, without_dismissed: bool) -> str | None:
        """Return the status for which this is not a live finding, if it is not one."""
        # A report may say only that something was suppressed, and not what.
        was_raised = self.status == "suppressed" and bool(self.rule or self.cwes)
        return None if was_raised and not without_dismissed else self.status


@dataclass(frozen=True)
class ToolRun:
    """One run of one scanner, as its report tells it."""

    tool: str | None
    version: str | None
    findings: list[Finding]
    failed: bool = False  # it did not finish, or it looked at nothing
    errors: list[str | None] = field(default_factory=list)  # the file of each, if it has one
    total: int | None = None  # the findings on all pages, where the report is one page
    cases: list[Case] | None = None  # the key, where the report repeats it
    format: str = ""


class RuleEntry(Value, frozen=True):
    """A row of a rule map. The rule may be a pattern with ``*``; no tool means any tool."""

    tool: str
    rule: str
    cwes: tuple[int, ...]
    built_in: bool = False


NOT_LIVE = ("suppressed", "passed", "absent")
FATES = {
    "caught": "It matches a vulnerable case.",
    "false-alarm": "It matches a safe case.",
    "repeat": "Earlier findings used up the cases that it matches.",
    "unmarked": "It matches a row of the key that is marked neither true nor false.",
    "other-cwe": "It is at a case, but names another weakness.",
    "other-line": "It is in a file of the key, but on no case's lines.",
    "other-parameter": "It is at a URL of the key, but does not name a case's parameter.",
    "outside-key": "Its file or URL is not in the key.",
    "ambiguous-path": "Its path may or may not be a file of the key.",
    "no-location": "It names no file or URL.",
    "no-cwe": "Its rule has no CWE, in the report or in a rule map.",
    "filtered": "The benchmark's own scorer leaves out findings of its kind.",
    "suppressed": "It was suppressed or dismissed.",
    "passed": "It records a check that found nothing wrong.",
    "absent": "It was in an earlier scan and is gone.",
}


class LedgerEntry(Value, frozen=True, gc=False, omit_defaults=True):
    """One finding and its fate. It never holds a message or quoted code, which may be secret."""

    fate: str
    rule: str | None = None
    cwes: tuple[int, ...] = ()
    location: str | None = None
    line: int | None = None
    cases: tuple[str, ...] = ()
    parameter: str | None = None
    project: str | None = None


class KeySummary(Value, frozen=True):
    """The answer key of a result. The hash is of its cases, so it survives saving it again."""

    name: str
    sha256: str
    policy: str
    line_tolerance: int = 0
    complete: bool = False
    pooled: bool = False
    counts_dismissed: bool = False  # whether dismissed and suppressed findings count as raised


@dataclass(frozen=True)
class Setting:
    """What a scanner flags when it keeps only findings of some severity or confidence."""

    name: str
    flagged: Bools  # one per case of the key
    strays: Counter[str | None]  # false alarms that belong to no case, by project
    # The rows that a person could still mark. Two tools share one where a draft would merge theirs.
    unjudged: frozenset[Hashable] = frozenset()

    @property
    def stray_alarms(self) -> int:
        return self.strays.total()


@dataclass(frozen=True)
class ScoredScan:
    """One scanner against the key. The first setting keeps all findings."""

    name: str
    version: str | None
    settings: list[Setting]
    ledger: list[LedgerEntry]
    findings: dict[str, int]  # "total", and the number with each fate
    problems: list[str] = field(default_factory=list)
    incomplete: bool = False
    unread: list[str] = field(default_factory=list)  # the cases in files that it could not read
    unjudged_by_rule: dict[str, int] = field(default_factory=dict)  # the most findings first

    @property
    def unjudged(self) -> int:
        """The live findings that match no marked case and are not counted as false alarms."""
        return sum(self.unjudged_by_rule.values())


@dataclass(frozen=True)
class ScoredScans:
    """Several scanners against one key."""

    key: KeySummary
    cases: list[Case]
    scans: list[ScoredScan]
    inputs: list[Input]
    notes: list[str]
    groups: list[str] | None = None  # one per case, where a group column was asked for


class DraftRow(Value, frozen=True, kw_only=True):
    """A row of a draft key: the findings of one weakness at one place. The fields are columns."""

    id: str
    project: str | None
    file: str | None
    line: int | None
    end_line: int | None
    url: str | None
    parameter: str | None
    cwe: str
    vulnerable: bool | None = None
    found_by: str
    rules: str


class Draft(Value, frozen=True):
    rows: list[DraftRow]
    notes: list[str]


class KnownFormat(Value, frozen=True):
    kind: str  # "report", "key" or "rule map"
    name: str
    description: str
