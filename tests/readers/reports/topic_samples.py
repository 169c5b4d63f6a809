"""A small report of each dependency, secret and configuration scanner, written for these tests.

Each has one finding, and the word hunter2 where its tool would quote code, a secret or its hash.
"""

import json

CVE, GHSA = "CVE-2099-1", "GHSA-2222-3333-4444"
_SNYK = {
    "id": "SNYK-JS-ZIP-1",
    "packageName": "zip",
    "version": "1.0.0",
    "packageManager": "npm",
    "identifiers": {"CVE": [CVE], "CWE": ["CWE-22"]},
}
_CHECKOV = {
    "check_id": "CKV_AWS_7",
    "file_path": "/main.tf",
    "file_line_range": [5, 9],
    "resource": "aws_kms_key.a",
    "code_block": [[5, "hunter2"]],
}


def trivy(**lists):
    result = {"Target": "main.tf", "Type": "npm", **lists}
    return {"SchemaVersion": 2, "ArtifactName": ".", "Results": [result]}


def checkov(framework="terraform", **check):
    results = {"failed_checks": [_CHECKOV | check], "passed_checks": [_CHECKOV]}
    return {"check_type": framework, "results": results, "summary": {"checkov_version": "3"}}


def kics(name, platform, search_key):
    place = {"file_name": "main.tf", "line": 7, "search_key": search_key, "actual_value": "hunter2"}
    query = {"query_id": "22fb", "query_name": name, "platform": platform, "files": [place]}
    return {"files_scanned": 1, "queries_total": 9, "queries": [query]}


def _as_text(samples):
    return {name: s if isinstance(s, str) else json.dumps(s) for name, s in samples.items()}


PACKAGES = _as_text(
    {
        "grype": {
            "matches": [
                {
                    "vulnerability": {"id": GHSA, "severity": "High"},
                    "relatedVulnerabilities": [{"id": CVE}],
                    "artifact": {"name": "zip", "version": "1.0.0", "type": "npm"},
                }
            ],
            "descriptor": {"name": "grype", "version": "0.90.0"},
        },
        "trivy": trivy(
            Vulnerabilities=[
                {"VulnerabilityID": CVE, "PkgName": "zip", "InstalledVersion": "1.0.0"}
            ]
        ),
        "osv-scanner": {
            "results": [
                {
                    "source": {"path": "package-lock.json"},
                    "packages": [
                        {
                            "package": {"name": "zip", "version": "1.0.0", "ecosystem": "npm"},
                            "vulnerabilities": [{"id": GHSA, "aliases": [CVE]}],
                            "groups": [{"ids": [GHSA], "max_severity": "7.0"}],
                        }
                    ],
                }
            ]
        },
        "pip-audit": {
            "dependencies": [
                {"name": "local", "skip_reason": "not on the index"},
                {"name": "zip", "version": "1.0", "vulns": [{"id": GHSA, "aliases": [CVE]}]},
            ],
            "fixes": [],
        },
        "pip-audit list": [{"name": "zip", "version": "1.0.0", "vulns": [{"id": CVE}]}],
        "npm-audit 6": {
            "actions": [],
            "advisories": {
                "1": {
                    "id": 1,
                    "module_name": "zip",
                    "cves": [CVE],
                    "findings": [{"version": "1.0.0"}],
                }
            },
            "metadata": {},
        },
        "npm-audit 7": {
            "auditReportVersion": 2,
            "vulnerabilities": {
                "app": {"via": ["zip"]},
                "zip": {
                    "via": [{"source": 1, "name": "zip", "url": f"a/{GHSA}", "range": "<1.2.0"}]
                },
            },
        },
        "snyk": {
            "vulnerabilities": [_SNYK, _SNYK | {"id": "snyk:lic:npm:zip:GPL", "type": "license"}],
            "ok": False,
        },
        "snyk list": [
            {"vulnerabilities": [], "ok": True, "applications": [{"vulnerabilities": [_SNYK]}]}
        ],
        "cyclonedx": {
            "bomFormat": "CycloneDX",
            "version": 1,
            "metadata": {"tools": {"components": [{"name": "scan", "version": "1"}]}},
            "components": [
                {"name": "app", "components": [{"bom-ref": "z", "purl": "pkg:npm/zip@1.0.0"}]}
            ],
            "vulnerabilities": [{"id": CVE, "affects": [{"ref": "z"}]}],
        },
        "dependency-check": {
            "reportSchema": "1.1",
            "scanInfo": {"engineVersion": "9"},
            "dependencies": [
                {
                    "fileName": "zip:1.0.0",
                    "packages": [{"id": "pkg:npm/zip@1.0.0"}],
                    "vulnerabilities": [{"name": CVE}],
                }
            ],
        },
        "dependency-check xml": f"""<analysis xmlns="urn:dependency-check.2.5.xsd">
            <scanInfo><engineVersion>9</engineVersion></scanInfo><dependencies><dependency>
            <fileName>zip</fileName>
            <identifiers><package><id>pkg:npm/zip@1.0.0</id></package></identifiers>
            <vulnerabilities><vulnerability><name>{CVE}</name></vulnerability></vulnerabilities>
            </dependency></dependencies></analysis>""",
        "checkov": checkov(
            "sca_package",
            vulnerability_details={"id": CVE, "package_name": "zip", "package_version": "1.0.0"},
        ),
        "findings-table": f"package,version,advisory\nzip,1.0.0,{CVE}\n",
    }
)
TRUFFLEHOG = {
    "SourceMetadata": {"Data": {"Git": {"file": "main.tf", "line": 7, "repository": "hunter2"}}},
    "DetectorName": "AWS",
    "Verified": False,
    "Raw": "hunter2",
}
_INCIDENT = {
    "type": "AWS",
    "ignore_sha": "hunter2",
    "occurrences": [{"match": "hunter2", "line_start": 7}],
}
SECRETS = _as_text(
    {
        "trufflehog": TRUFFLEHOG,
        "trufflehog list": [TRUFFLEHOG],
        "trufflehog with its log": '{"level":"info-0","logger":"trufflehog","msg":"running"}\n'
        + json.dumps(TRUFFLEHOG),
        "detect-secrets": {
            "plugins_used": [],
            "results": {"main.tf": [{"type": "AWS", "hashed_secret": "hunter2", "line_number": 7}]},
        },
        "ggshield": {
            "type": "commit-range",
            "scans": [
                {"entities_with_incidents": [{"filename": "main.tf", "incidents": [_INCIDENT]}]}
            ],
            "total_incidents": 1,
            "total_occurrences": 1,
        },
        "checkov": checkov(
            "secrets", check_id="CKV_SECRET_2", resource="hunter2", file_line_range=[7, 8]
        ),
        "kics": kics("Passwords And Secrets - AWS", "Common", "a[hunter2]"),
        "trivy": trivy(Secrets=[{"RuleID": "aws", "StartLine": 7, "Match": "hunter2"}]),
    }
)
_CAUSE = {"Resource": "aws_kms_key.a", "StartLine": 7, "EndLine": 7, "Code": "hunter2"}
CHECKS = _as_text(
    {
        "checkov": checkov(),
        "checkov list": [checkov()],
        "kics": kics("KMS Key Rotation", "Terraform", "aws_kms_key[a].policy=hunter2"),
        "tfsec": {
            "results": [
                {
                    "rule_id": "AVD-AWS-0065",
                    "rule_provider": "aws",
                    "status": 0,
                    "resource": "aws_kms_key.a",
                    "location": {"filename": "main.tf", "start_line": 7, "end_line": 7},
                }
            ]
        },
        "trivy": trivy(Misconfigurations=[{"ID": "AWS-0065", "CauseMetadata": _CAUSE}]),
    }
)
