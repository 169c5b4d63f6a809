import numpy as np
import polars as pl
import pytest

import detectrank
from detectrank import limits
from detectrank.model.evaluation import Counts

ROWS = 30
ATTACK = np.arange(ROWS) < 15
ALARM = (np.arange(ROWS) < 12) | (np.arange(ROWS) >= 28)
RIGHT = Counts(tp=12, fp=2, fn=3, tn=13)


def compared(*tables, **options):
    return detectrank.compare(*tables, intervals=False, as_reported=True, **options)


def table(**columns):
    return pl.DataFrame({"label": np.where(ATTACK, "attack", "benign"), **columns})


def said(result):
    return " ".join(result.caveats)


@pytest.mark.parametrize(
    ("run", "counts"),
    [
        ("labels-coding/zero_is_attack.csv --positive 0", {"ids": (50, 5, 10, 100)}),
        ("labels-coding/minus_one.csv --positive=-1", {"forest": (18, 1, 2, 19)}),
        ("outlier-signs/outlier_signs.csv --positive=-1", {"iforest": (12, 2, 3, 13)}),
        ("kdd-codes/kdd_codes.csv --negative 1", {"forest": (12, 2, 3, 13)}),
        (
            "cic-other-class/cic_other_class.csv --negative BENIGN",
            {"tree": (8, 6, 7, 9), "forest": (12, 2, 3, 13)},
        ),
        ("no-answer/timeout_cell.csv", {"guard_a": (12, 4, 8, 16), "guard_b": (19, 0, 1, 20)}),
        ("no-answer/verdict_words.csv", {"waf_a": (12, 4, 8, 16), "waf_b": (20, 0, 0, 20)}),
        ("no-answer/unknown_label.csv", {"ids": (18, 0, 2, 20)}),
        ("latency/latency.csv", {"blocked": (14, 2, 6, 18)}),
        ("long-table/long_layout.csv", {"waf_a": (19, 1, 1, 19), "waf_b": (5, 9, 15, 11)}),
        ("matrix/matrix.csv", {"matrix": (6, 2, 1, 11)}),
    ],
)
def test_real_layouts_give_their_counts(cli, shared, run, counts):
    file, *options = run.split()
    run = cli("compare", shared / "cases/misreads" / file, *options, "--json", "--no-intervals")
    assert {tool["name"]: tuple(tool["counts"].values()) for tool in run.json["tools"]} == counts


@pytest.mark.parametrize(
    ("run", "names", "auc"),
    [
        ("saved-twice/saved_twice.csv", ["score"], 0.88),
        (
            "unsw-two-truths/unsw_two_truths.csv --label attack_cat --negative Normal",
            ["score"],
            0.88,
        ),
        ("pycaret-output/pycaret_output.csv", ["prediction_label", "prediction_score"], 0.88),
        ("pandas-index/shuffled.parquet", ["signatures", "anomaly", "classifier"], 0.914),
    ],
)
def test_real_layouts_give_their_auc(cli, shared, run, names, auc):
    file, *options = run.split()
    run = cli("compare", shared / "cases/misreads" / file, *options, "--json", "--no-intervals")
    assert [tool["name"] for tool in run.json["tools"]] == names
    assert run.json["tools"][-1]["metrics"]["auc"] == pytest.approx(auc, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("X", np.random.default_rng(0).permutation(ROWS) + 1, "row numbers"),
        ("Unnamed: 0.1", np.arange(ROWS) * 7, "row numbers"),
        ("PacketID", np.arange(ROWS) // 2 * 7, "row numbers"),
        ("ts", np.arange(ROWS) / 7, "time"),
        ("seen", 1.7e12 + np.arange(ROWS) * 3.5, "time"),
        ("responseTimeMs", np.arange(ROWS) * 3, "time"),
        ("waf_latency", np.arange(ROWS) / 7, "time"),
        ("is_attack", ATTACK, "the truth again"),
        ("label_encoded", ~ATTACK * 1, "the truth again"),
        ("attack_cat", np.where(ATTACK, np.arange(ROWS) % 2 * 8, 6), "the truth again"),
        ("y_true", ALARM * 1, "the truth again"),
        ("status", np.where(ALARM, "ok", "error"), "text"),
        ("payload", ["3.14", *(f"q={row}" for row in range(1, ROWS))], "text"),
    ],
)
def test_a_column_that_is_no_detector_is_left_out_and_named(name, cells, why):
    result = compared(table(ids=ALARM, **{name: cells}))
    assert [tool.name for tool in result.tools] == ["ids"]
    assert f"Columns scored: 'ids'. Left out: '{name}' ({why}" in said(result)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("rank", np.arange(ROWS)),
        ("anomaly_index", np.arange(ROWS) * 2),
        ("time_series_model", np.arange(ROWS) / 7),
        ("latency_score", np.arange(ROWS) / 7),
        ("runtime", ALARM * 1),
        ("malicious", ALARM * 1),
        ("predicted_label", ATTACK * 1),
        ("true_shield", ALARM * 1),
        ("forest", np.linspace(0.5, 1, ROWS)),
    ],
)
def test_a_detector_with_a_misleading_name_or_range_is_kept(name, cells):
    result = compared(table(ids=ALARM, **{name: cells}))
    assert [tool.name for tool in result.tools] == ["ids", name]
    assert "confidence" not in said(result)


@pytest.mark.parametrize("name", ["ts", "index", "y_true", "weight"])
def test_score_overrides_every_rule(name):
    (tool,) = compared(table(**{name: ROWS - np.arange(ROWS)}), score=name).tools
    assert tool.metrics["auc"] == 1


def test_a_perfect_column_is_kept_with_a_warning():
    assert "equals the label" in compared(table(mine=ATTACK)).tools[0].problems[0]


@pytest.mark.parametrize(
    ("alarm", "quiet", "silent"),
    [("DENY", "allow", "Error: 429"), ("1", "0", ""), ("True", "False", "timed out")],
)
def test_a_missing_answer_is_no_alarm_and_is_counted(write, alarm, quiet, silent):
    answers = np.where(ALARM, alarm, quiet).astype(object)
    answers[[13, 20]] = silent
    (tool,) = compared(write("t.csv", table(guard=answers.tolist()).write_csv())).tools
    assert tool.counts == RIGHT
    assert tool.problems == ["It gave no answer on 2 events, counted as no alarm."]


def test_an_unclear_answer_is_refused_by_name():
    answers = [*np.where(ALARM, "block", "allow")[:-1], "challenge"]
    with pytest.raises(detectrank.InputError, match="whether 'challenge' is an alarm"):
        compared(table(waf=answers, ids=ALARM))


def test_zero_as_the_attack_turns_predictions_once_and_no_column_of_alarms():
    given = {"label": ~ATTACK * 1, "model": ~ALARM * 1, "blocked": ALARM * 1}
    for options in ({}, {"lower_for": ["model"]}):
        assert [t.counts for t in compared(given, positive=0, **options).tools] == [RIGHT] * 2


def test_a_severity_is_not_taken_for_a_class():
    given = {"label": ATTACK * 1, "severity": np.where(ATTACK, [2, 3, 1] * 10, [0, 0, 1] * 10)}
    assert not compared(given, negative=0).tools[0].yes_or_no


def test_confidence_that_cannot_be_turned_is_left_out():
    result = compared(table(verdict=ALARM, confidence=np.tile([0.3, 0.9], 15)))
    assert "'confidence' (confidence in the predicted class)" in said(result)
    alone = compared(table(confidence=np.tile([0.6, 0.9], 15)))
    assert "confidence in the predicted class" in alone.tools[0].problems[0]


def test_an_unknown_label_is_no_attack_unless_it_is_named():
    given = {"label": ["ok", "dos", "Unknown", "Unknown"], "s": [0.1, 0.9, 0.8, None]}
    result = compared(given, negative="ok")
    assert result.tools[0].counts == Counts(1, 0, 0, 1)
    assert "2 rows labelled 'Unknown'" in said(result)
    given["s"][3] = 0.7
    assert compared(given, positive=["dos", "Unknown"]).tools[0].counts.tp == 3


@pytest.mark.parametrize("seed", range(3))
def test_neither_size_nor_order_changes_a_role(write, monkeypatch, seed):
    rows = pl.concat([table(guard=np.where(ALARM, "1", "0"), note=["7"] * ROWS)] * 80)
    late = pl.concat([table(guard=["timeout"] * ROWS, note=["seen"] * ROWS)] * 90)
    rows = pl.concat([rows, late]).with_row_index("n2")
    rows = rows.sample(fraction=1, shuffle=True, seed=seed) if seed else rows
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100 if seed == 1 else 10**6)
    result = compared(write("t.csv", rows.write_csv()))
    assert [(tool.name, tool.counts.tp) for tool in result.tools] == [("guard", 12 * 80)]
    assert "Left out: 'n2' (row numbers or ids); 'note' (text)." in said(result)


def test_two_tools_fit_a_screen_with_all_that_was_left_out(cli, write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    rows = table(a=ALARM, b=np.roll(ALARM, 3), ts=np.arange(ROWS), y=ATTACK, weight=[2] * ROWS)
    lines = cli("compare", write("t.csv", rows.with_row_index().write_csv())).out.splitlines()
    assert len(lines) <= 24
    assert "Weights: 'weight'. Left out: 'y' (the truth again)" in " ".join(lines)


@pytest.mark.parametrize("cell", ["0,5", "50 %", " 5e-1 ", "\uff10\uff0e\uff15"])
def test_a_score_in_any_usual_spelling_is_a_number(write, cell):
    (tool,) = compared(write("t.tsv", f"label\ts\n1\t{cell}\n0\t0\n")).tools
    assert tool.threshold == 0.5


def test_an_infinite_confidence_is_refused():
    with pytest.raises(detectrank.InputError, match="infinite"):
        compared(table(verdict=ALARM, confidence=[*np.tile([0.6, 0.9], 15)[1:], np.inf]))
