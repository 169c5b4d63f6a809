"""How inputs are to be read. Each option is declared here once, for Python and the command line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict, get_args

from msgspec import Struct

from detectrank.model.arguments import ColumnName, ColumnNames, FilePath, Labels, TableInput

DEFAULT_LABEL = "label"


class Option(Struct, frozen=True):
    """What the signatures, the docstrings and --help say of an option."""

    help: str
    default: object = None
    heading: str | None = None  # under which --help lists it
    value: str | None = None  # what --help calls its value
    typed_as: object = None  # its type on the command line, where that is not Python's


def _under(heading: str) -> Callable[..., Option]:
    """Return what declares the options that --help lists under a heading."""

    def option(
        text: str, default: object = None, value: str | None = None, typed_as: object = None
    ) -> Option:
        return Option(text, default, heading, value, typed_as)

    return option


_of_reports = _under("Scanner reports")
_of_scores = _under("Score tables")
_of_times = _under("Alert logs and times")
_of_incidents = _under("Incidents")


class SheetOptions(TypedDict, total=False):
    sheet: Annotated[
        str | None, Option("The sheet to read, where an input is a workbook.", value="NAME")
    ]


class FindingOptions(SheetOptions, total=False):
    """What a report's findings are taken to be."""

    rule_map: Annotated[
        TableInput | None,
        _of_reports(
            "A table of rule and cwe, for rules that carry no CWE or the wrong one.",
            value="FILE",
            typed_as=FilePath,
        ),
    ]
    without_dismissed: Annotated[
        bool, _of_reports("Leave out the findings that a person dismissed or suppressed.", False)
    ]


class MatchingOptions(FindingOptions, total=False):
    """How findings are matched to the cases of a key."""

    truth: Annotated[
        TableInput | None,
        _of_reports(
            "The answer key, or scores' labels. Give each project's key as PROJECT=PATH.",
            value="FILE",
            typed_as=list[FilePath],
        ),
    ]
    match: Annotated[
        Literal["owasp", "related", "exact", "realvuln"] | None,
        _of_reports("When a finding flags a case. The default is the policy that suits the key."),
    ]
    line_tolerance: Annotated[
        int | None,
        _of_reports(
            "How many lines outside a case's range still match. The default is 0; 10 for realvuln."
        ),
    ]
    complete_key: Annotated[
        bool,
        _of_reports(
            "The key lists every vulnerability: any finding outside its cases is a false alarm.",
            False,
        ),
    ]
    missing: Annotated[
        Literal["missed", "common"] | None,
        _of_reports(
            "Where a tool has no report for a project: count all as missed there, or keep only "
            "the projects that every tool has."
        ),
    ]


class ReportOptions(MatchingOptions, total=False):
    accept_unmatched: Annotated[
        bool,
        _of_reports(
            "Score a report as it matches the key, even if it cannot or some cases are in doubt.",
            False,
        ),
    ]


class ScoreTableOptions(TypedDict, total=False):
    """What the columns of a score table mean."""

    label: Annotated[ColumnName, _of_scores("The column of labels.", DEFAULT_LABEL, "COLUMN", str)]
    positive: Annotated[
        Labels | None,
        _of_scores(
            "The label that means attack, where it is not a usual one.", None, "LABEL", list[str]
        ),
    ]
    negative: Annotated[
        Labels | None,
        _of_scores(
            "The label that means benign; every other then means attack.", None, "LABEL", list[str]
        ),
    ]
    score: Annotated[
        ColumnName | ColumnNames | None,
        _of_scores(
            "The columns of scores. By default: all that look like a detector's.",
            value="COLUMN",
            typed_as=list[str],
        ),
    ]
    threshold: Annotated[
        float | Mapping[str, float] | None,
        _of_scores(
            "Flag scores from this value up. A detector may have its own, as NAME=VALUE.",
            value="VALUE",
            typed_as=list[str],
        ),
    ]
    lower_is_suspicious: Annotated[
        bool | ColumnNames, _of_scores("Low scores are the suspicious ones.", False, None, bool)
    ]
    lower_for: Annotated[
        ColumnNames | None,
        _of_scores(
            "Low scores are the suspicious ones for this detector.", None, "COLUMN", list[str]
        ),
    ]
    weights_are_counts: Annotated[
        bool, _of_scores("A row's weight is the number of events that it stands for.", False)
    ]


class TimeOptions(TypedDict, total=False):
    """What the times in logs and tables leave open."""

    zone: Annotated[
        str | Sequence[str] | None,
        _of_times(
            "The zone of times without an offset. A file may have its own, as FILE=NAME.",
            value="NAME",
            typed_as=list[str],
        ),
    ]
    year: Annotated[int | None, _of_times("The year in which a log without years starts.")]
    dates: Annotated[
        Literal["day-first", "month-first"] | None,
        _of_times("How to read a date such as 03/04/2025."),
    ]


class IncidentOptions(TypedDict, total=False):
    """How time is counted where tools are judged against incidents."""

    stretch: Annotated[
        str | float | None,
        _of_incidents(
            "How long a stretch of quiet time is, such as 10m. By default: as the incidents are.",
            value="LENGTH",
            typed_as=str,
        ),
    ]
    merge_within: Annotated[
        str | float | None,
        _of_incidents(
            "Alerts that follow each other within this time are one false alarm. By default: 5m.",
            value="LENGTH",
            typed_as=str,
        ),
    ]
    period: Annotated[
        tuple[str, str] | None,
        _of_incidents(
            "The start and the end of the time to score. By default: all that the inputs span.",
            value="TIME",
        ),
    ]
    nab: Annotated[
        bool, _of_incidents("Also give the three scores of the Numenta Anomaly Benchmark.", False)
    ]
    independent_rows: Annotated[
        bool,
        _of_incidents(
            "Each row of a labelled table is an event of its own, even where attacks run on.", False
        ),
    ]


class ExplainOptions(MatchingOptions, TimeOptions, ScoreTableOptions, IncidentOptions, total=False):
    """What `explain` reads its inputs by."""


class ExplainedInputOptions(ExplainOptions, ReportOptions, total=False):
    """Those, with the one that `explain` gives another default."""


class InputOptions(ReportOptions, TimeOptions, ScoreTableOptions, IncidentOptions, total=False):
    """The options of every command that takes any kind of evidence."""

    group: Annotated[
        ColumnName | None,
        Option(
            "The column whose groups (hosts, days, projects) are resampled whole. Five or "
            "more projects are by default; case resamples their cases instead.",
            value="COLUMN",
            typed_as=str,
        ),
    ]


def declared(options: type) -> dict[str, tuple[Any, Option]]:
    """Return the type and the description of each option in one of the classes above."""
    return {name: get_args(hint) for name, hint in options.__annotations__.items()}


def label_of(options: InputOptions) -> str:
    return str(options.get("label", DEFAULT_LABEL))


def group_of(options: InputOptions) -> str | None:
    return None if (group := options.get("group")) is None else str(group)
