"""Cases with several places, a severity, or a fix."""

import json
from pathlib import Path

import pytest

import detectrank
from detectrank.readers.keys.read import read_key
from detectrank.readers.source import open_source
from tests.keys import cells, report

CASES = Path(__file__).parents[2] / "cases/verdicts"
PLACES = """\
id,file,line,cwe,vulnerable,same_as
sink,src/db.py,40,89,true,
source,src/views.py,7,89,,sink
other,src/db.py,90,89,true,
"""
SEVERITIES = """\
id,file,line,cwe,vulnerable,severity
a,src/a.py,1,89,true,Low
b,src/a.py,2,89,true,Critical
c,src/a.py,3,89,true,critical
d,src/a.py,4,89,false,critical
"""


def test_one_flaw_under_two_cwes_is_one_row(cli, write):
    reports = sorted((CASES / "one-flaw-two-names").iterdir())
    run = cli("key", "draft", *reports)
    assert "split" in run.err
    result = detectrank.compare(reports, truth=write("key.csv", run.out.replace(",,", ",TP,")))
    assert [tool.metrics["recall"] for tool in result.tools] == [1, 1]


@pytest.mark.parametrize(("cwes", "rows"), [((89, 915), 1), ((20, 502), 1), ((89, 79), 2)])
def test_only_names_of_one_flaw_are_joined(cwes, rows):
    findings = [{"tool": f"T{cwe}", "file": "a.py", "line": 1, "cwe": cwe} for cwe in cwes]
    assert len(detectrank.draft_key(findings).rows) == rows


@pytest.mark.parametrize("places", [[0], [1], [0, 1]])
def test_any_place_of_a_case_catches_it_once(write, places):
    found = [(("src/db.py", 40, 89), ("src/views.py", 7, 89))[at] for at in places]
    result = detectrank.compare(report(write, *found), truth=write("key.csv", PLACES))
    assert (result.tools[0].flagged, cells(result)["missed"]) == (["sink"], 1)


def test_a_near_miss_of_another_place_is_explained(write):
    scan = report(write, ("src/views.py", 9, 89))
    (tool,) = detectrank.explain(scan, truth=write("key.csv", PLACES), case="sink").tools
    assert (tool.cases[0].reason, tool.cases[0].lines_apart) == ("other-line", 2)


def test_a_gate_knows_a_key_by_all_its_places(write):
    scan = report(write, ("src/db.py", 40, 89))
    before = detectrank.compare(scan, truth=write("key.csv", PLACES))
    with pytest.raises(detectrank.InputError, match="another key"):
        detectrank.gate(scan, truth=write("key.csv", PLACES.replace(",7,", ",8,")), baseline=before)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("89,,snik", "id of no row"), ("89,false,sink", "same case"), ("89,,source", "itself")],
)
def test_places_that_do_not_make_one_case_are_refused(write, row, cause):
    with pytest.raises(detectrank.InputError, match=f"row 5.*{cause}"):
        read_key([(None, open_source(write("key.csv", f"{PLACES}x,src/x.py,1,{row}\n")))])


def test_recall_by_severity_is_shown_and_gated(cli, write):
    given = report(write, ("src/a.py", 1, 89), ("src/a.py", 2, 89)), "--truth"
    given += (write("key.csv", SEVERITIES),)
    (tool,) = cli("compare", *given, "--json").json["tools"]
    recalls = [(each["name"], each["caught"], each["total"]) for each in tool["severities"]]
    assert recalls == [("critical", 1, 2), ("low", 1, 1)]
    assert "Recall by severity" in cli("compare", *given).out
    other = report(write, ("src/a.py", 3, 89), tool="Other")
    assert "Other: critical 50.0%, low 0.0%" in " ".join(cli("compare", other, *given).out.split())
    assert cli("gate", *given, "--floor", "recall_low=1").status == 0
    failed = cli("gate", *given, "--floor", "recall_critical=0.9")
    assert (failed.status, "critical flaws is 50.0%" in failed.out) == (1, True)
    assert "recall_critical" in cli("gate", *given, "--floor", "recall_high=1").refusal


def test_a_severity_leaves_the_hash_of_a_key_as_release_0_1_0_made_it(write):
    result = detectrank.compare(report(write, ("src/a.py", 1, 89)), truth=write("k", SEVERITIES))
    assert result.key.sha256 == "f8517dbd9dd5b4d82cfdd999ed8e565fb9d68e5b4fd915ef2e30a4bb0e6cd41c"


def test_a_flaw_is_found_before_its_fix_and_not_after(cli, monkeypatch):
    monkeypatch.chdir(CASES / "before-and-after")
    given = "t@pre=pre.csv", "t@post=post.csv", "--truth", "key.csv"
    (tool,) = cli("compare", *given, "--json").json["tools"]
    assert (tool["counts"], tool["problems"]) == ({"tp": 1, "fp": 0, "fn": 0, "tn": 1}, [])
    assert cli("gate", *given, "--floor", "paired_recall=1").status == 0
    lost = cli("compare", "t@pre=post.csv", *given[1:])
    assert "no finding lies in a file" in lost.refusal


def test_a_pair_needs_both_halves(write):
    for name in ("CVE-1", "CVE-2", "CVE-3"):
        places = [{"location": {"file": file, "line": 5}} for file in ("lib/a.js", "lib/b.js")]
        commits = {"prePatch": {"weaknesses": places}, "postPatch": {"commit": "f71"}}
        cve = {"CVE": name, "state": "PUBLISHED", "CWEs": ["CWE-079"], **commits}
        folder = write(f"CVEs/{name}.json", json.dumps(cve)).parent
    at_flaw, elsewhere = "lib/b.js,5,79", "lib/other.js,1,79"
    found = {1: (at_flaw, elsewhere), 2: (at_flaw, "lib/b.js,8,79"), 3: (elsewhere, elsewhere)}
    scans = {
        f"t@CVE-{number}-{stage}": write(f"{number}{stage}.csv", f"file,line,cwe\n{row}\n")
        for number, rows in found.items()
        for stage, row in zip(("pre", "post"), rows, strict=True)
    }
    pairs = detectrank.compare(scans, truth=folder / "*.json").tools[0].fixes
    assert (pairs.total, pairs.found_before, pairs.also_quiet_after) == (3, 2, 1)


def test_the_openssf_benchmarks_files_are_a_key(shared):
    folder = shared / "reference/triage"
    key = read_key([(None, open_source(folder / "ossf-cve-benchmark/*.json"))])
    expected = json.loads((folder / "expected.json").read_text())["ossf_cve_benchmark"]
    assert sum(case.vulnerable for case in key.cases) == len(key.cases) / 2 == len(expected)
    for name, cve in expected.items():
        places = [case for case in key.cases + key.other_places if case.id == Path(name).stem]
        assert [[case.file, case.line] for case in places] == cve["weaknesses"]
        assert list(places[0].cwes) == cve["cwes"]
