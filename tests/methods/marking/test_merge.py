"""Two people's marks as one key."""

import csv

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import detectrank
from detectrank.methods.marking.merge import kappa

MINE = """id,file,line,cwe,vulnerable,found_by,remark
1,a.py,1,89,true,x,reachable
2,a.py,2,89,true,x,mine
3,a.py,3,89,,x,
4,a.py,4,89,false,x,
5,a.py,5,89,,x,
6,a.py,6,89,false,x,same
"""
YOURS = """ID;Path;Line;CWE;Vulnerable;found_by;Notes;Ticket
6;a.py;6;89;FP;x;same;
1;a.py;1;89;yes;x;;SEC-1
2;a.py;2;89;no;x;yours;
3;a.py;3;89;yes;x;;
4;a.py;4;89;;x;;
5;a.py;5;89;;x;;
pen;b.py;9;22;yes;;by hand;
"""


@pytest.fixture
def keys(write):
    return write("mine.csv", MINE), write("yours.csv", YOURS)


def test_marks_remarks_rows_and_columns_are_all_kept(cli, keys, tmp_path):
    run = cli("key", "merge", *keys, "--out", out := tmp_path / "both.csv")
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [(r["id"], r["file"], r["vulnerable"], r["remark"], r["Ticket"]) for r in rows] == [
        ("1", "a.py", "true", "reachable", "SEC-1"),
        ("2", "a.py", "", "mine | yours", ""),
        ("3", "a.py", "yes", "", ""),
        ("4", "a.py", "false", "", ""),
        ("5", "a.py", "", "", ""),
        ("6", "a.py", "false", "same", ""),
        ("pen", "b.py", "yes", "by hand", ""),
    ]
    assert rows[1]["dispute"] == "mine.csv: true; yours.csv: false"
    assert "agree on 2 of the 3 rows that both marked (66.7%); Cohen's kappa is 0.40" in run.out
    assert "2, a.py:2: true in mine.csv, false in yours.csv" in run.out
    assert detectrank.next_rows(out, 5) == ["2", "5"]


def test_marks_that_both_started_with_are_no_agreement(keys, write, tmp_path):
    base = write("base.csv", "id,file,line,cwe,vulnerable\n1,a.py,1,89,true\n2,a.py,2,89,\n")
    found = detectrank.merge_keys(*keys, out=tmp_path / "both.csv", base=base)
    assert (found.marked_by_both, found.agreed, found.marked) == (2, 1, 5)


def test_keys_of_different_drafts_are_refused_and_no_key_is_written_over(cli, keys, write):
    other = write("other.csv", MINE.replace("3,a.py,3", "3,c.py,3"))
    out = other.with_name("both.csv")
    assert "'c.py:3'" in cli("key", "merge", keys[0], other, "--out", out).refusal
    assert not out.exists()
    assert "exists" in cli("key", "merge", *keys, "--out", keys[0]).refusal
    assert keys[0].read_text() == MINE


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_cohens(seed):
    own, noise = np.random.default_rng(seed).random((2, 40)) < [[0.6], [0.25]]
    pairs = list(zip(own.tolist(), (own ^ noise).tolist(), strict=True))
    assert kappa(pairs) == pytest.approx(cohen_kappa_score(own, own ^ noise))


def test_kappa_is_undefined_when_all_marks_are_alike():
    assert kappa([(True, True)] * 3) is None
