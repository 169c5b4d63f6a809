"""A draft answer key, made of what the tools found."""

from detectrank.model.result import Value


class DraftRow(Value, frozen=True, kw_only=True):
    """A row of a draft key: the findings of one weakness at one place. The fields are columns."""

    id: str = ""
    project: str | None = None
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    url: str | None = None
    parameter: str | None = None
    resource: str | None = None
    package: str | None = None
    version: str | None = None
    ecosystem: str | None = None
    advisory: str | None = None
    aliases: str | None = None
    category: str | None = None
    check: str | None = None
    cwe: str = ""
    vulnerable: bool | None = None
    found_by: str
    rules: str = ""
    triage: str = ""  # what people decided about those findings


class Draft(Value, frozen=True):
    rows: list[DraftRow]
    notes: list[str]
