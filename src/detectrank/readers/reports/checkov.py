"""Checkov's ``-o json``, for one framework or a list of them."""

from msgspec import field

from detectrank.model.scan import Finding, Package, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject

# Elsewhere a resource is a path, a step of a pipeline, or the hash of a secret.
_WITH_RESOURCES = ("terraform", "cloudformation", "kubernetes", "helm", "kustomize", "arm", "bicep")


class _Vulnerability(JsonObject):
    id: str | None = None
    package_name: str | None = None
    package_version: str | None = None


class _Check(JsonObject):
    check_id: str
    file_path: str
    check_name: str | None = None
    file_line_range: tuple[int | None, ...] | None = None
    resource: str | None = None
    severity: str | None = None
    vulnerability_details: _Vulnerability | None = None


class _Results(JsonObject):
    failed_checks: tuple[_Check, ...] = ()
    skipped_checks: tuple[_Check, ...] = ()
    parsing_errors: tuple[str, ...] = ()


class _Summary(JsonObject):
    checkov_version: str | None = None
    parsing_errors: int = 0


class _Framework(JsonObject):
    check_type: str = ""  # none if Checkov found nothing to look at
    results: _Results = field(default_factory=_Results)
    summary: _Summary = field(default_factory=_Summary)


def read(input_file: InputFile) -> list[ToolRun]:
    parts = input_file.json_objects(_Framework)
    findings: list[Finding] = []
    errors: list[str | None] = []
    for part in parts:
        results, framework = part.results, part.check_type.strip().lower()
        findings += [_finding(each, framework, None) for each in results.failed_checks]
        findings += [_finding(each, framework, "suppressed") for each in results.skipped_checks]
        errors += results.parsing_errors or [None] * min(part.summary.parsing_errors, 1)  # --quiet
    failed = not any(part.check_type for part in parts)
    return [ToolRun("Checkov", parts[0].summary.checkov_version, findings, failed, errors)]


def _finding(check: _Check, framework: str, status: str | None) -> Finding:
    file = check.file_path.lstrip("/\\")  # it starts at the scanned folder
    lines, flaw = check.file_line_range or (None,), check.vulnerability_details
    if flaw and flaw.id and flaw.package_name:
        package = Package(flaw.package_name, flaw.package_version)
        return Finding(flaw.id, severity=check.severity, status=status, package=package)
    is_check = framework != "secrets"
    return Finding(
        check.check_id,
        severity=check.severity,
        tags=(check.check_name,) if is_check and check.check_name else (),
        status=status,
        file=file,
        line=lines[0] or None,
        end_line=lines[-1] or None if is_check else None,
        resource=check.resource if framework.startswith(_WITH_RESOURCES) else None,
        is_check=is_check,
    )
