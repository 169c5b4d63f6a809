import json
from collections import Counter

import pytest

import detectrank
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import open_source
from tests.keys import cells, report, rows_by_id
from tests.scanning import result

EXPORTS = [
    f"{kind}/{name}"
    for kind, dojo in (("published", "generic"), ("written", "api"))
    for name in (
        "github-alerts.json",
        "semgrep-findings.json",
        f"defectdojo-{dojo}.json",
        "sonarqube-issues.json",
        "suppressions.sarif",
    )
]


def alert(line, state="open", reason=None, cwe=89, **more):
    return {
        "state": state,
        "dismissed_reason": reason,
        "dismissed_comment": "the password is hunter2",
        "rule": {"id": f"py/{cwe}", "tags": [f"external/cwe/cwe-{cwe}"] if cwe else []},
        "tool": {"name": "CodeQL"},
        "most_recent_instance": {"location": {"path": "src/app.py", "start_line": line}},
        **more,
    }


def alerts(write, *some):
    return write("alerts.json", json.dumps(some))


def suppressed(line, why):
    return result("src/app.py", line, 89, suppressions=[{"kind": "external", "justification": why}])


@pytest.mark.parametrize("name", EXPORTS)
def test_each_exports_verdicts_are_read(shared, name):
    folder = shared / "reference/triage"
    expected = json.loads((folder / "expected.json").read_text())["exports"][name]
    said = Counter(
        f.triage for run in read_report(open_source(folder / name)) for f in run.findings
    )
    assert said.total() == expected["rows"]
    assert said.pop("confirmed", 0) + said.pop("fixed", 0) == expected["confirmed"]
    assert said.pop("false positive", 0) == expected["false_positive"]
    assert said.total() - said[None] == expected["undecided_set_aside"]


def test_only_a_false_positive_is_marked_false(cli, write, tmp_path):
    reasons = "false positive", "won't fix", "used in tests"
    export = alerts(write, *(alert(at, "dismissed", why) for at, why in enumerate(reasons, 1)))
    run = cli("key", "import", export, "--out", tmp_path / "key.csv")
    rows = rows_by_id(tmp_path / "key.csv").values()
    assert [row["vulnerable"] for row in rows] == ["false", "", ""]
    assert [row["triage"] for row in rows] == [f"CodeQL: {why}" for why in reasons]
    assert "hunter2" not in run.out + (tmp_path / "key.csv").read_text()
    assert "--into" in cli("key", "import", export, "--out", tmp_path / "key.csv").refusal


@pytest.mark.parametrize(("count_fixed", "missed"), [(False, 0), (True, 1)])
def test_a_fixed_finding_is_a_miss_only_on_request(write, tmp_path, count_fixed, missed):
    export = alerts(write, alert(1, "fixed"), alert(2, "dismissed", "false positive"))
    key, again = tmp_path / "key.csv", tmp_path / "again.csv"
    detectrank.import_marks(export, out=key, count_fixed=count_fixed)
    scan = report(write, ("src/app.py", 2, 89))
    assert cells(detectrank.compare(scan, truth=key))["missed"] == missed
    detectrank.import_marks(export, into=key, out=again, count_fixed=count_fixed)
    assert again.read_text() == key.read_text()


def test_conflicts_are_listed_and_not_settled(write, tmp_path):
    key = write(
        "key.csv",
        "id,file,line,cwe,vulnerable,row_status\nmine,src/app.py,1,89,yes,\n"
        "open,src/app.py,2,89,,\nboth,src/app.py,3,89,,\nedited,src/app.py,4,89,,changed\n",
    )
    github = alerts(write, *(alert(at, "dismissed", "false positive") for at in (1, 2, 3, 4)))
    finding = {"title": "t", "severity": "High", "cwe": 89, "file_path": "src/app.py", "line": 3}
    dojo = write("dojo.json", json.dumps({"findings": [finding | {"verified": True}]}))
    done = detectrank.import_marks([github, dojo], into=key, out=tmp_path / "new.csv")
    marks = {name: row["vulnerable"] for name, row in rows_by_id(tmp_path / "new.csv").items()}
    assert marks == {"mine": "yes", "open": "false", "both": "", "edited": ""}
    assert [each.id for each in done.conflicts] == ["mine", "both"]
    assert "CodeQL: false positive + DefectDojo: confirmed" in str(done)


def test_a_draft_carries_a_reports_own_verdicts(write):
    whys = "False positive: a constant", "not a false positive", "won't fix"
    draft = detectrank.draft_key(report(write, *(suppressed(*each) for each in enumerate(whys, 1))))
    assert [row.vulnerable for row in draft.rows] == [False, None, None]


def test_marks_from_triage_do_not_speak_for_the_unmarked_rows(write, tmp_path):
    wrong = [suppressed(line, "false positive") for line in range(1, 40, 4)]
    scan, key = report(write, *wrong, *(("src/app.py", at, 89) for at in range(2, 40, 4))), "k.csv"
    detectrank.write_draft(detectrank.draft_key(scan), tmp_path / key)
    key = write(key, (tmp_path / key).read_text().replace(",,Scan", ",true,Scan", 5))
    assert cells(detectrank.compare(scan, truth=key))["caught"] > 9


def test_each_tool_in_githubs_alerts_keeps_its_name(write):
    export = alerts(write, alert(1), alert(2, tool={"name": "ESLint"}))
    assert [row.found_by for row in detectrank.draft_key(export).rows] == ["CodeQL", "ESLint"]


def test_pages_are_one_export_and_repositories_are_not(cli, write, tmp_path):
    pages = alerts(write, [alert(1)], [alert(2)])
    assert detectrank.import_marks(pages, out=tmp_path / "key.csv").rows == 2
    mixed = alerts(write, *(alert(1, repository={"full_name": name}) for name in ("o/a", "o/b")))
    assert "several repositories" in cli("key", "draft", mixed).refusal


def test_a_decision_without_a_cwe_is_kept_until_a_rule_map_gives_it_one(write, tmp_path):
    export = alerts(write, alert(1, "dismissed", "false positive", cwe=None))
    key, mapped = tmp_path / "key.csv", tmp_path / "mapped.csv"
    assert detectrank.import_marks(export, out=key).unmapped == ["finding-1"]
    assert rows_by_id(key)["finding-1"]["vulnerable"] == "false"
    detectrank.import_marks(export, into=key, out=mapped, rule_map={"py/None": 89})
    scan = report(write, ("src/app.py", 1, 89))
    assert cells(detectrank.compare(scan, truth=mapped))["false alarms"] == 1
