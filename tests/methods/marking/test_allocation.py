"""Which rows to mark next."""

import csv
import io
from collections import Counter

import numpy as np
import pytest

import detectrank
from tests.drafts import KnownDraft


def strata_of(draft, ids):
    found_by = {row["id"]: row["found_by"] for row in draft.rows}
    return Counter(found_by[name] for name in ids)


def test_a_draft_of_too_many_tools_is_refused():
    draft = [
        {"file": "a.py", "line": at + 1, "cwe": 89, "vulnerable": None, "found_by": f"t{at}"}
        for at in range(201)
    ]
    with pytest.raises(detectrank.InputError, match="200 tools"):
        detectrank.next_rows(draft)


def test_every_unmarked_row_comes_once_whatever_the_keys_order():
    draft = KnownDraft.of(("a", 40, 20), ("b", 30, 5), ("ab", 30, 25))
    marked = draft.pick("a", 3, 3)
    order = detectrank.next_rows(draft.key(marked), 1000)
    assert sorted(order + marked) == sorted(draft.ids())
    assert detectrank.next_rows(draft.key(marked)[::-1], 10) == order[:10]
    assert detectrank.next_rows(draft.key(draft.ids()), 10) == []


def test_marks_go_to_where_the_leaders_differ_by_the_size_of_the_stratum():
    draft = KnownDraft.of(("a", 400, 200), ("b", 400, 200), ("ab", 1200, 600))
    picked = strata_of(draft, detectrank.next_rows(draft.key(), 100))
    assert picked["a"] == pytest.approx(picked["b"], abs=8)
    assert 2 <= picked["a + b"] < 30  # a plain sample would give it 60


def test_a_stratum_whose_marks_agree_gets_fewer():
    draft = KnownDraft.of(("a", 500, 250), ("b", 500, 500))
    key = draft.key(draft.pick("a", 15, 15) + draft.pick("b", 30, 0))
    picked = strata_of(draft, detectrank.next_rows(key, 100))
    assert picked["a"] > 3 * picked["b"]


def test_a_tool_that_is_far_behind_draws_few_marks():
    draft = KnownDraft.of(("a", 300, 240), ("b", 300, 230), ("c", 300, 0))
    key = draft.key(draft.pick("a", 8, 2) + draft.pick("b", 8, 2) + draft.pick("c", 0, 10))
    assert strata_of(draft, detectrank.next_rows(key, 90))["c"] < 10


def test_each_row_of_a_stratum_has_one_chance_and_weaknesses_get_their_share():
    picked = np.zeros(40)
    for trial in range(100):
        draft = KnownDraft([])
        for at in range(40):
            draft.add(f"{trial}-{at}", True, 79 if at < 6 else 89, [("a", "r", "low")])
        rows = [int(name.split("-")[1]) for name in detectrank.next_rows(draft.key(), 10)]
        assert sum(row < 6 for row in rows) in (1, 2)
        picked[rows] += 1
    assert picked[:6].mean() == pytest.approx(25, abs=3)
    assert 10 < picked.min() <= picked.max() < 42


def test_rows_that_no_tool_raised_come_first():
    draft = KnownDraft.of(("a", 50, 20))
    added = {"id": "pen", "file": "x.py", "line": 1, "cwe": 89, "vulnerable": None}
    assert detectrank.next_rows([*draft.key(), added], 1) == ["pen"]


def test_no_row_is_offered_whose_code_is_gone_or_whose_case_has_another(write):
    key = write(
        "key.csv",
        "id,file,line,cwe,vulnerable,found_by,row_status,same_as\n"
        "gone,a.py,1,89,,x,retired,\nedited,a.py,2,89,,x,changed,\n"
        "sink,a.py,3,89,,x,,source\nsource,a.py,4,89,,x,,\n",
    )
    assert sorted(detectrank.next_rows(key, 9)) == ["edited", "source"]


def test_the_command_lists_the_rows_without_their_tools(cli, write):
    rows = "".join(f"r{at},a.py,{at + 1},89,,Bandit,B608\n" for at in range(9))
    key = write("key.csv", f"id,file,line,cwe,vulnerable,found_by,rules\n{rows}")
    run = cli("key", "next", key, "--count", 4)
    listed = [row["id"] for row in csv.DictReader(io.StringIO(run.out))]
    assert listed == detectrank.next_rows(key, 4)
    assert "Bandit" not in run.out and "B608" not in run.out
    assert "4 of 9 unmarked" in run.err
    assert "--count" in cli("key", "next", key, "--count", 0).refusal
