"""What `explain` tells of an alert log that is judged against flows."""

from msgspec import field

from detectrank.model.result import Value

MOST_LISTED = 1000  # cases, and alerts, of one tool: a log may have millions


class FlowAccount(Value, frozen=True, kw_only=True, omit_defaults=True):
    """What one tool made of one flow."""

    id: str
    attack: bool | None  # None where it has no label
    category: str = ""
    start: str  # in ISO 8601
    end: str
    place: str = ""  # its five-tuple
    reason: str  # "flagged", or why it is not
    rules: list[str] = field(default_factory=list)  # that flag it


class AlertFate(Value, frozen=True, kw_only=True, omit_defaults=True):
    time: str
    rule: str = ""
    place: str = ""
    fate: str


class WrongCases(Value, frozen=True):
    """How many cases of one category a tool got wrong for one reason."""

    attack: bool
    category: str
    reason: str
    cases: int


class LogAccount(Value, frozen=True, kw_only=True):
    """`fates` and `wrong` count everything, while `cases` and `alerts` list only the first."""

    name: str
    fates: dict[str, int]
    wrong: list[WrongCases]
    cases: list[FlowAccount]
    alerts: list[AlertFate]
    cases_left_off: int = 0
    alerts_left_off: int = 0
    messages: dict[str, str] = field(default_factory=dict)  # of the rules that are named
    problems: list[str] = field(default_factory=list)
