"""Packages, secrets and configuration, from the reports to the counts."""

import csv
import json
import random
import re

import pytest

import detectrank
from tests.readers.reports.topic_samples import CHECKS, CVE, GHSA, PACKAGES, SECRETS, TRUFFLEHOG
from tests.scanning import counts, fates, flagged, problems, score

PACKAGE_KEY = "package,version,advisory,vulnerable\n"
FOUND = "tool,package,version,advisory,aliases,ecosystem\n"


def reference(shared, kind):
    folder = shared / "reference" / kind
    return folder, json.loads((folder / "expected.json").read_text())


def cells(expected):
    return {cell: expected.get(cell, 0) for cell in ("tp", "fp", "fn", "tn")}


def marked(draft, path, mark=lambda row: True):
    detectrank.write_draft(draft, path)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"vulnerable": mark(row)} for row in rows)
    return path


@pytest.mark.parametrize("group", ["ubuntu-image", "simulated"])
def test_packages_give_the_reference_counts_and_overlaps(shared, group):
    folder, expected = reference(shared, "packages")
    expected = expected["same_target"][group]
    reports = [folder / name for name in expected["reports"]]
    scored = score(reports, folder / expected["key"])
    for tool, name in enumerate(expected["reports"]):
        assert counts(scored, tool) == cells(expected["scores"][name])
        rows = scored.scans[tool].table.rows
        unlabelled = {(each.location, each.rule) for each in rows if not each.cases}
        assert len(unlabelled) == expected["scores"][name]["unlabelled"]
    pairs = detectrank.compare(reports).agreement.pairs
    assert [(p.both, p.first_only, p.second_only) for p in pairs] == [
        (p["both"], p["first_only"], p["second_only"]) for p in expected["overlap"]
    ]


def test_a_draft_merges_the_aliases_of_real_reports(shared):
    folder, expected = reference(shared, "packages")
    rows = {name: len(detectrank.draft_key(folder / name).rows) for name in expected["reports"]}
    assert rows == {n: c["distinct_after_merging_aliases"] for n, c in expected["reports"].items()}


def test_secrets_give_the_reference_counts(shared):
    folder, expected = reference(shared, "secrets")
    reports = expected["planted"]["reports"]
    scored = score([folder / name for name in reports], folder / "planted/key.csv")
    assert [counts(scored, tool) for tool in range(4)] == list(map(cells, reports.values()))


def test_configuration_gives_the_reference_counts(shared):
    folder, expected = reference(shared, "infrastructure")
    reports = expected["tool_compare"]["reports"]
    given = [folder / name for name in reports], folder / "tool-compare/key.csv"
    narrowed, by_place = score(*given, rule_map=folder / "tool-compare/rules.csv"), score(*given)
    for tool, each in enumerate(reports.values()):
        assert counts(narrowed, tool) == cells(each)
        assert narrowed.scans[tool].unjudged == each["unlabelled"]
        assert counts(by_place, tool)["tp"] == each["tp_ignoring_rules"]


@pytest.mark.parametrize("name", PACKAGES)
def test_each_dependency_scanner_flags_only_its_advisory_and_version(write, name):
    key = f"""id,package,version,advisory,aliases,vulnerable
        it,zip,1.0.0,{CVE},{GHSA},true
        later,zip,1.2.0,{CVE},{GHSA},false
        other,zip,1.0.0,CVE-2099-2,,true
        elsewhere,tar,1.0.0,{CVE},{GHSA},true"""
    assert flagged(score(write("report", PACKAGES[name]), write("key.csv", key))) == ["it"]


@pytest.mark.parametrize(
    ("found", "ecosystem", "listed", "matches"),
    [
        ("Zope.Interface,5.0", "PyPI", "zope-interface,5.0.0", True),
        ("lodash.get,4.0.0", "npm", "lodash-get,4.0.0", False),
        ("@a/core,1.0.0", "npm", "@b/core,1.0.0", False),
        ("@a/core,1.0.0", "npm", "pkg:npm/%40a/core@1.0.0,", True),
        ("@a/core,1.0.0", "npm", "@a/core@1.0.0,", True),
        ("redis,4.0.2", "npm", "pkg:pypi/redis@4.0.2,", False),
        ("org.a:lib,1.10", "Maven", "lib,1.10", True),
        ("org.a:lib,1.10", "Maven", "org.a:lib,1.1", False),
        ("org.a:lib,1.0", "Maven", "org.b:lib,1.0", False),
        ("golang.org/x/net,0.7.0", "Go", "golang.org/x/net,v0.7.0", True),
        ("login,1:4.8.1-2", "Debian:12", "pkg:deb/debian/login@4.8.1-2?epoch=1,", True),
        ("serde_json,1.0.1", "crates.io", "serde-json,1.0.1", True),
        ("zip,9", "", "zip,", True),
        ("zip,9", "", ",", True),
    ],
)
def test_names_follow_their_ecosystem(write, found, ecosystem, listed, matches):
    report = write("found.csv", f"{FOUND}a,{found},{CVE.lower()},,{ecosystem}\n")
    key = write("key.csv", f"{PACKAGE_KEY}{listed},{CVE},true\n")
    assert counts(score(report, key, accept_unmatched=True))["tp"] == matches


def test_an_alias_in_one_report_credits_every_tool_and_lasts_in_a_baseline(write):
    key = write("key.csv", f"{PACKAGE_KEY}zip,1.0.0,{GHSA},true\n")
    grype, trivy = (write(name, PACKAGES[name]) for name in ("grype", "trivy"))
    before = detectrank.compare(grype, trivy, truth=key, intervals=False)
    assert [tool.counts.tp for tool in before.tools] == [1, 1]
    assert "Trivy flags 1 of the cases under another id" in " ".join(before.notes)
    assert detectrank.gate(trivy, truth=key, baseline=before).passed


def test_an_advisory_on_several_cves_does_not_make_them_one(write):
    rows = [
        "a,zip,1,CVE-2099-1,DSA-9",
        "b,zip,1,CVE-2099-2,DSA-9",
        "c,zip,1,SNYK-1,CVE-2099-1 CVE-2099-2",
    ]
    report = write("found.csv", FOUND + "".join(f"{row},\n" for row in rows))
    key = write("key.csv", f"{PACKAGE_KEY}zip,1,CVE-2099-1,true\nzip,1,CVE-2099-2,true\n")
    assert [counts(score(report, key), tool)["tp"] for tool in range(3)] == [1, 1, 2]
    assert [row.found_by for row in detectrank.draft_key(report).rows] == ["a + c", "b + c"]


def test_two_ids_of_one_stray_finding_are_one_false_alarm(write):
    rows = [f"zip,1,{GHSA},{CVE}", f"zip,1,PYSEC-1,{CVE}", "zip,1,CVE-2099-2,", "zip,1,CVE-2099-3,"]
    report = write("found.csv", FOUND + "".join(f"a,{row},\n" for row in rows))
    key = write("key.csv", f"{PACKAGE_KEY}zip,1,CVE-2099-3,true\n")
    assert counts(score(report, key, complete_key=True))["fp"] == 2


def test_a_marked_draft_gives_each_tool_what_it_found(write, tmp_path):
    rng = random.Random(1)
    truth = {tool: set(rng.sample(range(60), 35)) for tool in "abc"}
    spell = {
        "a": "Lib_{0},1.0,CVE-1-{1},",
        "b": "lib-{0},1,GHSA-{1},CVE-1-{1}",
        "c": "lib.{0},1.0.0,PYSEC-{1},CVE-1-{1} DSA-1",
    }
    rows = [f"{t},{spell[t].format(n % 7, n)},pypi\n" for t, some in truth.items() for n in some]
    report = write("found.csv", FOUND + "".join(rows))
    draft = detectrank.draft_key(report)
    assert len(draft.rows) == len(set().union(*truth.values()))
    scored = score(report, marked(draft, tmp_path / "key.csv"))
    assert [counts(scored, tool)["tp"] for tool in range(3)] == [35] * 3


def test_explain_tells_another_version_from_nothing(write):
    key = write("key.csv", f"{PACKAGE_KEY}zip,2.0.0,{CVE},true\nzip,1.0.0,CVE-2099-2,true\n")
    (tool,) = detectrank.explain(write("report", PACKAGES["grype"]), truth=key).tools
    assert [each.reason for each in tool.cases] == ["other-version", "nothing"]


def test_a_report_and_a_key_of_different_kinds_are_refused(cli, write):
    code = write("code.csv", "file,line,cwe,vulnerable\na.py,1,89,true\n")
    packages = write("packages.csv", f"{PACKAGE_KEY}zip,1,{CVE},true\n")
    assert (
        "the key has none" in cli("compare", write("a", PACKAGES["grype"]), "--truth", code).refusal
    )
    assert (
        "key is of packages"
        in cli("compare", write("b", CHECKS["kics"]), "--truth", packages).refusal
    )


@pytest.mark.parametrize("name", SECRETS)
@pytest.mark.parametrize("cwe", [("", ""), ("cwe,", "798,")])
def test_each_secret_scanner_flags_only_its_line(write, name, cwe):
    key = "id,file,line,{0}vulnerable\nit,main.tf,7,{1}true\nnext,main.tf,8,{1}false\n".format(*cwe)
    assert flagged(score(write("report", SECRETS[name]), write("key.csv", key))) == ["it"]


def test_no_secret_reaches_any_output(cli, write, tmp_path):
    reports = [write(f"{at}.json", text) for at, text in enumerate(SECRETS.values())]
    key = write("key.csv", "file,line,vulnerable\nmain.tf,7,true\nmain.tf,9,false\n")
    runs = [
        cli("compare", *reports, "--truth", key, "--no-intervals", "--json"),
        cli("compare", *reports, "--json"),
        cli("explain", *reports, "--truth", key, "--at", "main.tf", "--json"),
        cli("key", "draft", *reports, "--out", tmp_path / "draft.csv"),
    ]
    assert [run.status for run in runs] == [0] * 4
    assert "hunter2" not in repr(runs) + (tmp_path / "draft.csv").read_text()


def test_verified_secrets_are_a_setting(write):
    live = json.dumps(TRUFFLEHOG | {"Verified": True}).replace('"line": 7', '"line": 1')
    key = write("key.csv", "id,file,line,vulnerable\nlive,main.tf,1,true\nfake,main.tf,7,false\n")
    scored = score(write("report", f"{live}\n{SECRETS['trufflehog']}\n"), key)
    assert [each.name for each in scored.scans[0].settings] == [
        "all findings",
        "confidence verified",
    ]
    assert flagged(scored, setting=1) == ["live"]


def test_cwes_under_another_heading_do_not_pass_for_a_key_of_places(cli, write):
    key = write("key.csv", "file,line,flaw,vulnerable\nmain.tf,7,CWE-89,true\n")
    assert (
        "seems to hold CWEs" in cli("compare", write("r", SECRETS["kics"]), "--truth", key).refusal
    )


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize(
    "key",
    [
        "id,file,resource,vulnerable\nit,main.tf,aws_kms_key.a,true\nb,main.tf,aws_kms_key.b,true\n",
        "id,resource,vulnerable\nit,aws_kms_key.a,true\nb,aws_kms_key.b,true\n",
        "id,file,line,resource,vulnerable\nit,main.tf,50-60,aws_kms_key.a,true\nb,main.tf,70,b,true\n",
        "id,file,line,vulnerable\nit,main.tf,5-9,true\nb,main.tf,11-20,true\n",
    ],
)
def test_configuration_matches_by_resource_or_by_lines(write, name, key):
    assert flagged(score(write("report", CHECKS[name]), write("key.csv", key))) == ["it"]


@pytest.mark.parametrize(
    ("found", "listed", "flags"),
    [
        ("a.r[1]", "a.r[0] a.r[1]", ["1"]),
        ("a.r[2]", "a.r[0] a.r[1]", []),
        ("module.m.a.r[1]", "a.r[0] a.r[1]", ["1"]),
        ("module.z.a.r", "module.x.a.r module.y.a.r", []),
        ("a.r", "a.r[0] a.r[1]", ["0", "1"]),
        ("a.r[0]", "module.x.a.r[0]", ["0"]),
    ],
)
def test_one_instance_of_a_resource_does_not_flag_another_on_its_lines(write, found, listed, flags):
    rows = "".join(f"{at},main.tf,1-9,{name},true\n" for at, name in enumerate(listed.split()))
    key = write("key.csv", f"id,file,line,resource,vulnerable\n{rows}")
    report = write("found.csv", f"file,line,resource,rule\nmain.tf,1,{found},X\n")
    assert flagged(score(report, key)) == flags


def test_many_checks_of_one_resource_each_flag_their_own_case(write):
    rows = "".join(f"{n},main.tf,1-9,a.r,X{n},true\n" for n in range(100))
    key = write("key.csv", f"id,file,line,resource,check,vulnerable\n{rows}")
    found = "".join(f"main.tf,2,{'a.r' * (n % 2)},X{n}\n" for n in range(0, 120, 3))
    report = write("found.csv", f"file,line,resource,rule\n{found}")
    (tool,) = detectrank.explain(report, truth=key).tools
    reasons = {int(each.case.id): each.reason for each in tool.cases}
    assert reasons == {n: "other-check" for n in range(100) if n % 3}


def test_many_versions_of_one_package_each_keep_their_own_reason(write):
    matches = [
        {"vulnerability": {"id": CVE}, "artifact": {"name": "zip", "version": f"1.{n}.0"}}
        for n in (200, 7, 50)
    ]
    report = json.loads(PACKAGES["grype"]) | {"matches": matches[:2], "ignoredMatches": matches[2:]}
    key = write("key.csv", PACKAGE_KEY + "".join(f"zip,1.{n}.0,{CVE},true\n" for n in range(99)))
    report = write("grype.json", json.dumps(report))
    (tool,) = detectrank.explain(report, truth=key, without_dismissed=True).tools
    reasons = {each.case.package.version: each.reason for each in tool.cases}
    assert "1.7.0" not in reasons
    assert (reasons["1.9.0"], reasons["1.50.0"]) == ("other-version", "suppressed")


def test_a_rule_map_narrows_a_resource_to_the_category_of_the_rule(write):
    key = write(
        "key.csv",
        "id,file,line,category,vulnerable\na,main.tf,5-9,Rotation,true\nb,main.tf,5-9,policy,true\n",
    )
    rules = write("rules.csv", "tool,rule,category\ntfsec,AWS-0065,rotation\ncheckov,X,policy\n")
    tfsec, checkov, kics = (write(name, CHECKS[name]) for name in ("tfsec", "checkov", "kics"))
    assert flagged(score(tfsec, key)) == ["a", "b"]
    assert flagged(score(tfsec, key, rule_map=rules)) == ["a"]
    assert fates(score(checkov, key, rule_map=rules)) == ["other-check"]
    unmapped = score(kics, key, rule_map=rules, accept_unmatched=True)
    assert "gives no category" in problems(unmapped.scans[0])[0]


def test_checks_on_one_resource_stay_apart_unless_a_map_joins_them(write, tmp_path):
    other = CHECKS["checkov"].replace("CKV_AWS_7", "CKV_AWS_33")
    reports = [write("c", f"[{CHECKS['checkov']}, {other}]"), write("t", CHECKS["trivy"])]
    rules = write("rules.csv", "tool,rule,category\ncheckov,CKV_AWS_7,kms\ntrivy,AWS-0065,kms\n")
    apart, joined = detectrank.draft_key(reports), detectrank.draft_key(reports, rule_map=rules)
    assert sorted(row.check for row in apart.rows) == ["AWS-0065", "CKV_AWS_33", "CKV_AWS_7"]
    assert [row.found_by for row in joined.rows] == ["Checkov", "Checkov + Trivy"]
    key = marked(apart, tmp_path / "key.csv", lambda row: row["check"] != "CKV_AWS_33")
    assert [counts(score(reports, key), tool) for tool in (0, 1)] == [
        {"tp": 1, "fp": 1, "fn": 1, "tn": 0},
        {"tp": 1, "fp": 0, "fn": 1, "tn": 1},
    ]
    assert [counts(score(reports, key, rule_map=rules), tool)["tp"] for tool in (0, 1)] == [2, 2]


def test_without_a_key_no_winner_is_named(cli, write, tmp_path):
    reports = [write(name, PACKAGES[name]) for name in ("grype", "trivy", "npm-audit 7")]
    run, saved = cli("compare", *reports), cli("compare", *reports, "--json").json
    write("result.json", json.dumps(saved))
    assert (saved["rankings"], saved["agreement"]["by_all"]) == ([], 1)
    assert "detectrank key draft" in " ".join(run.out.split())
    assert "no winner" in cli("report", tmp_path / "result.json", "--markdown", "-").out
    assert "--truth" in cli("compare", reports[0]).refusal
    assert "no key" in cli("gate", reports[0], "--baseline", tmp_path / "result.json").refusal


def test_an_update_adds_only_new_advisories_and_questions_an_upgraded_package(write, tmp_path):
    old = [f"a,zip,1,{GHSA},", "a,tar,1,CVE-2099-2,", "a,xz,1,CVE-2099-3,"]
    new = [old[0], "a,tar,2,CVE-2099-2,", f"b,zip,1,{CVE},", f"c,zip,1,PYSEC-1,{CVE} {GHSA}"]
    old, new = (write(f"{len(s)}.csv", FOUND + ",\n".join(s) + ",\n") for s in (old, new))
    key, out = marked(detectrank.draft_key(old), tmp_path / "key.csv"), tmp_path / "new.csv"
    update = detectrank.update_key(key, new, out=out)
    assert (update.added, update.changed) == (["finding-4"], ["finding-1"])
    scored = score(new, out)
    assert [scan.ledger[0].cases for scan in scored.scans] == [("finding-3",)] * 3


@pytest.mark.parametrize(
    ("key", "report"),
    [
        ("file,line,vulnerable\nmain.tf,70,true\n", SECRETS["ggshield"]),
        ("file,line,category,vulnerable\nmain.tf,70,tags,true\n", CHECKS["checkov"]),
        ("file,resource,vulnerable\nmain.tf,other,true\n", CHECKS["kics"]),
        ("file,line,cwe,vulnerable\nmain.tf,70,89,true\n", PACKAGES["snyk"]),
        (f"{PACKAGE_KEY}zip,1.0.0,CVE-2099-2,true\n", PACKAGES["grype"]),
        (f"{PACKAGE_KEY}zip,1.0.0,CVE-2099-2,true\n", SECRETS["trivy"]),
    ],
)
def test_an_updated_key_has_a_row_for_the_new_finding(write, tmp_path, key, report):
    report, once, twice = write("report", report), tmp_path / "1.csv", tmp_path / "2.csv"
    assert len(detectrank.update_key(write("key.csv", key), report, out=once).added) == 1
    assert fates(score(report, once)) == ["unmarked"]
    assert detectrank.update_key(once, report, out=twice).added == []


@pytest.mark.parametrize(
    ("heading", "cause"),
    [("library,version", "has no package"), ("package,pkg_ver", "may hold the packages' versions")],
)
def test_an_unknown_heading_does_not_widen_a_case_to_every_package_or_version(
    cli, write, heading, cause
):
    key = write("key.csv", f"{heading},advisory,vulnerable\ntar,2,{CVE},true\n")
    assert cause in cli("compare", write("r", PACKAGES["grype"]), "--truth", key).refusal


def test_the_marking_page_says_which_check_or_advisory_a_row_is_about(cli, write, tmp_path):
    key, page = tmp_path / "key.csv", tmp_path / "page.html"
    write("code/main.tf", "\n" * 9)
    cli("key", "draft", write("a", CHECKS["kics"]), write("b", PACKAGES["grype"]), "--out", key)
    assert cli("key", "review", key, "--source", tmp_path / "code", "--out", page).status == 0
    subjects = re.findall(r'"category": ?"(.*?)"', page.read_text())
    assert sorted(subjects) == [CVE, "KMS Key Rotation"]
