import json

import detectrank
from tests.keys import report, rows_by_id
from tests.scanning import result

PACKAGES = "package,version,advisory,vulnerable\nold,1.0.0,CVE-2099-9,true\n"


def bom(write, **states):
    flaws = [
        {"id": f"CVE-2099-{at}", "affects": [{"ref": name}], "analysis": {"state": state}}
        for at, (name, state) in enumerate(states.items(), 1)
    ]
    parts = [{"bom-ref": name, "purl": f"pkg:npm/{name}@1.0.0"} for name in states]
    whole = {"bomFormat": "CycloneDX", "version": 1, "components": parts, "vulnerabilities": flaws}
    return write("bom.json", json.dumps(whole))


def marks(key, column):
    return {row[column]: row["vulnerable"] for row in rows_by_id(key).values()}


def test_new_rows_of_packages_take_a_reports_triage(write, tmp_path):
    scan = bom(write, a="exploitable", b="false_positive", c="in_triage")
    assert [row.vulnerable for row in detectrank.draft_key(scan).rows] == [True, False, None]
    detectrank.update_key(write("key.csv", PACKAGES), scan, out=(new := tmp_path / "new.csv"))
    assert marks(new, "package") == {"old": "true", "a": "true", "b": "false", "c": ""}


def test_each_fixed_package_is_kept_once(write, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    detectrank.import_marks(bom(write, a="resolved", b="exploitable"), out=first)
    later = bom(write, a="resolved", b="exploitable", c="resolved")
    detectrank.import_marks(later, into=first, out=second)
    rows = sorted((row["package"], row["row_status"]) for row in rows_by_id(second).values())
    assert rows == [("a", "fixed"), ("b", ""), ("c", "fixed")]


def test_new_rows_of_checks_take_a_reports_triage(write, tmp_path):
    why = [{"kind": "external", "justification": "false positive"}]
    scan = report(write, result("main.tf", 7, None, ruleId="C1", suppressions=why))
    key = write("key.csv", "file,line,category,vulnerable\nother.tf,1,logging,true\n")
    rules, new = write("rules.csv", "rule,category\nC1,encryption\n"), tmp_path / "new.csv"
    detectrank.update_key(key, scan, out=new, rule_map=rules)
    assert marks(new, "category") == {"logging": "true", "encryption": "false"}


def test_an_update_says_when_a_rule_map_matches_nothing(write, tmp_path):
    key = write("key.csv", "file,line,cwe,vulnerable\napp.py,1,89,true\n")
    scan = report(write, ("app.py", 1, 89))
    (note,) = detectrank.draft_key(scan, rule_map={"typo": 89}).notes
    for rule, notes in (("typo", [note]), ("R89", [])):
        done = detectrank.update_key(key, scan, out=tmp_path / f"{rule}.csv", rule_map={rule: 89})
        assert done.notes == notes
