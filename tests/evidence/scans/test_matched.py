import codecs
import gzip
import io
import json
import sys

import msgspec
import polars as pl
import pytest

from detectrank import InputError
from detectrank.readers.reports.formats import is_report
from detectrank.readers.source import open_source
from detectrank.render.fates import FATES
from detectrank.render.notes import worded
from tests.scanning import (
    EXAMPLE,
    KEY_HEADER,
    counts,
    fates,
    flagged,
    problems,
    result,
    sarif,
    score,
)

KEY = KEY_HEADER + "a,src/a.py,10,89,true\nb,src/a.py,20,89,false\nc,src/b.py,,79,true\n"
HIT = ("src/a.py", 10, 89)


@pytest.fixture
def key(write):
    return write("key.csv", KEY)


def test_every_finding_has_a_fate(write, key):
    report = sarif(
        HIT,
        ("src/a.py", 20, 89),
        ("src/a.py", 10, 22),
        ("src/a.py", 11, 89),
        ("src/z.py", 10, 89),
        ("src/a.py", 10, None),
        {"ruleId": "R", "properties": {"cwe": 89}},
        result("src/b.py", 3, 79, suppressions=[{"kind": "inSource"}]),
    )
    scored = score(write("r.sarif", report), key, without_dismissed=True)
    assert fates(scored) == [
        *("caught", "false-alarm", "other-cwe", "other-line"),
        *("outside-key", "no-cwe", "no-location", "suppressed"),
    ]
    assert set(fates(scored)) <= set(FATES)
    assert scored.scans[0].findings == {"total": 8, **dict.fromkeys(fates(scored), 1)}
    assert counts(scored) == {"tp": 1, "fp": 1, "fn": 1, "tn": 0}


def test_a_complete_key_makes_each_distinct_stray_a_false_alarm(write, key):
    strays = [("src/z.py", 1, 89)] * 3 + [("src/a.py", 11, 89), ("src/z.py", 2, None)]
    undecidable, quiet = ("src/a.py", 10, None), result("src/z.py", 9, 89, kind="pass")
    report = write("r.sarif", sarif(HIT, HIT, *strays, undecidable, quiet))
    assert counts(score(report, key))["fp"] == 0
    assert counts(score(report, key, complete_key=True)) == {"tp": 1, "fp": 3, "fn": 1, "tn": 1}


def test_settings_are_the_floors_that_change_what_is_flagged(write, key):
    def graded(file, line, cwe, severity, confidence):
        grade = {"cwe": cwe, "issue_severity": severity, "issue_confidence": confidence}
        return result(file, line, cwe, properties=grade)

    report = sarif(
        graded(*HIT, "HIGH", "LOW"),
        graded("src/a.py", 20, 89, "LOW", "LOW"),
        graded("src/b.py", 1, 79, "MEDIUM", "HIGH"),
    )
    scored = score(write("r.sarif", report), key)
    settings = scored.scans[0].settings
    assert {each.name: flagged(scored, 0, i) for i, each in enumerate(settings)} == {
        "all findings": ["a", "b", "c"],
        "severity medium or above": ["a", "c"],
        "severity high or above": ["a"],
        "confidence high": ["c"],
    }


def test_two_runs_of_one_tool_stay_apart(write, key):
    def names(*reports):
        return [scan.name for scan in score(reports, key).scans]

    old, new = (write(f"{v}.sarif", sarif(HIT, version=v)) for v in ("1.0", "2.0"))
    plain, again, far = (write(name, sarif(HIT)) for name in ("x.sarif", "y.sarif", "d/x.sarif"))
    assert names(old, new) == ["Scan 1.0", "Scan 2.0"]
    assert names(plain, again) == ["Scan (x)", "Scan (y)"]
    assert names(plain, far)[1] == "Scan (d)"
    assert names(plain, plain) == ["Scan", "Scan (2)"]
    assert names(plain, f"Scan={again}") == ["Scan (2)", "Scan"]
    assert names(str(old.parent / "?.0.sarif")) == ["Scan 1.0", "Scan 2.0"]


def test_reports_that_share_a_given_name_are_one_tool(write, key):
    one, two = write("1.sarif", sarif(HIT)), write("2.sarif", sarif(("src/b.py", 1, 79)))
    scored = score([f"mine={one}", f"mine={two}"], key)
    assert (len(scored.scans), flagged(scored)) == (1, ["a", "c"])
    assert "2 reports" in worded(scored.notes[0])


def test_a_findings_table_may_hold_several_tools(key):
    rows = {"tool": ["x", "y"], "file": ["src/a.py"] * 2, "line": [10, 20], "cwe": [89, 89]}
    scored = score([pl.DataFrame(rows)], key)
    assert [(scan.name, flagged(scored, i)) for i, scan in enumerate(scored.scans)] == [
        ("x", ["a"]),
        ("y", ["b"]),
    ]


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (sarif(("lib/other.py", 1, 89)), "no finding lies in a file"),
        (sarif(HIT)[:-20], "truncated"),
        ("<pmd><file>", "truncated"),
        ('{"scan": {"items": []}}', "not a known report format"),
        ("<html></html>", "this is a web page"),
        ("Working... 100%\n" + sarif(HIT), "before the JSON"),
        ("just some words", "not a known report format"),
        (KEY, "this is an answer key"),
        ('{"version": "1.0.0", "runs": []}', "only SARIF 2.1.0"),
        ('{"version": "2.1.0", "runs": []}', "did not run"),
        ('{"runs": [{"results": [{"locations": 3}]}]}', r"results\[0\].locations: not laid out"),
        ('{"results": [], "errors": [{"level": "error"}]}', "did not run"),
        ('{"results": [], "errors": [], "paths": {"scanned": []}}', "did not run"),
        ('{"results": [], "metrics": {"_totals": {"loc": 0}}}', "did not run"),
        ('{"results": [], "errors": [{"path": "src/a.py"}, {"path": "src/b.py"}]}', "did not run"),
        ('{"Issues": [], "Stats": {"files": 0}}', "did not run"),
        ('{"version": "15", "vulnerabilities": [], "scan": {"status": "failure"}}', "did not run"),
        ('<OWASPZAPReport version="2"/>', "did not run"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(write, key, report, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        score(write("report", report), key)
    assert refusal.value.file.endswith("report")


def test_a_report_needs_a_key(write):
    with pytest.raises(InputError, match="--truth"):
        score(write("r.sarif", sarif(HIT)), None)


def test_errors_mark_a_scan_incomplete_only_where_they_touch_the_key(write, key):
    def scan(invocation):
        return score(write("r.sarif", sarif(HIT, invocations=[invocation])), key).scans[0]

    def error_in(file):
        notice = result(file, 1, None, level="error", message={"text": "hunter2"})
        return {"toolExecutionNotifications": [notice]}

    assert scan({"executionSuccessful": False}).incomplete
    assert scan(error_in("src/b.py")).incomplete
    assert "hunter2" not in str(problems(scan(error_in("src/b.py"))))
    assert not scan(error_in("vendor/x.js")).incomplete


def test_one_page_of_many_is_incomplete(write, key):
    issue = {"rule": "python:S2077", "component": "p:src/a.py", "line": 10}
    page = write("page.json", json.dumps({"paging": {"total": 2}, "issues": [issue]}))
    assert score(page, key).scans[0].incomplete
    assert not score([f"sonar={page}", f"sonar={page}"], key).scans[0].incomplete


def test_the_ledger_tells_nothing_of_the_machine_or_of_secrets(write, key):
    report = sarif(
        result("/home/alice/app/src/a.py", 10, 89, ruleId="home.alice.rules.sql"),
        result("/home/alice/app/src/z.py", 1, 89, message={"text": "hunter2"}),
        ("C:\\Users\\alice\\lib\\x.py", 1, 89),
        ("../../alice/y.py", 1, 89),
        ("https://alice:hunter2@site.test/page;jsessionid=hunter2?token=hunter2#hunter2", 1, 89),
    )
    ledger = score(write("r.sarif", report), key).scans[0].ledger
    shown = ["src/a.py", "src/z.py", "x.py", "y.py", "https://site.test/page"]
    assert [entry.location for entry in ledger] == shown
    assert not {"alice", "hunter2"} & set(
        msgspec.json.encode(ledger).decode().replace('"', ".").split(".")
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode("utf-16")),
    ],
)
@pytest.mark.parametrize(
    "report",
    [
        sarif(("src/é.py", 1, 321)).replace("\\u00e9", "é"),
        '<?xml version="1.0" encoding="UTF-8"?>\n<pmd><file name="src/é.py">'
        '<violation rule="HardCodedCryptoKey"/></file></pmd>',
        "file,cwe\nsrc/é.py,321\n",
    ],
)
def test_reports_read_as_powershell_saves_them(write, monkeypatch, report, saved):
    key = write("key.csv", KEY_HEADER + "a,src/é.py,,321,true\n")
    assert flagged(score(write("report", saved(report)), key)) == ["a"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved(report))))
    assert flagged(score("-", key)) == ["a"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (sarif(HIT), True),
        ('{"runs": [', True),
        ("[]", True),
        ("<unknown/>", True),
        ("File;Line;CWE\na.py;1;89\n", True),
        ('{"template-id": "a", "info": {}}\n' * 2, True),
        ("tool,tp,fp,fn\nx,1,2,3\n", False),
        ("[draft] counts\ntool,tp,fp,fn\nx,1,2,3\n", False),
        ('{"tool": "x", "tp": 1, "fp": 2, "fn": 3}', False),
        ('{"label": 1, "score": 0.5, "tags": []}\n' * 2, False),
        ("file,cwe,label,score\na.py,89,1,0.5\n", False),
    ],
)
def test_reports_are_told_from_tables_by_content(write, content, expected):
    assert is_report(open_source(write("input", content))) is expected


def test_the_example_key_names_the_sample_as_it_is():
    scored = score([EXAMPLE / "bandit.sarif", EXAMPLE / "semgrep.json"], EXAMPLE / "key.csv")
    for case in scored.cases:
        mark, definition = (EXAMPLE / case.file).read_text().splitlines()[case.line - 2 : case.line]
        assert mark == ("# Vulnerable." if case.vulnerable else "# Safe.")
        assert definition.startswith(f"def {case.id.partition('.')[2]}(")
    assert [(scan.name, problems(scan)) for scan in scored.scans] == [
        ("Bandit", []),
        ("Semgrep", []),
    ]
