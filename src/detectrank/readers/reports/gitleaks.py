"""Gitleaks' JSON, of version 7 or 8. The fields that hold the secret are never read."""

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import CamelCaseObject, InputFile, JsonObject


class _Leak7(CamelCaseObject):
    rule: str
    file: str
    line_number: int | None = None
    end_line: int | None = None  # which version 7 does not write


class _Leak8(JsonObject):
    rule: str = field(name="RuleID")
    file: str = field(name="File")
    line_number: int | None = field(default=None, name="StartLine")
    end_line: int | None = field(default=None, name="EndLine")


def read(input_file: InputFile) -> list[ToolRun]:
    leaks = (
        input_file.json(list[_Leak8]) if input_file.has("RuleID") else input_file.json(list[_Leak7])
    )
    findings = [
        Finding(leak.rule, file=leak.file, line=leak.line_number, end_line=leak.end_line)
        for leak in leaks
    ]
    return [ToolRun("Gitleaks", None, findings)]
