"""A plain table with one finding in each row, for any tool that has no reader."""

from collections import defaultdict

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers import column_names as names
from detectrank.readers.columns import cwe_column, line_column, one_spelling, optional_text
from detectrank.readers.input_file import InputFile
from detectrank.readers.package_columns import advisory_column, package_column
from detectrank.readers.reports.formats import FINDINGS_COLUMNS, table_in
from detectrank.readers.tables.table import InputTable


def read(input_file: InputFile) -> list[ToolRun]:
    table = table_in(input_file, FINDINGS_COLUMNS)
    assert table is not None
    tools: list[str | None] = [None] * len(table)
    if column := table.find("tool"):
        tools = one_spelling(table.names(column))
    rows = zip(
        tools,
        optional_text(table, *names.RULE),
        cwe_column(table, optional=True),
        optional_text(table, "severity"),
        optional_text(table, "confidence"),
        optional_text(table, *names.FILE),
        _ranges(table),
        optional_text(table, *names.URL),
        optional_text(table, *names.PARAMETER),
        package_column(table),
        advisory_column(table),
        optional_text(table, *names.RESOURCE),
        strict=True,
    )
    findings: dict[str | None, list[Finding]] = defaultdict(list)
    for tool, rule, cwes, severity, confidence, file, (
        line,
        end,
    ), url, parameter, package, advisories, resource in rows:
        url = None if file else url  # beside a file, a URL is a link to the finding
        findings[tool].append(
            Finding(
                advisories[0] if advisories and (package or not rule) else rule,
                cwes,
                severity=severity,
                confidence=confidence,
                file=file,
                line=line,
                end_line=end,
                url=url,
                parameter=parameter,
                package=package,
                aliases=advisories[1:],
                resource=resource,
                is_check=bool(resource and not cwes),
            )
        )
    return [ToolRun(tool, None, each) for tool, each in findings.items()]


def _ranges(table: InputTable) -> list[tuple[int | None, int | None]]:
    lines = line_column(table, *names.LINE)
    if not table.find(*names.END_LINE):
        return lines
    cells = zip(lines, line_column(table, *names.END_LINE), strict=True)
    return [(line, end or last) for (line, last), (end, _) in cells]
