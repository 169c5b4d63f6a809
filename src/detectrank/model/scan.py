"""Answer keys, scanner findings, and what became of each finding."""

from dataclasses import dataclass, field

from detectrank.model.result import Value
from detectrank.model.triage import Triage

NO_CATEGORY = "uncategorised"  # of a case that has neither a category nor a CWE
# The tag of a package's finding in a code scanner's report. A key of CWEs alone does not judge it.
BESIDE_CODE = "dependency beside code"
ANY_PACKAGE = "*"  # the name of a case's package, where an advisory is judged wherever it is found


class Package(Value, frozen=True, gc=False, omit_defaults=True):
    """A dependency, named as its ecosystem names it: ``group:artifact`` in Maven."""

    name: str
    version: str | None = None
    ecosystem: str | None = None  # the type of its package URL, such as "pypi"
    version_range: str | None = None  # npm's range of affected versions, where it gives no version
    copies: int | None = None  # how many installed ones npm found in such ranges

    def __str__(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name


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
    package: Package | None = None
    advisories: tuple[str, ...] = ()  # the names of one vulnerability of the package
    reported_aliases: tuple[str, ...] = ()  # its other names, by the reports and not the key
    resource: str | None = None  # of a configuration, such as "aws_s3_bucket.logs"
    checks: tuple[str, ...] = ()  # the rules of configuration scanners that the case is about
    severity: str | None = None  # in the key's own words, in lower case


@dataclass(frozen=True)
class Key:
    """The ground truth, of one project or of several."""

    name: str
    cases: list[Case]
    policy: str = "related"  # the matching policy that suits it
    unmarked: list[Case] = field(default_factory=list)  # rows that say neither true nor false
    pooled: bool = False  # drafted from the findings of tools
    by_file_name: bool = False  # its files have unique names and no folders
    groups: list[str] | None = None  # one per case, and then one per unmarked row if it can
    # Which tools raised each case, and then each unmarked row. Only a draft has this.
    found_by: list[str] = field(default_factory=list)
    # Further places of a case or an unmarked row, each with its id. A finding at any flags it.
    other_places: list[Case] = field(default_factory=list)
    one_line_each: bool = False  # it gives one of a flaw's lines, and tools may choose another
    # The ids of advisories for which the reports say which CVE they are, or that they have none.
    with_known_cve: frozenset[str] = frozenset()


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
    package: Package | None = None  # the rule is then the id of an advisory
    aliases: tuple[str, ...] = ()  # the advisory's other ids
    resource: str | None = None
    is_check: bool = False  # the rule checks a configuration, and says more than any CWE
    triage: Triage | None = None  # what a person decided about it
    end_line: int | None = None  # the last of its range
    start_line: int | None = None  # the first, where the tool points at a later one
    listed_cwes: tuple[int, ...] = ()  # the first of each entry in its list, if that differs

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
    scanned: bool = False  # it says that it looked at something, so errors only make it partial
    report_urls: frozenset[str] = frozenset()  # those of all the runs, where a report has several


class RuleEntry(Value, frozen=True):
    """A row of a rule map. The rule may be a pattern with ``*``; no tool means any tool."""

    tool: str
    rule: str
    cwes: tuple[int, ...]
    built_in: bool = False
    category: str | None = None


NOT_LIVE = ("suppressed", "passed", "absent")
LEFT_OUT = (*NOT_LIVE, "filtered")
FATE_ORDER = (
    "caught",
    "false-alarm",
    "repeat",
    "unmarked",
    "other-cwe",
    "other-line",
    "other-parameter",
    "other-route",
    "other-advisory",
    "other-version",
    "other-check",
    "outside-key",
    "ambiguous-path",
    "no-location",
    "no-cwe",
    "filtered",
    "suppressed",
    "passed",
    "absent",
)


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
    marked_rows: int | None = None
    estimated_rows: int = 0  # a draft's unmarked rows, whose truth is estimated from the marks
