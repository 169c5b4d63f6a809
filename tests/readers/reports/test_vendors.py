"""Fortify, Veracode, Coverity and Checkmarx One."""

import json
import random

import pytest

from detectrank import InputError, limits
from detectrank.model.scan import Package
from tests.readers.reports.damage import mutated, outcome
from tests.readers.reports.samples import KEY
from tests.readers.reports.vendor_samples import (
    CHECKMARX_ONE,
    COVERITY,
    FORTIFY,
    FVDL,
    VENDOR_SAMPLES,
    VERACODE,
    checkmarx_one,
    fpr,
)
from tests.scanning import counts, flagged, problems, read, score


@pytest.mark.parametrize("name", VENDOR_SAMPLES)
def test_each_format_is_recognised_read_and_matched(write, name):
    report = write("report", VENDOR_SAMPLES[name])
    run, scored = read(report), score(report, write("key.csv", KEY))
    assert (run.format, flagged(scored), problems(scored.scans[0])) == (name, ["code"], [])
    assert "hunter2" not in repr(run) + repr(scored)


@pytest.mark.parametrize("name", VENDOR_SAMPLES)
def test_a_mutated_report_is_read_or_refused(write, name):
    pick, key = random.Random(name), write("key.csv", KEY)
    for _ in range(25):
        said = outcome(write("report", mutated(VENDOR_SAMPLES[name], pick)), key)
        assert "\n" not in said.strip()
        assert "hunter2" not in said


@pytest.mark.parametrize("name", VENDOR_SAMPLES)
def test_a_truncated_report_is_named(write, name):
    with pytest.raises(InputError, match=f"(?i)truncated.*seems to be a {name.split('-')[0]}"):
        read(write("report", VENDOR_SAMPLES[name][:-30]))


@pytest.mark.parametrize(
    "name", ["fortify.xml", "veracode.xml", "coverity.json", "checkmarx-one.json"]
)
def test_published_samples_give_the_rows_that_were_counted_apart(shared, name):
    folder = shared / "reference/scanners/more-formats"
    expected = json.loads((folder / "expected.json").read_text())[name]
    findings = read(folder / name).findings
    in_code = [each for each in findings if not each.package]
    rows = [[*(f.sink or (f.file, f.line)), f.rule, next(iter(f.cwes), None)] for f in in_code]
    assert rows == expected["rows"]
    assert [[f.file, f.line] for f in in_code if f.sink] == expected.get("sources", [])
    assert len(findings) - len(in_code) == expected.get("dependency_findings", 0)


def _veracode(remediation, mitigation, *actions):
    steps = "".join(f'<mitigation action="{a}" date="{n}"/>' for n, a in enumerate(actions))
    text = VERACODE.replace('"Open"', f'"{remediation}"').replace('"none"', f'"{mitigation}"')
    return text.replace("</flaw>", f"<mitigations>{steps}</mitigations></flaw>")


def _coverity(classification, action="Undecided"):
    state = json.dumps({"triage": {"classification": classification, "action": action}})
    return COVERITY.replace('"stateOnServer": null', f'"stateOnServer": {state}')


def _audited(attributes, value=""):
    tag = f'<Tag id="87f2364f-dcd4-49e6-861d-f8d3f351686b"><Value>{value}</Value></Tag>'
    issue = f'<Issue instanceId="A1" {attributes}>{tag}</Issue>'
    return fpr(audit=f'<Audit xmlns="xmlns://www.fortify.com/schema/audit">{issue}</Audit>')


_WRONG = "suppressed", "false positive"
_TAG = "<Tag><Name>Analysis</Name><Value>Not an Issue</Value></Tag><Primary>"


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (FORTIFY.replace("<Primary>", _TAG), _WRONG),
        (_audited('suppressed="true"'), ("suppressed", "dismissed")),
        (_audited('suppressed="true"', "Not an Issue"), _WRONG),
        (_audited("", "Exploitable"), (None, "confirmed")),
        (_audited("", "Suspicious"), (None, None)),
        (_veracode("Fixed", "none"), ("absent", "fixed")),
        (_veracode("Open", "proposed", "Potential False Positive"), (None, None)),
        (_veracode("Open", "accepted", "Potential False Positive", "Approve Mitigation"), _WRONG),
        (
            _veracode("Mitigated", "accepted", "Potential False Positive", "Mitigate by Design"),
            ("suppressed", "dismissed"),
        ),
        (_coverity("False Positive"), _WRONG),
        (_coverity("Bug"), (None, "confirmed")),
        (_coverity("Intentional"), ("suppressed", "won't fix")),
        (_coverity("Pending", "Ignore"), ("suppressed", "dismissed")),
        (CHECKMARX_ONE.replace("TO_VERIFY", "NOT_EXPLOITABLE"), _WRONG),
        (CHECKMARX_ONE.replace("TO_VERIFY", "PROPOSED_NOT_EXPLOITABLE"), (None, None)),
        (CHECKMARX_ONE.replace("TO_VERIFY", "URGENT"), (None, "confirmed")),
    ],
    ids=range(16),
)
def test_what_people_decided_is_kept(write, report, expected):
    (finding,) = read(write("report", report)).findings
    assert (finding.status, finding.triage) == expected


def test_an_fpr_is_compared_like_any_report(cli, write):
    run = cli("compare", write("scan.fpr", fpr()), "--truth", write("key.csv", KEY), "--json")
    (tool,) = run.json["tools"]
    assert (tool["name"], tool["counts"]["tp"]) == ("Fortify", 1)


@pytest.mark.parametrize(
    ("impact", "probability", "priority"),
    [(2.5, 2.5, "critical"), (4, 2, "high"), (2, 3, "medium"), (2, 2, "low")],
)
def test_fortifys_priority_comes_from_impact_and_likelihood(write, impact, probability, priority):
    text = FVDL.replace('"Impact">4.0', f'"Impact">{impact}').replace(">3.0<", f">{probability}<")
    (finding,) = read(write("scan.fpr", fpr(text))).findings
    assert (finding.severity, finding.cwes, finding.line) == (priority, (89, 564), 7)


def test_a_fortify_flow_into_another_file_keeps_both_ends(write):
    (finding,) = read(write("r", FVDL.replace('"a.py" line="7"', '"db.py" line="7"'))).findings
    assert (finding.file, finding.line, finding.sink) == ("a.py", 2, ("db.py", 7))


def test_a_damaged_fpr_is_refused(write):
    pick, whole = random.Random(0), fpr()
    with pytest.raises(InputError, match="FPR is truncated"):
        read(write("scan.fpr", whole[:-40]))
    for at in pick.sample(range(50, len(whole) - 100), 20):
        with pytest.raises(InputError, match="damaged"):
            read(write("scan.fpr", whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]))


def test_an_fpr_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    with pytest.raises(InputError, match="compression"):
        read(write("scan.fpr", fpr(FVDL + " " * 10**6)))


def test_a_fortify_report_that_lists_only_some_issues_is_incomplete(write):
    report = write("r", FORTIFY.replace('count="1"', 'count="40"'))
    (said,) = problems(score(report, write("key.csv", KEY)).scans[0])
    assert "1 of 40 findings" in said


def test_a_fortify_summary_is_no_clean_scan(write):
    summary = FORTIFY[: FORTIFY.index("<Issue ")] + FORTIFY[FORTIFY.index("</Grouping") :]
    with pytest.raises(InputError, match="lists no issues"):
        read(write("r", summary))
    assert read(write("r", summary.replace('count="1"', 'count="0"'))).findings == []


def test_an_issue_in_two_sections_of_a_fortify_report_is_one_finding(write):
    listing = FORTIFY[FORTIFY.index("<IssueListing") : FORTIFY.index("</ReportDefinition")]
    run = read(write("r", FORTIFY.replace(listing, listing * 2)))
    assert (len(run.findings), run.total, run.version) == (1, 1, "23.1.0")


@pytest.mark.parametrize(
    ("identifier", "package"),
    [
        ("Maven-org.log4j:log4j-api-2.1-rc-1", Package("org.log4j:log4j-api", "2.1-rc-1", "maven")),
        ("Npm-utf-8-validate-5.0.2", Package("utf-8-validate", "5.0.2", "npm")),
        ("Go-golang.org/x/net-v0.1.0", Package("golang.org/x/net", "v0.1.0", "golang")),
    ],
)
def test_checkmarx_one_names_packages(write, identifier, package):
    result = {"type": "sca", "id": "CVE-2099-1", "data": {"packageIdentifier": identifier}}
    (finding,) = read(write("r", checkmarx_one(result))).findings
    assert (finding.rule, finding.package) == ("CVE-2099-1", package)


@pytest.mark.parametrize("spelling", ["filename", "fileName"])
def test_checkmarx_one_places_configuration_checks(write, spelling):
    result = {"type": "kics", "data": {"queryName": "Root", spelling: "/Dockerfile", "line": 3}}
    (finding,) = read(write("r", checkmarx_one(result))).findings
    assert (finding.file, finding.line, finding.is_check) == ("/Dockerfile", 3, True)


def test_veracode_names_a_maven_package_by_its_group(write):
    component = """<component library="H2 Engine" version="2.1" library_id="maven:com.h2:h2:2.1:">
    <vulnerabilities><vulnerability cve_id="CVE-2099-1"/></vulnerabilities></component>"""
    findings = read(write("r", VERACODE.replace("</severity>", "</severity>" + component))).findings
    assert findings[1].package == Package("com.h2:h2", "2.1", "maven")


def test_packages_beside_code_are_judged_only_by_a_key_of_packages(shared, write):
    report = shared / "reference/scanners/more-formats/veracode.xml"
    of_code = "file,line,cwe,vulnerable\ndevTools/utility.jsp,279,201,true\n"
    found = counts(score(report, write("code.csv", of_code), complete_key=True))
    assert (found["tp"], found["fp"]) == (1, 1)  # the false alarm is the flaw on line 187
    of_packages = "package,version,advisory,vulnerable\ncommons-httpclient,3.1,CVE-2014-3577,true\n"
    assert counts(score(report, write("packages.csv", of_packages)))["tp"] == 1


def test_fortifys_text_may_have_no_break_spaces(write):
    (finding,) = read(write("r", FVDL.replace("CWE ID ", "CWE\xa0ID\xa0"))).findings
    assert finding.cwes == (89, 564)
    report = FORTIFY.replace("Engine version: ", "Engine\xa0version:\xa0")
    assert read(write("r", report)).version == "23.1.0"
