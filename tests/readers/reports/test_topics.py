"""The readers of dependency, secret and configuration scanners."""

import csv
import json

import pytest

from detectrank import InputError
from tests.readers.reports.topic_samples import CHECKS, CVE, GHSA, PACKAGES, SECRETS, trivy
from tests.scanning import read

ALL = {
    f"{name} ({kind})": text
    for kind, samples in (("packages", PACKAGES), ("secrets", SECRETS), ("checks", CHECKS))
    for name, text in samples.items()
}


@pytest.mark.parametrize("name", ALL)
def test_each_format_is_recognised_and_keeps_no_secret(write, name):
    run = read(write("report", ALL[name]))
    assert (run.format, len(run.findings)) == (name.split()[0], 1)
    assert "hunter2" not in repr(run)


@pytest.mark.parametrize("name", PACKAGES)
def test_a_dependency_scanner_gives_package_and_advisory(write, name):
    (finding,) = read(write("report", PACKAGES[name])).findings
    assert finding.package.name == "zip"
    assert {finding.rule, *finding.aliases} & {CVE, GHSA}


@pytest.mark.parametrize("name", CHECKS)
def test_a_configuration_scanner_gives_file_and_resource(write, name):
    (finding,) = read(write("report", CHECKS[name])).findings
    assert (finding.file, finding.resource, finding.is_check) == ("main.tf", "aws_kms_key.a", True)


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("grype (packages)", '"matches"', '"matches": [], "ignoredMatches"', "suppressed"),
        (
            "cyclonedx (packages)",
            '"affects"',
            '"analysis": {"state": "resolved"}, "affects"',
            "absent",
        ),
        (
            "dependency-check (packages)",
            '"vulnerabilities',
            '"suppressedVulnerabilities',
            "suppressed",
        ),
        (
            "dependency-check xml (packages)",
            "vulnerability>",
            "suppressedVulnerability>",
            "suppressed",
        ),
        ("detect-secrets (secrets)", '"type"', '"is_secret": false, "type"', "suppressed"),
        ("ggshield (secrets)", '"ignore_sha"', '"ignore_reason": {}, "ignore_sha"', "suppressed"),
        ("checkov (checks)", "failed_checks", "skipped_checks", "suppressed"),
        ("tfsec (checks)", '"status": 0', '"status": 1', "passed"),
        ("tfsec (checks)", '"status": 0', '"status": "ignored"', "suppressed"),
    ],
)
def test_what_was_dismissed_is_marked(write, name, old, new, status):
    assert read(write("report", ALL[name].replace(old, new))).findings[0].status == status


def test_trivy_lists_what_it_suppressed_apart(write):
    hidden = [
        {"Type": "misconfiguration", "Finding": {"ID": "A"}},
        {"Type": "license", "Finding": {}},
    ]
    run = read(write("report", json.dumps(trivy(ExperimentalModifiedFindings=hidden))))
    assert [(each.rule, each.status) for each in run.findings] == [("A", "suppressed")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("grype", '{"matches": [], "source": {}, "descriptor": {}}'),
        ("osv-scanner", '{"results": [], "experimental_config": {}}'),
        ("tfsec", '{"results": null}'),
        ("pip-audit", '{"dependencies": [], "fixes": []}'),
        ("npm-audit", '{"auditReportVersion": 2, "vulnerabilities": {}}'),
        ("snyk", '{"vulnerabilities": [], "ok": true}'),
        (
            "ggshield",
            '{"id": "a", "type": "path_scan", "total_incidents": 0, "total_occurrences": 0}',
        ),
        ("trufflehog", '{"level":"info-0","logger":"trufflehog","msg":"finished scanning"}\n'),
        ("detect-secrets", '{"version": "1.5.0", "plugins_used": [], "results": {}}'),
        ("kics", '{"files_scanned": 2, "queries_total": 9, "queries": []}'),
    ],
)
def test_a_clean_scan_is_read(write, name, text):
    run = read(write("report", text))
    assert (run.findings, run.failed, run.errors) == ([], False, [])
    assert run.format == name or run.tool is None  # an empty list of results could be any tool's


@pytest.mark.parametrize(
    "text",
    [
        '{"ok": false, "error": "no manifest", "path": "."}',
        '{"passed": 0, "failed": 0, "resource_count": 0, "checkov_version": "3"}',
        '{"files_scanned": 0, "queries_total": 0, "queries": []}',
        '{"dependencies": [{"name": "a", "skip_reason": "unknown"}], "fixes": []}',
    ],
)
def test_a_scan_of_nothing_is_refused(cli, write, text):
    assert "the scan did not run" in cli("key", "draft", write("report", text)).refusal


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PACKAGES["grype"][:-40], "a Grype report"),
        (PACKAGES["snyk"][:-40], "a Snyk report"),
        (SECRETS["trufflehog"] + "\n" + SECRETS["trufflehog"][:-3], "a TruffleHog report"),
        (CHECKS["checkov"].replace('"/main.tf"', "7"), "a Checkov report"),
        ('{"spdxVersion": "SPDX-2.3", "packages": []}', "an SPDX bill of materials"),
        ('<bom xmlns="http://cyclonedx.org/schema/bom/1.5"/>', "CycloneDX in XML"),
        ('{"bomFormat": "CycloneDX", "components": []}', "a bill of materials"),
        ('{"@context": "https://openvex.dev/ns/v0.2.0", "statements": []}', "a key for --truth"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_for_what_it_seems(write, text, words):
    with pytest.raises(InputError, match=words) as refusal:
        read(write("report", text))
    assert "hunter2" not in str(refusal.value)


def _expected(shared, kind):
    folder = shared / "reference" / kind
    return folder, json.loads((folder / "expected.json").read_text())


def _listed(folder):
    text = (folder / "findings.csv").read_text().replace("\0", "<nul>")
    return list(csv.DictReader(text.splitlines()))


def test_real_reports_on_packages_hold_the_listed_findings(shared):
    folder, expected = _expected(shared, "packages")
    listed = _listed(folder)
    for name, counts in expected["reports"].items():
        found = read(folder / name).findings
        assert len(found) == counts["rows"], name
        # The list has a Maven group only where the report's own name does, and no commit.
        theirs = {
            (
                r["package"].rpartition(":")[2],
                r["version"],
                r["advisory"],
                *sorted(r["aliases"].split()),
            )
            for r in listed
            if r["report"] == name and r["package"]
        }
        ours = {
            (
                each.package.name.rpartition(":")[2],
                (each.package.version or "").replace("\0", "<nul>"),
                each.rule,
                *sorted(each.aliases),
            )
            for each in found
            if len(each.package.name) != 40 or each.package.version
        }
        assert ours == theirs, name


def test_real_reports_on_secrets_hold_the_listed_findings(shared):
    folder, expected = _expected(shared, "secrets")
    for name, counts in expected["formats"].items():
        run = read(folder / name)
        assert [[each.file, each.line, each.rule] for each in run.findings] == counts["rows"]
        assert sum(f.confidence == "verified" for f in run.findings) == counts.get("verified", 0)
        assert sum(bool(f.status) for f in run.findings) == counts.get("audited_not_secret", 0)
        assert "FAKE" not in repr(run)


def test_real_reports_on_configuration_hold_the_listed_findings(shared):
    folder, expected = _expected(shared, "infrastructure")
    listed = _listed(folder)
    for name, counts in (expected["formats"] | expected["tool_compare"]["reports"]).items():
        found = read(folder / name).findings
        assert len(found) == counts["findings"], name
        assert {(each.file.lstrip("/"), each.line or 0, each.rule) for each in found} == {
            (r["file"].lstrip("/"), int(r["line"] or 0), r["rule"])
            for r in listed
            if r["report"] == name
        }
