"""Reports and rule maps in the forms that people really hand in."""

import pytest

from detectrank.model.locations import shown_rule
from tests.scanning import KEY_HEADER, counts, flagged, sarif, score

KEY = (
    KEY_HEADER
    + "a,src/main/java/org/Cart.java,44,89,true\nb,src/main/java/org/Cart.java,90,89,false\n"
)
FOUND = {"tp": 1, "fp": 0, "fn": 0, "tn": 1}


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (
            '<BugCollection><file classname="org.Cart"><BugInstance type="SQL_INJECTION_JDBC" '
            'priority="Normal" category="SECURITY" lineNumber="44"/></file></BugCollection>',
            FOUND,
        ),
        (
            "filename,test_name,test_id,issue_cwe,line_number,line_range\n"
            "./org/Cart.java,sql,B608,https://cwe.mitre.org/data/definitions/89.html,44,[44]\n",
            FOUND,
        ),
        ('{"results": []}\n', FOUND | {"tp": 0, "fn": 1}),
    ],
)
def test_other_layouts_are_read(write, report, expected):
    assert counts(score(write("report", report), write("key.csv", KEY))) == expected


def test_a_long_log_before_the_report_is_blamed(cli, write):
    report = write("scan.sarif", "Warning: skipped one file, as it is not text.\n" * 400 + sarif())
    refusal = cli("compare", report, "--truth", write("key.csv", KEY)).refusal
    assert "scan.sarif: there is other text" in refusal


@pytest.mark.parametrize(
    ("row", "said"), [("Scan,R89", False), ("Scan,R1", True), ("Other,R89", True)]
)
def test_a_rule_map_that_matches_nothing_says_so(cli, write, row, said):
    report = write("r.sarif", sarif(("org/Cart.java", 44, 89)))
    rules = "--rule-map", write("map.csv", f"tool,rule,cwe\n{row},89\n")
    compared = cli("compare", report, "--truth", write("key.csv", KEY), *rules).out
    for text in (compared, cli("key", "draft", report, *rules).err):
        assert ("The rule map matches no finding" in text) == said


@pytest.mark.parametrize(
    ("rule", "shown"),
    [
        ("home.alice.acme.rules.sqli", "sqli"),
        ("builds.group.acme.sqli", "sqli"),
        ("root.acme.sqli", "sqli"),
        ("C.Users.alice.acme.sqli", "sqli"),
        ("ci.acme.semgrep-rules.python.sqli", "python.sqli"),
        ("/home/alice/acme/sqli.yml", "sqli.yml"),
        ("python.lang.security.audit.eval", "python.lang.security.audit.eval"),
        ("js/sql-injection", "js/sql-injection"),
        ("A.1.2", "A.1.2"),
    ],
)
def test_a_rule_is_shown_without_its_folders(rule, shown):
    assert shown_rule(rule) == shown


def test_a_rule_map_may_name_a_rule_as_it_is_shown(write):
    report = write("r.csv", "file,line,rule\norg/Cart.java,44,home.alice.acme.sqli\n")
    assert flagged(score(report, write("key.csv", KEY), rule_map={"sqli": 89})) == ["a"]


def test_no_output_holds_a_password_a_token_or_a_private_folder(cli, write, tmp_path):
    report = write(
        "r.csv",
        """file,url,line,cwe,rule
/home/HIDE/HIDE/app/orders.py,,12,89,home.HIDE.HIDE.rules.sqli
/builds/HIDE/x.py,,12,89,builds.HIDE.proj.rules.sqli
/root/y.py,,12,89,root.HIDE.rules.sqli
,https://admin:HIDE/HIDE@shop.test/a?token=HIDE,,89,r
,https://admin:HIDE#x@shop.test/a;jsessionid=HIDE,,89,r
,https://chat.test/services/Zq8xK2mP9vHIDE4TnW7bYc3HdF,,798,r
\\\\fileserver\\HIDE\\z.py,,3,89,r
""",
    )
    key = write(
        "key.csv",
        "id,file,url,line,cwe,vulnerable\na,/home/HIDE/HIDE/app/orders.py,,12,89,true\n"
        "c,,https://admin:HIDE@shop.test/a?token=HIDE,,89,true\n",
    )
    runs = [cli(command, report, "--truth", key, "--json") for command in ("compare", "explain")]
    for run in (*runs, cli("key", "draft", report)):
        assert (run.status, "HIDE" in run.out + run.err) == (0, False)


def test_a_full_stop_makes_no_other_tool(write):
    rows = "A,org/Cart.java,44,r\nA,org/Cart.java,1,r\nA.,org/Cart.java,90,r\n"
    report, rules = (
        write("r.csv", f"tool,file,line,rule\n{rows}"),
        write("m.csv", "tool,rule,cwe\nA.,r,89\n"),
    )
    scored = score(report, write("key.csv", KEY), rule_map=rules)
    assert (len(scored.scans), flagged(scored)) == (1, ["a", "b"])
