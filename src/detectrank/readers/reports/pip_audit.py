"""pip-audit's ``--format json``: an object, or in early versions a list."""

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Vulnerability(JsonObject):
    id: str
    aliases: tuple[str, ...] = ()


class _Dependency(JsonObject):
    name: str
    version: str | None = None
    vulns: list[_Vulnerability] | None = None  # none if it was skipped


class _Report(JsonObject):
    dependencies: list[_Dependency]


def read(input_file: InputFile) -> list[ToolRun]:
    if input_file.opening == "[":
        dependencies = input_file.json(list[_Dependency])
    else:
        dependencies = input_file.json(_Report).dependencies
    findings = [
        Finding(flaw.id, package=package, aliases=flaw.aliases)
        for each in dependencies
        for package in [Package(each.name, each.version, "pypi")]
        for flaw in each.vulns or ()
    ]
    skipped_all = bool(dependencies) and all(each.vulns is None for each in dependencies)
    return [ToolRun("pip-audit", None, findings, failed=skipped_all)]
