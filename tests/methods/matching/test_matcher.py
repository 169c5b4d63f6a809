import random
from operator import attrgetter

import pytest

from detectrank.methods.matching.policies import POLICIES
from tests.scanning import KEY_HEADER, result, sarif, score

KEY = KEY_HEADER + "a,a.py,10,89,true\nb,a.py,50,89,false\nc,a.py,90,89,\n"


def test_the_table_tells_runs_rules_and_grades_apart(write):
    first = sarif(
        result("a.py", 10, 89, ruleId="sql", level="error"),
        result("a.py", 50, 89, ruleId="raw", level="note"),
    )
    second = sarif(
        result("a.py", 90, 89, ruleId="sql", level="note"),
        result("a.py", 70, 89, ruleId="raw", level="note"),
        result("a.py", 10, 89, ruleId="raw", level="note", kind="pass"),
    )
    write("1.sarif", first)
    reports = [f"tool={write('2.sarif', second).parent}/*.sarif"]
    (scan,) = score(reports, write("key.csv", KEY), complete_key=True).scans
    assert [(m.run, m.rule, m.grade[0], m.cases, m.fate, m.counts_as) for m in scan.table.rows] == [
        (0, "sql", "error", (0,), "caught", "flag"),
        (0, "raw", "note", (1,), "false-alarm", "flag"),
        (1, "sql", "note", (2,), "unmarked", "unjudged"),
        (1, "raw", "note", (), "other-line", "stray"),
        (1, "raw", "note", (), "passed", "nothing"),
    ]
    assert [entry.cases for entry in scan.ledger] == [("a",), ("b",), ("c",), (), ()]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("match", ["exact", "realvuln"])
def test_the_table_gives_what_a_scan_with_fewer_rules_would(write, match, seed):
    pick = random.Random(seed)
    rows = (
        f"c{n},a.py,{pick.randrange(1, 60)},{pick.choice((79, 89))},{n % 2}\n" for n in range(12)
    )
    key = write("key.csv", KEY_HEADER + "".join(rows))
    findings = [
        result("a.py", pick.randrange(1, 80), pick.choice((79, 89)), ruleId=pick.choice("xyz"))
        for _ in range(60)
    ]

    def scan(rules):
        report = write("r.sarif", sarif(*(each for each in findings if each["ruleId"] in rules)))
        return score(report, key, match=match, complete_key=True).scans[0]

    counted = [row for row in scan("xyz").table.rows if row.counts_as in ("flag", "stray")]
    outcome_of = POLICIES[match].how_many.outcomes(counted, by=attrgetter("rule"))
    for rules in ("x", "yz", "xyz"):
        alone = scan(rules).settings[0]
        assert outcome_of(set(rules)) == (set(alone.flagged.nonzero()[0]), alone.strays)


def test_a_case_with_a_file_and_a_url_is_found_at_either(write):
    key = write("key.csv", "id,file,line,url,cwe,vulnerable\na,a.py,10,/find,89,true\n")
    reports = write("s.sarif", sarif(("a.py", 10, 89))), write("d.csv", "url,cwe\n/find?q=1,89\n")
    assert [scan.findings for scan in score(reports, key).scans] == [{"total": 1, "caught": 1}] * 2
