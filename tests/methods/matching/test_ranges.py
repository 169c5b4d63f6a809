import random

import pytest

import detectrank
from tests.readers.reports.samples import SAMPLES
from tests.scanning import KEY_HEADER, flagged, read, score

KEY = KEY_HEADER + "a,q.go,14,89,true\nb,q.go,40,89,false\nc,q.go,16,79,true\n"


@pytest.mark.parametrize(
    ("lines", "options", "expected"),
    [
        ("12-15", {}, ["a"]),
        ("12-20", {"match": "exact"}, ["a"]),
        ("12-13", {}, []),
        ("12-13", {"line_tolerance": 1}, ["a"]),
        ("15-40", {"line_tolerance": 1}, ["b"]),
        ("1-99", {}, []),
        ("14-99", {}, ["a"]),
        ("1-15", {"match": "realvuln"}, []),
    ],
)
def test_a_range_counts_unless_it_spans_several_cases(write, lines, options, expected):
    report = write("r.csv", f"file,line,cwe\nq.go,{lines},89\n")
    assert flagged(score(report, write("key.csv", KEY), **options)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_ranges_match_as_an_obvious_search_does(write, seed):
    draw = random.Random(seed)
    cases = {line: line + draw.randrange(4) for line in draw.sample(range(1, 200), 25)}
    found = [(line, line + draw.randrange(12)) for line in draw.sample(range(1, 200), 40)]
    key = "".join(f"c{a},f.py,{a}-{b},89,true\n" for a, b in cases.items())
    report = "file,line,end_line,cwe\n" + "".join(f"f.py,{a},{b},89\n" for a, b in found)
    ledger = score(write("r.csv", report), write("key.csv", KEY_HEADER + key)).scans[0].ledger
    for (first, last), entry in zip(found, ledger, strict=True):
        covered = [a for a, b in cases.items() if a <= last and first <= b]
        expected = covered if len(covered) == 1 else [a for a in covered if a <= first]
        assert list(entry.cases) == [f"c{a}" for a in expected]


def test_explain_credits_the_range(write):
    report = write("r.csv", "file,line,cwe\nq.go,50-99,89\n")
    key = write("key.csv", KEY_HEADER + "far,q.go,90,89,true\n")
    assert detectrank.explain(report, truth=key, case="far").tools[0].cases[0].reason == "match"


@pytest.mark.parametrize(
    ("name", "old", "added"),
    [
        ("sarif", '"startLine"', '"endLine": 9, '),
        ("sarif", '"startLine"', '"endLine": 10, "endColumn": 1, '),
        ("semgrep", '"start"', '"end": {"line": 9, "col": 4}, '),
        ("bandit", '"line_number"', '"line_range": [6, 7, 8, 9], '),
        ("bearer", '"line_number"', '"source": {"start": 7, "end": 9}, '),
        ("pmd", "beginline", 'endline="9" '),
        ("spotbugs", 'start="7"', 'end="9" '),
        ("sonarqube", '"line"', '"textRange": {"startLine": 7, "endLine": 9}, '),
        ("gosec", "", ""),
        ("gitlab", '"start_line"', '"end_line": 9, '),
        ("trivy", '"StartLine"', '"EndLine": 9, '),
        ("gitleaks", '"StartLine"', '"EndLine": 9, '),
        ("ruff", '}, "message"', '"row": 9, "column": 2'),
    ],
)
def test_each_reader_gives_the_end_line(write, name, old, added):
    (finding,) = read(write("report", SAMPLES[name][0].replace(old, added + old))).findings
    assert (finding.line, finding.end_line) == (7, 9)


def test_bandits_range_may_start_before_its_line(write):
    report = SAMPLES["bandit"][0].replace('"line_number"', '"line_range": [5, 6, 7], "line_number"')
    key = write("key.csv", KEY_HEADER + "call,a.py,5,89,true\n")
    assert flagged(score(write("r.json", report), key)) == ["call"]
