"""What a file that cannot be read seems to be, going by the words at its start."""

_START = 16384  # characters

# Each name, with the texts that such a file has near its start. The first that fits is taken.
_SIGNS = {
    "a SARIF log": ('"runs"', "sarif"),
    "a CycloneDX document": ('"bomFormat"',),
    "CycloneDX in XML, of which only the JSON is read": ("cyclonedx.org/schema/bom", "<bom"),
    "an OpenVEX document, which is a key for --truth": ("openvex.dev/ns",),
    "a CSAF document": ('"csaf_version"',),
    "an SPDX bill of materials, which has no findings": ('"spdxVersion"',),
    "a Grype report": ('"matches"', '"vulnerability"'),
    "a Syft bill of materials, which has no findings": ('"artifacts"', '"foundBy"'),
    "a Trivy report": ('"SchemaVersion"', '"ArtifactName"'),
    "a Trivy report on a cluster": ('"ClusterName"',),
    "a report of Trivy before version 0.20": ('"Target"', '"VulnerabilityID"'),
    "an OSV-Scanner report": ('"results"', '"packages"', '"ecosystem"'),
    "a pip-audit report": ('"vulns"', '"version"'),
    "an npm audit report": ('"auditReportVersion"',),
    "a report of Yarn's audit": ('"auditAdvisory"',),
    "a report of npm audit 6": ('"actions"', '"module"'),
    "a Dependency-Check report": ("scanInfo", "engineVersion"),
    "a Snyk IaC report": ('"infrastructureAsCodeIssues"',),
    "a Snyk report": ('"vulnerabilities"', "SNYK-"),
    "a Safety report": ('"safety_version"',),
    "a TruffleHog report": ('"SourceMetadata"',),
    "a report of TruffleHog 2": ('"stringsFound"',),
    "a detect-secrets baseline": ('"plugins_used"',),
    "a ggshield report": ('"entities_with_incidents"',),
    "a Gitleaks report": ('"RuleID"', '"Match"'),
    "a Checkov report": ('"check_type"',),
    "a KICS report": ('"files_scanned"', '"queries_total"'),
    "a tfsec report": ('"rule_id"', '"rule_provider"'),
    "a Terrascan report": ('"violations"', '"rule_name"'),
    "a Fortify report": ("<ReportDefinition",),
    "a Fortify FVDL file": ("<FVDL",),
    "a Veracode report": ("<detailedreport",),
    "a Veracode summary, of which only the detailed report is read": ("<summaryreport",),
    "Veracode's JSON, of which only the detailed XML report is read": ('"issue_id"', '"cwe'),
    "a Coverity report of version 1, of which only later ones are read": ('"mergedIssues"',),
    "a Coverity report": ('"formatVersion"', '"checkerName"'),
    "a Checkmarx One scan report, of which only the results JSON is read": ('"reportHeader"',),
    "a Checkmarx One report": ('"results"', '"queryName"'),
    "a Bandit report": ('"generated_at"', '"metrics"'),
    "a Semgrep report": ('"check_id"', '"extra"'),
    "a ZAP report": ("ZAP", "site"),
}


def seems_to_be(head: str) -> str:
    """Return a clause, to follow the cause of a refusal, or nothing if the file is like none."""
    start = head[:_START]
    fitting = (name for name, signs in _SIGNS.items() if all(sign in start for sign in signs))
    return next((f"; it seems to be {name}" for name in fitting), "")
