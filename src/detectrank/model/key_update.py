"""What was done to a key."""

from msgspec import field

from detectrank.model.result import Value


class Conflict(Value, frozen=True):
    """A row on which people disagree. The key's own mark stands; without one, it stays unmarked."""

    id: str
    place: str
    mark: bool | None
    triage: str  # what each tool's findings were triaged as


class KeyUpdate(Value, frozen=True, kw_only=True):
    """The lists hold ids of rows."""

    rows: int  # in the new key
    to_mark: int
    moved: list[str] = field(default_factory=list)  # to another line or file, with any mark
    renamed: dict[str, str] = field(default_factory=dict)  # each file's new path
    changed: list[str] = field(default_factory=list)  # their marks await review
    retired: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    widened: list[str] = field(default_factory=list)  # they accept another CWE or line now
    new_tools: list[str] = field(default_factory=list)
    marked_true: list[str] = field(default_factory=list)  # from triage
    marked_false: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # closed without a verdict, so unmarked
    closed: list[str] = field(default_factory=list)  # added for findings that are gone; none counts
    unmapped: list[str] = field(default_factory=list)  # added for triage with no CWE; none counts
    conflicts: list[Conflict] = field(default_factory=list)
    now_drafted: bool = False  # it had no rows from tools' findings before
    notes: list[str] = field(default_factory=list)
    summary: str = ""

    def __str__(self) -> str:
        return self.summary
