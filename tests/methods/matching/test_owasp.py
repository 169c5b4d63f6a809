"""The expected values are those of the readers in OWASP's BenchmarkUtils, commit e090ef0."""

import json

import pytest

from tests.readers.reports.vendor_samples import COVERITY, FORTIFY, FVDL, VERACODE
from tests.scanning import counts, result, sarif, score

TEST = "BenchmarkTest00001.java"


def owasp_key(write, cwe):
    header = "# test name, category, real vulnerability, cwe\n"
    return write("expectedresults.csv", f"{header}BenchmarkTest00001,kind,true,{cwe}\n")


def in_test(sample, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        sample = sample.replace(old, new)
    return sample.replace("a.py", TEST)


def by_rule(tool, rule, name=None, cwe=None):
    return sarif(result(TEST, 1, cwe, ruleId=rule), tool=tool, rules=[{"id": rule, "name": name}])


def fortify(category):
    return in_test(FORTIFY, "SQL Injection: Persistence", category)


def fortify_sarif(name):
    return by_rule("MicroFocus Fortify", "9C5BD1B5", f"Security Features/{name}")


def sonar(kind="issues", **fields):
    return json.dumps({kind: [{"component": f"shop:{TEST}", **fields}]})


def obsolete(call):
    subtype = "Obsolete</Type><Subtype>Deprecated by ESAPI</Subtype>"
    named = f'<Def key="PrimaryCall.name" value="{call}"/><Trace>'
    return in_test(FVDL, "SQL Injection</Type>", subtype, "<Trace>", named)


CASES = {
    "contrast": (by_rule("Contrast Scan", "crypto-bad-mac"), 328, True),
    "contrast source": (by_rule("Contrast Scan", "OPT.JAVA.SEC_JAVA.UnsafeCookieRule"), 614, True),
    "contrast padding": (by_rule("Contrast Scan", "InadequatePaddingRule", cwe=327), 327, False),
    "cognium": (by_rule("cognium", "trust_boundary"), 501, True),
    "fortify": (fortify("Weak Encryption: Insufficient Key Size"), 327, True),
    "fortify mode": (fortify("Weak Encryption: Insecure Mode of Operation"), 327, False),
    "fortify validation": (fortify("Cross-Site Scripting: Poor Validation"), 79, False),
    "fortify redirect": (fortify("Open Redirect"), 601, False),
    "fortify sarif": (fortify_sarif("Cookie Security/Cookie not Sent Over SSL"), 614, True),
    "fortify sarif cookie": (fortify_sarif("Cookie Security/Persistent Cookie"), 614, False),
    "fortify over its cwe": (in_test(FVDL, "SQL Injection", "Path Manipulation"), 22, True),
    "fortify random": (obsolete("nextInt()"), 330, True),
    "fortify obsolete": (obsolete("getSession()"), 330, False),
    "veracode": (in_test(VERACODE, 'cweid="89"', 'cweid="331"'), 330, True),
    "veracode hash": (in_test(VERACODE, 'cweid="89"', 'cweid="327"'), 328, True),
    "coverity": (in_test(COVERITY, '"89"', '"94"'), 643, True),
    "coverity 2": (in_test(COVERITY, '"89"', "null"), 89, True),
    "sonar random": (sonar(rule="java:S2245"), 330, True),
    "sonar hash": (sonar(rule="java:S4790"), 328, True),
    "sonar protocol": (sonar(rule="java:S4423"), 327, False),
    "sonar hotspot": (
        sonar("hotspots", ruleKey="java:S4507", securityCategory="insecure-conf"),
        *(614, True),
    ),
    "a table from fortify": (f"tool,file,cwe\nFortify,{TEST},89\n", 89, True),
}


@pytest.mark.parametrize("name", CASES)
def test_a_finding_counts_as_the_official_scorer_has_it(write, name):
    report, cwe, is_caught = CASES[name]
    scored = score(write("report", report), owasp_key(write, cwe), accept_unmatched=True)
    assert counts(scored)["tp"] == is_caught


@pytest.mark.parametrize(
    ("report", "caught"), [("ptai.sarif", 3), ("opentaint.sarif", 2), ("wapiti.json", 2)]
)
def test_remaps(shared, report, caught):
    folder = shared / "cases/formats/owasp-remaps"
    assert counts(score(folder / report, folder / "expectedresults-1.2.csv"))["tp"] == caught


def test_a_scorecard_is_not_remapped_a_second_time(write):
    rows = "test name,real vulnerability,cwe,identified by tool\nBenchmarkTest00001,true,327,true\n"
    assert counts(score(write("Scorecard_for_Bearer.csv", rows), owasp_key(write, 327)))["tp"] == 1


def test_a_users_map_outweighs_the_scorers_table(write):
    report, key = write("r", fortify("Open Redirect")), owasp_key(write, 601)
    assert counts(score(report, key, rule_map={"Open Redirect": 601}))["tp"] == 1


def test_other_policies_use_the_built_in_map_of_a_vendors_tool(write):
    key = write("key.csv", f"file,line,cwe,vulnerable\n{TEST},1,601,true\n")
    assert counts(score(write("r", fortify_sarif("Open Redirect")), key))["tp"] == 1


def test_a_built_in_map_does_not_multiply_a_finding_under_realvuln(write):
    key = write("key.csv", f"file,line,cwe,vulnerable\n{TEST},1,338,true\n")
    found = counts(score(write("r", sonar(rule="java:S2245", line=1)), key, match="realvuln"))
    assert (found["tp"], found["fp"]) == (1, 0)
