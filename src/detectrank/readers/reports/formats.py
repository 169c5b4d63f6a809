"""The report formats: how each is recognised, and which module reads it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from detectrank.errors import listed, quoted
from detectrank.garbage import collector_paused
from detectrank.model.scan import ToolRun
from detectrank.readers import column_names as names
from detectrank.readers.empty_outputs import is_empty_log, is_empty_report, unexplained
from detectrank.readers.input_file import InputFile
from detectrank.readers.registry import ReportFormat, format_of
from detectrank.readers.reports.trimming import trimmed
from detectrank.readers.signatures import seems_to_be
from detectrank.readers.source import Source

if TYPE_CHECKING:
    from detectrank.readers.tables.table import InputTable

SCORECARD_COLUMNS = (names.TEST, ("identified by tool",))
FINDINGS_COLUMNS = (
    (*names.FILE, *names.URL, *names.PACKAGE, *names.PURL),
    (*names.CWE, *names.RULE, *names.ADVISORY),
)
_SARIF_START = 512  # characters, within which a log nearly always names its runs
_LONGEST_LOG = 4096  # characters of other text, after which only known reports are looked for
_LATE_REPORT = re.compile(
    r'\n(<\?xml |(\[\s*)?\{\s*"(\$schema|@?version|runs|results|errors|RuleID|SchemaVersion'
    r'|Golang errors|scan_info|@programName)"\s*:)'
)
_NOTHING_FOUND = re.compile(
    r'\s*(null|\[\s*\]|\{\s*("(results|findings|issues)"\s*:\s*\[\s*\]\s*)?\})\s*'
)
_BEARER_SEVERITIES = {"critical", "high", "medium", "low", "warning"}


def table_in(input_file: InputFile, columns: Sequence[Sequence[str]]) -> "InputTable | None":
    """Return the table with these columns, if the file is a table and has them."""
    if not input_file.may_be_table:
        return None
    from detectrank.readers.tables.header import has
    from detectrank.readers.tables.read import find_table

    if (wanted := tuple(map(tuple, columns))) not in input_file.tables:
        input_file.tables[wanted] = find_table(input_file.source, has(*columns))
    table: InputTable | None = input_file.tables[wanted]
    return table


def _built_in(
    name: str, description: str, recognises: Callable[[InputFile], object]
) -> ReportFormat:
    module = f"{__package__}.{name.replace('-', '_')}"
    return ReportFormat(
        name, description, recognises, lambda file: import_module(module).read(file)
    )


def _is_sarif(file: InputFile) -> object:
    # Looking at the start first spares a large file a second reading.
    return file.opening == "{" and (
        re.search(r'"runs"\s*:', file.head[:_SARIF_START]) or file.has("runs")
    )


def _is_semgrep(file: InputFile) -> bool:
    return file.has("results", "errors") or (file.has("results") and '"check_id"' in file.head)


def _is_zap(file: InputFile) -> object:
    flat = file.fields in ({"vulnerabilities"}, {"alerts"})
    in_gitlab = file.has("version", "vulnerabilities")  # whose older reports repeat ZAP's
    return file.root.name == "OWASPZAPReport" or (file.has("site") and not in_gitlab) or flat


def _is_bearer(file: InputFile) -> object:
    by_severity = file.fields and file.fields <= _BEARER_SEVERITIES
    return (file.has("findings") and '"Bearer"' in file.head) or by_severity


def _is_wapiti(file: InputFile) -> bool:
    is_xml = file.root.name == "report" and "<report_infos" in file.head
    return is_xml or file.has("classifications", "vulnerabilities")


def _is_sonarqube(file: InputFile) -> bool:
    if file.has("issues") and '"component"' in file.head:
        return True
    if file.opening == "[" and file.has("component", "rule", "status"):
        return True
    return file.has("hotspots") or file.has("issues", "paging")


def _is_github_alerts(file: InputFile) -> bool:
    return file.opening == "[" and '"most_recent_instance"' in file.head


def _is_semgrep_platform(file: InputFile) -> bool:
    return file.has("findings") and '"triage_state"' in file.head


def _is_defectdojo(file: InputFile) -> bool:
    if file.has("count", "results"):
        return '"false_p"' in file.head
    is_generic = file.has("findings") and file.fields <= {"findings", "name", "type", "version"}
    return is_generic and all(f'"{name}"' in file.head for name in ("title", "severity"))


def _is_osv_scanner(file: InputFile) -> bool:
    has_packages = file.fields == {"results"} and '"packages"' in file.head
    return has_packages or file.has("results", "experimental_config")


def _is_pip_audit(file: InputFile) -> bool:
    if file.opening == "[":
        return file.has("name", "vulns") or file.has("name", "skip_reason")
    return file.fields in ({"dependencies", "fixes"}, {"dependencies"}) and (
        file.has("fixes") or '"vulns"' in file.head
    )


def _is_npm_audit(file: InputFile) -> bool:
    return file.has("auditReportVersion") or file.has("advisories", "metadata")


def _is_snyk(file: InputFile) -> bool:
    is_other_product = file.has("infrastructureAsCodeIssues")
    return not is_other_product and (file.has("ok", "vulnerabilities") or file.has("ok", "error"))


def _is_dependency_check(file: InputFile) -> bool:
    is_xml = file.root.name == "analysis" and "dependency-check" in file.head
    return is_xml or file.has("scanInfo", "dependencies")


def _is_trufflehog(file: InputFile) -> bool:
    is_log = (file.first_line or {}).get("logger") == "trufflehog" if file.has("logger") else False
    return is_log or file.has("SourceMetadata", "DetectorName")


def _is_checkov(file: InputFile) -> bool:
    return file.has("check_type", "results") or file.has("checkov_version", "resource_count")


def _is_tfsec(file: InputFile) -> bool:
    return file.fields == {"results"} and '"rule_provider"' in file.head


def _is_empty_results(file: InputFile) -> object:
    return re.fullmatch(r'\s*\{\s*"results"\s*:\s*(null|\[\s*\])\s*\}\s*', file.head)


def _is_empty_list(file: InputFile) -> bool:
    return bool(_NOTHING_FOUND.fullmatch(file.head))


def _nothing_found(_: InputFile) -> list[ToolRun]:
    return [ToolRun(None, None, [])]


def _is_findings_table(file: InputFile) -> bool:
    table = table_in(file, FINDINGS_COLUMNS)
    return table is not None and table.find("label", "tp", *names.VULNERABLE) is None


BUILT_IN = (
    _built_in("sarif", "SARIF 2.1.0 from any tool, such as CodeQL, Snyk Code and Ruff", _is_sarif),
    _built_in("bandit", "Bandit JSON", lambda file: file.has("results", "metrics")),
    _built_in("checkov", "Checkov JSON", _is_checkov),
    _built_in("cyclonedx", "CycloneDX JSON with vulnerabilities", lambda f: f.has("bomFormat")),
    _built_in("checkmarx-one", "Checkmarx One JSON", lambda f: f.has("results", "totalCount")),
    _built_in("coverity", "Coverity JSON", lambda file: file.has("formatVersion", "issues")),
    _built_in("semgrep", "Semgrep JSON", _is_semgrep),
    _built_in("bearer", "Bearer JSON, both layouts", _is_bearer),
    _built_in("zap", "ZAP XML, and JSON in both layouts", _is_zap),
    _built_in("pmd", "PMD XML", lambda file: file.root.name == "pmd"),
    _built_in("spotbugs", "SpotBugs and FindSecBugs XML", lambda f: f.root.name == "BugCollection"),
    _built_in("checkmarx", "Checkmarx CxSAST XML", lambda file: file.root.name == "CxXMLResults"),
    _built_in("fortify", "Fortify XML report", lambda file: file.root.name == "ReportDefinition"),
    _built_in("fortify-fpr", "Fortify FPR and FVDL", lambda f: f.is_fpr or f.root.name == "FVDL"),
    _built_in("veracode", "Veracode detailed XML", lambda file: file.root.name == "detailedreport"),
    _built_in("burp", "Burp Suite XML", lambda file: "burpVersion" in file.root.attributes),
    _built_in("wapiti", "Wapiti JSON and XML", _is_wapiti),
    _built_in("sonarqube", "SonarQube issues and hotspots JSON", _is_sonarqube),
    _built_in("gosec", "gosec JSON", lambda file: file.has("Issues", "Stats")),
    _built_in("brakeman", "Brakeman JSON", lambda file: file.has("scan_info", "warnings")),
    _built_in(
        "gitlab", "GitLab SAST and DAST JSON", lambda file: file.has("version", "vulnerabilities")
    ),
    _built_in("trivy", "Trivy JSON", lambda file: file.has("SchemaVersion", "ArtifactName")),
    _built_in("nuclei", "Nuclei JSON Lines and JSON", lambda file: file.has("template-id", "info")),
    _built_in("gitleaks", "Gitleaks 7 and 8 JSON", lambda f: f.has("RuleID") or f.has("offender")),
    _built_in("ruff", "Ruff JSON", lambda file: file.has("code", "filename", "end_location")),
    _built_in("github-alerts", "GitHub code scanning alerts, from its API", _is_github_alerts),
    _built_in("semgrep-platform", "Semgrep platform findings, from its API", _is_semgrep_platform),
    _built_in("defectdojo", "DefectDojo findings, from its API or generic JSON", _is_defectdojo),
    _built_in("grype", "Grype JSON", lambda file: file.has("matches", "descriptor")),
    _built_in("osv-scanner", "OSV-Scanner JSON", _is_osv_scanner),
    _built_in("pip-audit", "pip-audit JSON", _is_pip_audit),
    _built_in("npm-audit", "npm audit JSON, both layouts", _is_npm_audit),
    _built_in("snyk", "Snyk Open Source and Container JSON", _is_snyk),
    _built_in("dependency-check", "OWASP Dependency-Check XML and JSON", _is_dependency_check),
    _built_in("trufflehog", "TruffleHog 3 JSON Lines", _is_trufflehog),
    _built_in("detect-secrets", "detect-secrets baseline", lambda file: file.has("plugins_used")),
    _built_in("ggshield", "ggshield JSON", lambda f: f.has("total_incidents", "total_occurrences")),
    _built_in("kics", "KICS JSON", lambda file: file.has("queries", "queries_total")),
    _built_in("tfsec", "tfsec JSON", _is_tfsec),
    ReportFormat(
        "empty-results", "No results, a clean scan by tfsec", _is_empty_results, _nothing_found
    ),
    ReportFormat(
        "empty-list",
        "[], {} or null, a clean scan by Bearer, Gitleaks or Ruff",
        _is_empty_list,
        _nothing_found,
    ),
    _built_in("scorecard", "OWASP per-test scorecard", lambda f: table_in(f, SCORECARD_COLUMNS)),
    _built_in(
        "findings-table", "A table of findings: file, line and cwe or rule", _is_findings_table
    ),
)


def is_report(source: Source) -> bool:
    """Tell a scanner's report, even a damaged or unknown one, from counts, rates and scores."""
    input_file = InputFile(source)
    if is_empty_report(source) or not input_file.may_be_table:
        return True
    return format_of(input_file, BUILT_IN) is not None or _has_text_before_json(input_file)


@collector_paused()
def read_report(source: Source) -> list[ToolRun]:
    """Return the runs in a report of any known format."""
    if is_empty_report(source):
        return [ToolRun(source.left_empty_by, None, [], format="empty")]
    if is_empty_log(source):
        raise unexplained(source)
    input_file = InputFile(source)
    if (known := format_of(input_file, BUILT_IN)) is None:
        if _has_text_before_json(input_file):
            remedy = "Remove it, or have the tool write the report to a file of its own"
            raise source.error("there is other text, such as a log, before the JSON or XML", remedy)
        cause = _what_it_is(input_file) + (
            seems_to_be(input_file.head) if input_file.opening else ""
        )
        raise source.error(cause, "detectrank formats lists what is read")
    return [
        replace(run, format=known.name, findings=trimmed(run.findings))
        for run in known.read(input_file)
    ]


def _has_text_before_json(input_file: InputFile) -> bool:
    return not input_file.opening and bool(
        re.search(r'\n\{\s*"[\w$@]', input_file.head[:_LONGEST_LOG])
        or _LATE_REPORT.search(input_file.head)
    )


def _what_it_is(input_file: InputFile) -> str:
    if table_in(input_file, [names.VULNERABLE]) or input_file.has("repo_id", "findings"):
        return "this is an answer key, which belongs after --truth, and not a scanner's report"
    if input_file.opening == "<":
        return f"not a known report format (XML with the root {quoted(input_file.root.name)})"
    if input_file.fields:
        return f"not a known report format (JSON with {listed(sorted(input_file.fields), most=5)})"
    return "not a known report format"
