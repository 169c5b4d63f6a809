"""The official scorers' figures, and the small reports with known answers."""

import json
from collections import defaultdict
from statistics import mean

import pytest

from detectrank import InputError
from tests.scanning import counts, flagged, problems, score

JAVA = "owasp-java/expectedresults-1.2.csv"
OLD_JAVA = "owasp-java/expectedresults-1.1.csv"
PYTHON = "owasp-python/expectedresults-0.1.csv"
CELLS = ("tp", "fp", "fn", "tn")


@pytest.fixture
def real(shared):
    return shared / "reference/scanners"


def macro_score(scored):
    rates = defaultdict(lambda: {True: [], False: []})
    for case, flag in zip(scored.cases, scored.scans[0].settings[0].flagged, strict=True):
        rates[case.category][case.vulnerable].append(int(flag))
    return mean(mean(each[True] or [0]) - mean(each[False] or [0]) for each in rates.values())


def test_every_official_figure_is_reproduced(real):
    rows = json.loads((real / "expected.json").read_text())
    assert rows
    for row in rows:
        scored = score(real / row["report"], real / row["key"])
        assert counts(scored) == {cell: row[cell] for cell in CELLS}, row["report"]
        assert scored.scans[0].findings["total"] == len(scored.scans[0].ledger)
        if row["macro_score"] is not None:
            assert macro_score(scored) == pytest.approx(row["macro_score"], abs=5e-5)


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("semgrep-pr116.json", (151, 64, 1264, 1261)),
        ("siteshadow-2354.sarif", (1415, 0, 0, 1325)),
        ("fluid-attacks.csv", (1415, 0, 0, 1325)),
    ],
)
def test_reports_without_an_official_figure_follow_the_same_rules(real, report, expected):
    scored = score(real / "owasp-java" / report, real / JAVA)
    assert tuple(counts(scored).values()) == expected
    assert not scored.scans[0].incomplete


def test_each_small_report_gives_its_expected_result(shared):
    folder = shared / "cases/scanners"
    cases = json.loads((folder / "expected.json").read_text())
    assert cases
    for case in cases:
        given = folder / case["report"], folder / "key.csv"
        if "error" in case:
            with pytest.raises(InputError) as refusal:
                score(*given, match="exact")
            assert case["error"] in refusal.value.cause
        else:
            scored = score(*given, match="exact", without_dismissed=True)
            assert flagged(scored) == case["flagged"], case["why"]
            assert counts(scored) == {cell: case[cell] for cell in CELLS}


@pytest.mark.parametrize("report", ["pmd.xml", "semgrep-0.17.sarif"])
def test_a_report_without_cwes_is_refused_unless_accepted(real, report):
    given = real / "owasp-java" / report, real / JAVA
    with pytest.raises(InputError, match=r"has a CWE.*--rule-map"):
        score(*given)
    accepted = score(*given, accept_unmatched=True)
    assert not flagged(accepted)
    assert "has a CWE" in problems(accepted.scans[0])[0]


def test_a_rule_map_makes_such_a_report_count(real):
    rules = {"*cbc-padding-oracle": 327}
    scored = score(real / "owasp-java/semgrep-0.17.sarif", real / JAVA, rule_map=rules)
    log = json.loads((real / "owasp-java/semgrep-0.17.sarif").read_text())
    named = {
        each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"][-23:-5]
        for each in log["runs"][0]["results"]
        if each["ruleId"].endswith("cbc-padding-oracle")
    }
    assert flagged(scored) == [c.id for c in scored.cases if c.id in named and c.cwes == (327,)]
    assert flagged(scored)


@pytest.mark.parametrize("report", ["bandit-partial.json", "bandit-partial.sarif"])
def test_a_partial_scan_is_marked(real, report):
    (scan,) = score(real / "owasp-python" / report, real / PYTHON).scans
    assert scan.incomplete
    assert len(scan.unread) == 461
    assert "461 files" in problems(scan)[0]


@pytest.mark.parametrize(
    ("report", "key"),
    [
        ("owasp-python/bandit.sarif", JAVA),
        ("owasp-java/semgrep-0.52.json", PYTHON),
        ("owasp-java/semgrep-0.52.json", OLD_JAVA),
        ("owasp-java/zap-2016.xml", PYTHON),
        ("owasp-java/scorecard-sast-01.csv", JAVA),
        ("owasp-java/scorecard-sonar.csv", PYTHON),
    ],
)
def test_a_report_of_another_benchmark_is_refused(real, report, key):
    with pytest.raises(InputError, match="another benchmark"):
        score(real / report, real / key)


def test_a_scorecard_that_was_cut_short_is_refused(real, write):
    lines = (real / "owasp-java/scorecard-sonar.csv").read_text().splitlines(keepends=True)
    with pytest.raises(InputError, match="no row for 'BenchmarkTest02000'"):
        score(write("cut.csv", "".join(lines[:2000])), real / JAVA)


def test_the_scanning_machine_leaves_no_trace_in_the_ledger(real):
    for report, trace in (("semgrep-0.52.json", "/home/"), ("zap-2016.xml", "=")):
        assert trace in (real / "owasp-java" / report).read_text()
        ledger = score(real / "owasp-java" / report, real / JAVA).scans[0].ledger
        assert not any(trace in entry.location for entry in ledger)
