"""RealVuln's ground-truth.json."""

from detectrank.errors import quoted
from detectrank.model.scan import Case, Key
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject


class _Location(JsonObject):
    start_line: int | None = None
    end_line: int | None = None


class _Entry(JsonObject):
    id: str
    is_vulnerable: bool
    file: str
    acceptable_cwes: tuple[str | int, ...] = ()
    primary_cwe: str | int | None = None
    vulnerability_class: str | None = None
    location: _Location | None = None


class _Truth(JsonObject):
    findings: list[_Entry]
    repo_id: str | None = None


def read(input_file: InputFile) -> Key:
    truth = input_file.json(_Truth)
    cases = []
    for entry in truth.findings:
        if not (cwes := cwes_in(entry.acceptable_cwes or entry.primary_cwe)):
            raise input_file.source.error(
                f"{quoted(entry.id)} has no CWE", "Add its acceptable_cwes"
            )
        at = entry.location or _Location()
        kind = entry.vulnerability_class or f"CWE-{cwes[0]}"
        place = entry.file.lstrip("/"), at.start_line, at.end_line
        cases.append(Case(entry.id, entry.is_vulnerable, kind, cwes, *place, project=truth.repo_id))
    return Key(input_file.source.name, cases, policy="realvuln")
