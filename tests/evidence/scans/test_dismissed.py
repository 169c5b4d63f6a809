import json

import pytest

import detectrank
from tests.scanning import KEY_HEADER, counts, fates, flagged, result, sarif, score

KEY = KEY_HEADER + "a,a.py,1,89,true\nb,a.py,2,89,false\nc,a.py,3,89,false\nd,a.py,4,89,false\n"
REPORT = sarif(
    ("a.py", 1, 89),
    result("a.py", 2, 89, suppressions=[{"kind": "external"}]),
    result("a.py", 3, 89, suppressions=[{"kind": "external"}], baselineState="absent"),
    result("a.py", 4, 89, kind="pass"),
)


@pytest.fixture
def given(write):
    return write("r.sarif", REPORT), "--truth", write("key.csv", KEY)


def test_a_dismissed_finding_was_raised_and_a_passed_or_absent_one_was_not(given):
    assert fates(score(given[0], given[2])) == ["caught", "false-alarm", "absent", "passed"]
    without = score(given[0], given[2], without_dismissed=True)
    assert fates(without) == ["caught", "suppressed", "absent", "passed"]


@pytest.mark.parametrize(("options", "alarms"), [((), 1), (("--without-dismissed",), 0)])
def test_every_command_can_leave_them_out(cli, given, options, alarms):
    compared = cli("compare", *given, *options, "--json").json
    assert compared["tools"][0]["counts"]["fp"] == alarms
    assert compared["key"]["counts_dismissed"] is (not options)
    assert cli("gate", *given, *options, "--ceiling", "fpr=0").status == alarms
    assert len(cli("explain", *given, *options, "--json").json["tools"][0]["cases"]) == alarms
    assert cli("key", "draft", given[0], *options).out.count("finding-") == 1 + alarms
    costs = "--miss-cost", 9, "--false-alarm-cost", 1, "--base-rate", 0.5
    tuned = cli("tune", *given, *options, *costs, "--json").json
    assert tuned["key"]["counts_dismissed"] is (not options)


def test_a_tool_gains_nothing_from_having_been_triaged(shared):
    folder = shared / "cases/verdicts/dismissed"
    scored = score([folder / "sonar.json", folder / "rival.csv"], folder / "key.csv")
    assert counts(scored, 0) == counts(scored, 1) == {"tp": 1, "fp": 3, "fn": 0, "tn": 0}


def test_no_floor_drops_a_finding_for_having_been_dismissed(write):
    issues = "".join(
        f"<issue><type>1</type><host>http://a.test</host><path>/{page}</path><severity>{severity}"
        "</severity><vulnerabilityClassifications>CWE-89</vulnerabilityClassifications></issue>"
        for page, severity in (("a", "High"), ("b", "False positive"), ("c", "Low"))
    )
    key = write("key.csv", "id,url,cwe,vulnerable\na,/a,89,true\nb,/b,89,false\nc,/c,89,false\n")
    scored = score(write("r.xml", f'<issues burpVersion="2">{issues}</issues>'), key)
    settings = range(len(scored.scans[0].settings))
    assert [flagged(scored, 0, at) for at in settings] == [["a", "b", "c"], ["a", "b"]]


def test_a_suppression_that_names_no_rule_is_not_a_finding(write, given):
    report = write("r.xml", '<pmd><suppressedviolation filename="a.py"/></pmd>')
    assert fates(score(report, given[2])) == ["suppressed"]


def test_the_gate_leaves_them_out_where_its_baseline_did(cli, write, given):
    saved = cli("compare", *given, "--without-dismissed", "--json").json
    del saved["key"]["counts_dismissed"]
    baseline = write("saved.json", json.dumps(saved | {"format": 1}))
    run = cli("gate", *given, "--baseline", baseline, "--strict")
    assert run.status == 0
    assert "Dismissed findings are left out" in run.out


def test_the_gate_will_not_leave_out_what_its_baseline_counted(given):
    baseline = detectrank.compare(given[0], truth=given[2])
    with pytest.raises(detectrank.InputError, match="counts dismissed findings"):
        detectrank.gate(given[0], truth=given[2], baseline=baseline, without_dismissed=True)
