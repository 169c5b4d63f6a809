"""Where a tool's own source or schema says what its report means."""

import pytest

from tests.scanning import counts, flagged, read, sarif, score

CASES = [
    ("juliet-stray-tag", "report.csv", "manifest.xml", (2, 0, 0)),
    ("sard-source-and-sink", "report.csv", "manifest.sarif", (1, 0, 0)),
    ("sonar-map", "report.json", "key.csv", (5, 0, 0)),
    ("pmd-map", "report.xml", "key.csv", (2, 0, 0)),
    ("clean-scans", "bearer.json", "key.csv", (0, 1, 0)),
    ("clean-scans", "bearer.sarif", "key.csv", (0, 1, 0)),
    ("clean-scans", "gitleaks.json", "key.csv", (0, 1, 0)),
]


@pytest.fixture
def cases(shared):
    return shared / "cases/formats"


@pytest.mark.parametrize(("folder", "report", "key", "expected"), CASES)
def test_caught_missed_and_false_alarms(cases, folder, report, key, expected):
    scored = score(cases / folder / report, cases / folder / key)
    assert tuple(map(counts(scored).get, ("tp", "fn", "fp"))) == expected
    assert not any(problem.incomplete for problem in scored.scans[0].problems)


@pytest.mark.parametrize("folder", ["bearer-order", "wapiti-old-levels"])
def test_the_first_floor_drops_the_least_severe_finding(cases, folder):
    scored = score(cases / folder / "report.json", cases / folder / "key.csv")
    assert flagged(scored, setting=1) == [case.id for case in scored.cases if case.vulnerable]


@pytest.mark.parametrize(
    ("version", "first"), [("2.3.0", "high"), ("3.0.3", "high"), ("3.0.4", "low"), ("3.10", "low")]
)
def test_wapitis_levels_turned_round_in_3_0_4(cases, write, version, first):
    text = (cases / "wapiti-old-levels/report.json").read_text().replace("3.0.3", version)
    assert read(write("r", text)).findings[0].severity == first


def test_zaps_alerts_inside_a_gitlab_report_are_not_counted_again(cases):
    run = read(cases / "gitlab-dast/report.json")
    assert (run.tool, [each.url for each in run.findings]) == (
        "GitLab DAST",
        ["http://shop.test/item"],
    )


_SPOTBUGS = """<BugCollection><Errors><Error/><MissingClass>a.B</MissingClass></Errors>
<FindBugsSummary total_classes="9"/></BugCollection>"""


def test_errors_make_a_clean_scan_partial_if_it_looked_at_something(cases, write):
    folder = cases / "clean-scans"
    for report in (folder / "brakeman.json", write("r", _SPOTBUGS)):
        scored = score(report, folder / "key.csv")
        assert counts(scored) == {"tp": 0, "fp": 0, "fn": 1, "tn": 1}
        assert [(each.code, each.incomplete) for each in scored.scans[0].problems] == [
            ("scanner-errors", True)
        ]


@pytest.mark.parametrize("results", [(), (("a.java", 1, 89),)])
def test_spotbugs_missing_classes_are_no_failure(write, results):
    missing = {"descriptor": {"id": "spotbugs-missing-classes"}, "level": "error"}
    invocation = {"executionSuccessful": False, "toolConfigurationNotifications": [missing]}
    run = read(write("r", sarif(*results, tool="SpotBugs", invocations=[invocation])))
    assert (run.failed, run.errors) == (False, [])
    assert read(write("r", sarif(*results, tool="Other", invocations=[invocation]))).failed
