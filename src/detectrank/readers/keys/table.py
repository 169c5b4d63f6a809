"""Keys that are tables: our own, a marked draft, and OWASP Benchmark's expected results."""

from msgspec import structs

from detectrank.errors import quoted
from detectrank.model.key_sheet import is_sampled
from detectrank.model.locations import benchmark_test
from detectrank.model.names import normalise
from detectrank.model.scan import NO_CATEGORY, Case, Key
from detectrank.readers import column_names as names
from detectrank.readers.columns import line_column, one_spelling, optional_text
from detectrank.readers.input_file import InputFile
from detectrank.readers.keys.line_headings import refuse_unknown_lines
from detectrank.readers.keys.row_status import counted_rows, statuses_of
from detectrank.readers.keys.topic_columns import key_cwes, with_topics
from detectrank.readers.source import Source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table
from detectrank.readers.tables.table import ROW, InputTable

ID = ("id", "case", "case id", *names.TEST)
_HEADER = has(names.VULNERABLE, (*names.FILE, *names.URL, *ID, *names.ADVISORY, *names.RESOURCE))
_TRIAGE_MARKS = {
    "tp": True,
    "fp": False,
    **{f"true{gap}positive": True for gap in ("", " ", "-", "_")},
    **{f"false{gap}positive": False for gap in ("", " ", "-", "_")},
}


def read(input_file: InputFile, group: str | None = None) -> Key:
    source = input_file.source
    table = key_table(source)
    truths = marks_of(table)
    rows = cases_of(table, truths)
    truths, rows, counted, other_places = counted_rows(table, truths, rows)
    marked = [row for row in counted if truths[row] is not None]
    if not marked:
        remedy = "Write true or false in it for each row that you have judged"
        raise table.error("no row is marked", remedy, column=table.column(*names.VULNERABLE))
    in_order = marked + [row for row in counted if truths[row] is None]
    found_by = _drawn_from(table, truths) if table.find("found by") else []
    groups = None
    if group is not None and (table.find(group) or normalise(group) not in Case.__struct_fields__):
        cells = one_spelling(table.text(table.column(group)))
        # A case with no group stands alone, and one with no category has that of its CWE.
        fallback = "category" if normalise(group) == "category" else "id"
        groups = [cells[row] or getattr(rows[row], fallback) for row in in_order]
    return Key(
        source.name,
        [rows[row] for row in marked],
        policy="related" if any(map(_is_located, rows)) else "owasp",
        unmarked=[rows[row] for row in in_order[len(marked) :]],
        pooled=table.find("found by") is not None,
        groups=groups,
        found_by=[found_by[row] or "" for row in in_order] if found_by else [],
        other_places=other_places,
    )


def _drawn_from(table: InputTable, marks: list[bool | None]) -> list[str | None]:
    """Return the tools of each row that is in the sample of their findings."""
    sampled = map(is_sampled, marks, statuses_of(table), optional_text(table, "triage"))
    rows = zip(optional_text(table, "found by"), sampled, strict=True)
    return [tools if is_in else None for tools, is_in in rows]


def key_table(source: Source) -> InputTable:
    return read_table(
        source, _HEADER, "a key's columns: vulnerable, with file, url, advisory or resource"
    )


def marks_of(table: InputTable) -> list[bool | None]:
    """Return each row's mark, or None where it has none."""
    return table.truths(table.column(*names.VULNERABLE), also=_TRIAGE_MARKS)


def cases_of(table: InputTable, truths: list[bool | None]) -> list[Case]:
    """Return a case for every row, marked or not."""
    refuse_unknown_lines(table)
    column = table.find(*ID)
    ids = table.names(column) if column else [f"row {row}" for row in table.frame[ROW]]
    projects: list[str | None] = [None] * len(table)
    if any(optional_text(table, "project")):
        projects = one_spelling(table.names(table.column("project")))
    rows = zip(
        ids,
        truths,
        one_spelling(optional_text(table, "category")),
        key_cwes(table),
        optional_text(table, *names.FILE),
        line_column(table, *names.LINE),
        line_column(table, *names.END_LINE),
        optional_text(table, *names.URL),
        optional_text(table, *names.PARAMETER),
        projects,
        strict=True,
    )
    cases = [
        Case(name, bool(truth), kind or _category(cwes), cwes, file, line, end or last, *web)
        for name, truth, kind, cwes, file, (line, last), (end, _), *web in rows
    ]
    cases = with_topics(table, cases, has_ids=column is not None)
    _check(table, cases)
    return _with_severities(table, cases)


def _with_severities(table: InputTable, cases: list[Case]) -> list[Case]:
    return [
        structs.replace(case, severity=severity.casefold()) if severity else case
        for case, severity in zip(cases, optional_text(table, "severity"), strict=True)
    ]


def _category(cwes: tuple[int, ...]) -> str:
    return f"CWE-{cwes[0]}" if cwes else NO_CATEGORY


def _is_located(case: Case) -> bool:
    return bool(case.file or case.url or case.package or case.resource)


def _check(table: InputTable, cases: list[Case]) -> None:
    located = list(map(_is_located, cases))
    seen: dict[object, int] = {}
    for row, case in enumerate(cases):
        name = case.id if located[row] else benchmark_test(case.id)
        if name is None:
            raise table.error("the case has no file or URL", "Add one", row)
        if (first := seen.setdefault((case.project, name), row)) != row:
            cause = f"the case {quoted(case.id)} is repeated from row {table.frame[ROW][first]}"
            remedy = "Remove one, or give each its own id; same_as joins the places of one case"
            raise table.error(cause, remedy, row)
        if case.end_line is not None and (case.line is None or case.end_line < case.line):
            raise table.error("the end line is not at or after the line", "Correct them", row)
