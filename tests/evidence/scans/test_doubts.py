"""Where the inputs leave open which cases a tool flags, that never decides the winner."""

import json
import random
from itertools import combinations

import numpy as np
import pytest

import detectrank
from detectrank.methods.inference.doubts import leeway_of
from detectrank.model.notes import Doubt, Problem
from tests.simulated import EXAMPLES

CONFIGURATION = EXAMPLES / "configuration"
FOUND = "tool,package,version,advisory,aliases\n"
PACKAGE_KEY = "package,version,advisory,aliases,vulnerable\n"


def doubts(result):
    """Return the doubts for which the scenarios name no winner."""
    return {each.verdict and each.verdict.doubt for each in result.rankings}


def compare(*reports, **options):
    return detectrank.compare(*reports, intervals=False, **options)


def ranges(result):
    return {each.tool: each.caught_range for each in result.rankings[0].order}


@pytest.fixture
def terraform(shared):
    folder = shared / "reference/infrastructure/tool-compare"
    return [folder / "checkov.json.gz", folder / "trivy.json.gz"], folder


def test_any_check_on_a_resource_is_no_ground_for_a_tie(cli, terraform):
    reports, folder = terraform
    result = compare(reports, truth=folder / "key.csv")
    assert {each.verdict.outcome for each in result.rankings} == {"unjudged"}
    assert ranges(result) == {"Checkov": (0, 16), "Trivy": (0, 16)}
    said = " ".join(cli("compare", *reports, "--truth", folder / "key.csv").out.split())
    assert "no winner yet" in said
    assert "--rule-map" in said
    mapped = compare(reports, truth=folder / "key.csv", rule_map=folder / "rules.csv")
    assert (doubts(mapped), [tool.counts.tp for tool in mapped.tools]) == ({None}, [14, 11])


def test_a_noisy_tool_does_not_win_by_checks_for_other_faults(write):
    rows = [f"noisy,main.tf,b.{n},tags\n" for n in range(40)]
    rows += [f"careful,main.tf,b.{n},encryption\n" for n in range(20)]
    report = write("found.csv", "tool,file,resource,rule\n" + "".join(rows))
    cases = "".join(f"main.tf,b.{n},unencrypted,true\n" for n in range(40))
    key = write("key.csv", f"file,resource,category,vulnerable\n{cases}")
    assert doubts(compare(report, truth=key)) == {"checks-by-place"}
    tuned = detectrank.tune(report, truth=key, miss_cost=9, false_alarm_cost=1, complete_key=True)
    assert (tuned.winners, tuned.verdict.doubt) == ([], "checks-by-place")
    rules = write("rules.csv", "rule,category\nencryption,unencrypted\n")
    assert compare(report, truth=key, rule_map=rules).rankings[0].order[0].tool == "careful"
    assert doubts(compare(report, truth=key, accept_unmatched=True)) == {None}


def test_one_tool_without_a_map_gets_no_verdict_and_passes_no_gate(cli):
    given = CONFIGURATION / "simulated-checkov.json", "--truth", CONFIGURATION / "simulated-key.csv"
    assert cli("compare", *given, "--json").json["rankings"][0]["verdict"]["outcome"] == "unjudged"
    assert "--rule-map" in cli("tune", *given, "--maximize", "f1").out
    assert "--rule-map" in cli("gate", *given, "--floor", "recall=0.1").refusal
    mapped = "--rule-map", CONFIGURATION / "rules.csv"
    assert cli("gate", *given, "--floor", "recall=0.1", *mapped).status == 0


@pytest.mark.parametrize(
    ("lines", "cwe", "doubt"),
    [
        ("1-9", 89, "checks-by-place"),
        ("", 89, "checks-by-place"),
        ("5", 89, None),
        ("1-9", 798, None),
    ],
)
def test_a_single_line_or_a_secret_is_matched_by_place(write, lines, cwe, doubt):
    report = write("found.csv", f"file,line,cwe\na.py,5,{cwe}\n")
    key = write("key.csv", f"file,line,category,vulnerable\na.py,{lines},some kind,true\n")
    assert doubts(compare(report, truth=key)) == {doubt}


def test_a_draft_ranks_no_tools_whose_checks_were_never_paired(write, terraform):
    reports, folder = terraform
    rows = detectrank.draft_key(reports).rows
    cells = "".join(f"{r.file},{r.line},{r.resource},{r.check},{r.found_by},true\n" for r in rows)
    key = write("key.csv", f"file,line,resource,check,found_by,vulnerable\n{cells}")
    assert doubts(compare(reports, truth=key)) == {"unpaired-checks"}
    assert doubts(compare(reports, truth=key, rule_map=folder / "rules.csv")) == {None}
    assert doubts(compare({"old": reports[0], "new": reports[0]}, truth=key)) == {None}


def npm_audit(*advisories, copies=1):
    entries = {
        name: {
            "via": [{"source": 1, "name": name, "url": f"/advisories/{ghsa}", "range": "<2.0.0"}],
            "nodes": [f"{n}/node_modules/{name}" for n in range(copies)],
        }
        for name, ghsa in advisories
    }
    return json.dumps({"auditReportVersion": 2, "vulnerabilities": entries})


def test_npm_audit_does_not_lose_for_naming_no_cve(write):
    audit = write("audit.json", npm_audit(*((f"p{n}", f"GHSA-{n}") for n in range(4))))
    other = write("other.csv", FOUND + "other,p0,1.0.0,CVE-1-0,\n")

    def key(alias):
        rows = (f"p{n},1.0.0,CVE-1-{n},{alias.format(n)},true\n" for n in range(5))
        return write("key.csv", PACKAGE_KEY + "".join(rows))

    result = compare(audit, other, truth=key(""))
    assert doubts(result) == {"unlinked-advisories"}
    assert ranges(result) == {"other": None, "npm audit": (0, 4)}
    assert doubts(compare(audit, truth=key(""))) == {"unlinked-advisories"}
    linked = compare(audit, other, truth=key("GHSA-{}"))
    assert (doubts(linked), linked.rankings[0].order[0].tool) == ({None}, "npm audit")
    assert set(ranges(compare(audit, other, truth=key("GHSA-9{}"))).values()) == {None}


def test_a_doubt_that_is_too_small_to_change_the_winner_leaves_it(write):
    audit = write("audit.json", npm_audit(("p0", "GHSA-0")))
    other = write("other.csv", FOUND + "".join(f"other,p{n},1.0.0,CVE-1-{n},\n" for n in range(3)))
    key = write("key.csv", PACKAGE_KEY + "".join(f"p{n},1.0.0,CVE-1-{n},,true\n" for n in range(3)))
    result = compare(audit, other, truth=key)
    assert (doubts(result), ranges(result)["npm audit"]) == ({None}, (0, 1))


def test_an_advisory_without_a_cve_in_a_report_that_names_them_is_another(write):
    report = write("found.csv", FOUND + "a,zip,1,GHSA-1,\na,tar,1,GHSA-2,CVE-1-2\n")
    key = write("key.csv", f"{PACKAGE_KEY}zip,1,CVE-1-1,,true\ntar,1,CVE-1-2,,true\n")
    assert ranges(compare(report, truth=key)) == {"a": None}


@pytest.mark.parametrize(("copies", "caught"), [(1, (1, 2)), (2, None)])
def test_a_range_flags_no_more_versions_for_sure_than_npm_found(write, copies, caught):
    audit = write("audit.json", npm_audit(("zip", "GHSA-1"), copies=copies))
    rows = "".join(f"zip,{version},GHSA-1,,true\n" for version in ("1.0.0", "1.5.0", "2.0.0"))
    assert ranges(compare(audit, truth=write("key.csv", PACKAGE_KEY + rows))) == {
        "npm audit": caught
    }


@pytest.mark.parametrize(
    ("found", "saved"), [("1.10", "1.1"), ("2.0", "2"), ("1.2.3", "01.02.2003")]
)
def test_a_version_that_a_spreadsheet_changed_is_refused(cli, write, found, saved):
    report = write("found.csv", f"{FOUND}a,lib,{found},CVE-1-1,\n")
    key = write("key.csv", f"{PACKAGE_KEY}lib,{saved},CVE-1-1,,true\n")
    assert "spreadsheet" in cli("compare", report, "--truth", key).refusal
    both = write("both.csv", f"{FOUND}a,lib,{found},CVE-1-1,\na,lib,{saved},CVE-1-1,\n")
    assert compare(both, truth=key).tools[0].counts.tp == 1


@pytest.fixture
def flaws(write):
    """Return a key of six flaws, and the report of a tool that finds three of them."""
    key = "file,line,cwe,vulnerable\n" + "".join(f"{n}.py,10,89,true\n" for n in range(6))
    found = "tool,file,line,cwe\n" + "".join(f"rival,{n}.py,10,89\n" for n in range(3))
    return write("key.csv", key), write("rival.csv", found)


@pytest.mark.parametrize(("total", "doubt"), [(2, None), (5, "missing-pages")])
def test_a_tool_does_not_lose_for_the_pages_that_were_not_exported(write, flaws, total, doubt):
    issue = {"key": "k", "rule": "java:S3649", "component": "shop:0.py", "line": 10}
    page = write("sonar.json", json.dumps({"paging": {"total": total}, "issues": [issue]}))
    result = compare(page, flaws[1], truth=flaws[0])
    assert (doubts(result), ranges(result)["SonarQube"]) == ({doubt}, (1, total))


def test_a_tool_does_not_lose_for_an_empty_file_until_the_user_says_so(write, flaws):
    given = write("trufflehog.jsonl", ""), flaws[1]
    assert doubts(compare(*given, truth=flaws[0])) == {"empty-file"}
    assert doubts(compare(*given, truth=flaws[0], accept_unmatched=True)) == {None}


def test_a_tool_does_not_lose_for_a_key_that_is_out_of_date(write, flaws):
    rows = "".join(f"later,{n}.py,{10 if n == 0 else 13},89\n" for n in range(6))
    later = write("later.csv", f"tool,file,line,cwe\n{rows}")
    assert doubts(compare(later, flaws[1], truth=flaws[0])) == {"key-out-of-date"}


def test_a_tool_does_not_lose_on_juliet_for_another_line_of_the_flaw(write):
    test = '<testcase><file path="{}.c"><flaw line="30" name="CWE-121"/></file></testcase>'
    key = write("manifest.xml", f"<container>{''.join(map(test.format, range(3)))}</container>")
    rows = "sink,0.c,30,121\nsource,0.c,26,121\nsource,1.c,28,121\nsource,2.c,45,121\n"
    report = write("found.csv", f"tool,file,line,cwe\n{rows}")
    result = compare(report, truth=key)
    assert (doubts(result), ranges(result)["source"]) == ({"other-lines"}, (0, 2))
    for lines, winner in ((0, "sink"), (4, "source")):
        settled = compare(report, truth=key, line_tolerance=lines)
        assert (doubts(settled), settled.rankings[0].order[0].tool) == ({None}, winner)


def test_the_leeway_is_the_most_that_any_choice_of_cases_changes():
    rng = random.Random(1)
    for _ in range(50):
        flags, true = (np.array([rng.random() < 0.5 for _ in range(8)]) for _ in range(2))
        doubt = Doubt(rng.sample(range(8), 5), rng.randint(1, 5), rng.random() < 0.5)
        changes = []
        for some in combinations(doubt.cases, doubt.most):
            other = flags.copy()
            other[list(some)] = not doubt.are_flagged
            changes.append([other[kind].sum() - flags[kind].sum() for kind in (true, ~true)])
        most = np.abs(changes).max(0).tolist()
        leeway = leeway_of([Problem("any", doubts=[doubt])], flags * 1.0, true * 1.0, ~true * 1.0)
        assert list(leeway[1:]) == ([0, 0, *most] if doubt.are_flagged else [*most, 0, 0])
