import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import detectrank
from tests.scanning import KEY_HEADER, result, sarif, score

KEY = KEY_HEADER + "a,src/a.py,10,89,true\nb,src/a.py,20,89,false\nc,src/a.py,30,89,\n"
HIT = ("src/a.py", 10, 89)


@pytest.mark.parametrize(
    ("options", "by_rule", "rows"),
    [
        ({}, {"R89": 3, "R22": 1, "RNone": 1}, 3),
        ({"complete_key": True}, {"R89": 1, "RNone": 1}, 1),
        ({"match": "realvuln", "line_tolerance": 0}, {"R89": 1, "RNone": 1}, 1),
    ],
)
def test_what_is_neither_matched_nor_a_false_alarm_is_unjudged(write, options, by_rule, rows):
    judged = HIT, HIT, ("src/a.py", 20, 89), result("src/z.py", 9, 89, kind="pass")
    outside = ("src/z.py", 1, 89), ("src/z.py", 1, 89), ("src/a.py", 10, 22)
    report = sarif(*judged, *outside, ("src/a.py", 30, 89), ("src/a.py", 10, None))
    (scan,) = score(write("r.sarif", report), write("key.csv", KEY), **options).scans
    assert (scan.unjudged_by_rule, scan.unjudged) == (by_rule, sum(by_rule.values()))
    assert len(scan.settings[0].unjudged) == rows


def test_a_stricter_setting_leaves_fewer_rows_to_mark(write):
    report = sarif(
        result(*HIT, level="error"),
        result("src/a.py", 20, 89, level="warning"),
        result("src/a.py", 30, 89, level="error"),
        result("src/a.py", 40, 89, level="note"),
    )
    (scan,) = score(write("r.sarif", report), write("key.csv", KEY)).scans
    assert {each.name: len(each.unjudged) for each in scan.settings} == {
        "all findings": 2,
        "severity error or above": 1,
    }


FINDINGS = st.lists(
    st.tuples(
        st.sampled_from(["src/a.py", "src/z.py"]),
        st.integers(1, 2),
        st.sampled_from([22, 23, 36, 79, 327, 328]),
    ),
    max_size=8,
)


@given(FINDINGS, FINDINGS)
def test_tools_share_the_rows_that_a_draft_would_merge(ours, theirs):
    rows = [("A", *each) for each in (HIT, *ours)]
    rows += [("B", f"/build/{file}", line, cwe) for file, line, cwe in (HIT, *theirs)]
    reports = [pl.DataFrame(rows, ["tool", "file", "line", "cwe"], orient="row")]
    key = pl.DataFrame({"file": [HIT[0]], "line": [10], "cwe": [89], "vulnerable": [True]})
    a, b = (scan.settings[0].unjudged for scan in score(reports, key).scans)
    found_by = [row.found_by for row in detectrank.draft_key(reports).rows if row.line != 10]
    assert [len(a - b), len(b - a), len(a & b)] == list(map(found_by.count, ("A", "B", "A + B")))
