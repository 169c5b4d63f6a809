import pytest

import detectrank
from tests.scanning import result, sarif

KEY = """id,file,line,end_line,cwe,vulnerable
caught,src/a.py,10,12,89,true
wrong-cwe,src/a.py,100,,89,true
child,src/a.py,200,,22,true
close,src/a.py,300,302,78,true
hushed,src/a.py,400,,79,true
unmapped,src/a.py,500,,79,true
moved,src/b.py,5,,79,true
broken,src/c.py,5,,79,true
unseen,src/a.py,900,,78,true
alarm,src/a.py,600,,79,false
"""
REPORT = sarif(
    ("src/a.py", 11, 89),
    ("src/a.py", 100, 79),
    ("src/a.py", 200, 23),
    ("src/a.py", 305, 78),
    ("src/a.py", 310, 78),
    result("src/a.py", 400, 79, suppressions=[{}]),
    ("src/a.py", 500, None),
    ("old/b.py", 5, 79),
    ("src/a.py", 600, 79),
    invocations=[{"toolExecutionNotifications": [result("src/c.py", 1, None, level="error")]}],
)


@pytest.fixture
def given(write):
    return write("r.sarif", REPORT), "--truth", write("key.csv", KEY), "--match", "exact"


def test_each_miss_has_its_reason(given):
    (tool,) = detectrank.explain(
        given[0], truth=given[2], match="exact", without_dismissed=True
    ).tools
    assert {each.case.id: (each.reason, each.lines_apart) for each in tool.cases} == {
        "wrong-cwe": ("other-cwe", 0),
        "child": ("related-cwe", 0),
        "close": ("other-line", 3),
        "hushed": ("suppressed", 0),
        "unmapped": ("no-cwe", 0),
        "moved": ("other-folder", 0),
        "broken": ("unread", 0),
        "unseen": ("nothing", 0),
        "alarm": ("match", 0),
    }
    closest = ["wrong-cwe", "child", "close", "close", "hushed", "unmapped", "moved"]
    assert [each.case.id for each in tool.findings] == closest


def test_one_case_or_place_can_be_asked_about(cli, given):
    assert "3 lines out of range" in cli("explain", *given, "--case", "Close").out
    (tool,) = cli("explain", *given, "--at", "./src/a.py:11", "--json").json["tools"]
    assert [each["case"]["id"] for each in tool["cases"]] == ["caught"]
    assert [each["finding"]["fate"] for each in tool["findings"]] == ["caught"]
    assert "no case 'none'" in cli("explain", *given, "--case", "none").refusal
    assert "no case or finding" in cli("explain", *given, "--at", "z.py").refusal


def test_a_saved_explanation_reads_the_same(cli, write, given):
    saved = write("saved.json", cli("explain", *given, "--json").out)
    shown = cli("explain", *given, "--detail").out
    assert "Scan (incomplete)" in shown
    assert cli("report", saved, "--detail").out == shown


def test_a_report_that_compare_refuses_is_explained(cli, write, given):
    run = cli("explain", write("far.sarif", sarif(("lib/z.py", 1, 89))), *given[1:])
    assert run.status == 0
    assert "No finding lies in a file" in run.out


def test_web_cases_are_explained_by_parameter(write):
    key = write("key.csv", "id,url,parameter,cwe,vulnerable\nq,/find?key=hunter2,q,79,true\n")
    report = write("r.csv", "url,parameter,cwe\nhttp://site.test/find?a=1,page,79\n")
    explanation = detectrank.explain(report, truth=key)
    assert explanation.tools[0].cases[0].reason == "other-parameter"
    assert "hunter2" not in explanation.to_json()
