import json

import numpy as np
import polars as pl
import pytest
from msgspec.structs import asdict
from sklearn import metrics as sk

import detectrank
from tests.simulated import figures, score_table


def test_every_small_score_table_gives_its_expected_result(cli, shared):
    folder = shared / "cases/scores"
    for case in json.loads((folder / "expected.json").read_text()):
        at = dict(case.get("at_threshold", {}))
        options = ["--threshold", repr(at.pop("threshold"))] if at else []
        run = cli("compare", folder / case["file"], "--json", *options)
        if "error" in case:
            assert case["error"] in run.refusal
            assert case["file"] in run.refusal
            continue
        (tool,) = run.json["tools"]
        for metric in case.keys() & tool["metrics"].keys():
            assert tool["metrics"][metric] == pytest.approx(case[metric], abs=1e-12), case["file"]
        assert not at or tool["counts"] == at


def test_the_published_paired_tests_and_best_threshold_are_reproduced(shared):
    folder = shared / "reference/scores"
    result = detectrank.compare(folder / "asah.csv", positive="Poor")
    tests = {test.tools: test for test in result.tests if test.test == "delong"}
    for entry in json.loads((folder / "expected.json").read_text())[:3]:
        tool = result.tool(entry["score"])
        assert tool.intervals["auc"] == pytest.approx(entry["delong_ci95"], abs=1e-8)
        if best := entry.get("best_youden"):
            assert tool.threshold == best["threshold_observed"]
            assert asdict(tool.counts).items() <= best.items()
        for pair in entry.get("delong_paired", []):
            sign = 1 if entry["score"] < pair["against"] else -1
            test = tests[(entry["score"], pair["against"])[::sign]]
            found = sign * test.z, test.p_value, test.covariance
            assert found == pytest.approx((pair["z"], pair["p_value"], pair["covariance"]))
            assert sorted(sign * end for end in test.interval) == pytest.approx(
                pair["difference_ci95"]
            )


@pytest.mark.parametrize("lower", [False, True])
def test_each_threshold_gives_its_counts_again(lower):
    table = score_table(decimals=15)
    for tool in detectrank.compare(table, lower_is_suspicious=lower).tools:
        scores = table[tool.name]
        flagged = scores <= tool.threshold if lower else scores >= tool.threshold
        cells = sk.confusion_matrix(table["label"], flagged).ravel().tolist()
        assert [tool.counts.tn, tool.counts.fp, tool.counts.fn, tool.counts.tp] == cells


def test_a_reversed_detector_is_reported_as_it_is_with_a_pointer():
    result = detectrank.compare(score_table(up=2, down=-2))
    assert result.tool("down").metrics["auc"] < 0.2
    assert "--lower-is-suspicious" in result.tool("down").problems[0]
    turned = detectrank.compare(score_table(up=2, down=-2), lower_is_suspicious="down")
    assert [tool.metrics["auc"] > 0.8 for tool in turned.tools] == [True, True]


def test_hard_predictions_keep_their_own_decisions_in_numbers_or_words(write):
    text = "label,numbers,words,never\nattack,0,normal,0\nattack,1,Attack,0\nnormal,1,attack,0\n"
    result = detectrank.compare(write("hard.csv", text + "normal,1,attack,0\n"))
    counts = [(tool.counts.tp, tool.counts.fp) for tool in result.tools]
    assert counts == [(1, 2), (1, 2), (0, 0)]
    assert not any(placing.cross_fitted for placing in result.rankings[0].order)


def test_many_attack_names_become_categories(write, cli):
    path = write("kinds.csv", "label,score\nok,1\nok,2\ndos,5\ndos,6\nprobe,0\nprobe,7\n")
    assert "'dos', 'ok', 'probe'" in cli("compare", path).refusal
    assert "--negative" in cli("compare", path, "--positive", "dos").refusal
    (tool,) = detectrank.compare(path, negative="OK", threshold=5).tools
    recalls = {part.name: part.metrics["recall"] for part in tool.categories}
    assert recalls == {"dos": 1, "ok": None, "probe": 0.5}


def test_scores_and_labels_in_separate_files_join_on_id(tmp_path):
    table = score_table().with_row_index("id")
    table.select("id", "label").write_csv(tmp_path / "labels.csv")
    for name in ("good", "fair"):
        scores = table.select("id", name).sample(fraction=1, shuffle=True, seed=1)
        scores.write_csv(tmp_path / f"{name}.csv")
    files = [tmp_path / "good.csv", tmp_path / "fair.csv"]
    expected = figures(detectrank.compare(table))
    assert figures(detectrank.compare(*files, tmp_path / "labels.csv")) == expected
    assert figures(detectrank.compare(files, truth=tmp_path / "labels.csv")) == expected


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ("id,score\na,1\nb,2\nc,3\n", "scores.csv, row 4, column 'id': 'c' has no label"),
        ("id,score\na,1\n", "labels.csv, row 3, column 'id': 'b' has no score"),
        ("id,score\na,1\nb,2\na,3\n", "scores.csv, row 4, column 'id': 'a' is a repeated id"),
        ("id,score\nb,nan\na,2\n", "scores.csv, row 2, column 'score'"),
    ],
)
def test_ids_that_do_not_join_are_refused(cli, write, scores, cause):
    labels = write("labels.csv", "id,label\na,1\nb,0\n")
    assert cause in cli("compare", write("scores.csv", scores), labels).refusal


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("label,score\n1,2\n0,\n", [], "row 3, column 'score': the cell is empty"),
        ("label,score\n1,2\n0,high\n", [], "row 3, column 'score': 'high' is not a number"),
        ("label,score\n1,2\n,1\n0,1\n", [], "row 3, column 'label': the cell is empty"),
        ("label,score,weight\n1,2,1\n0,1,-1\n", [], "row 3, column 'weight': '-1' is a negative"),
        ("label,score\n1,2\n0,1\n", ["--positive", "bad"], "no row has the label 'bad'"),
        ("label,score\n1,2\n0,1\n", ["--score", "other"], "no column 'other'"),
        ("label,score\n1,2\n0,1\n", ["--group", "host"], "no column 'host'"),
        ("label,score\n1,2\n0,1\n", ["--threshold", "other=1"], "no detector 'other'"),
        ("label,score\n1,2\n0,1\n", ["--threshold", "nan"], "--threshold is nan"),
        ("label,score\n1,2\n0,1\n", ["--base-rate", "5"], "between 0 and 1"),
        ("label,score,score\n1,2,1\n0,1,2\n", [], "more than one column"),
        ("label,note\n1,x\n0,z\n", [], "no column of scores"),
        ("id,score\n1,2\n0,1\n", [], "no column 'label'"),
        ("label,score\n1,9007199254740993\n0,9007199254740992\n", [], "beyond 15 digits"),
    ],
)
def test_bad_score_tables_are_refused(cli, write, text, options, cause):
    assert cause in cli("compare", write("scores.csv", text), *options).refusal


def test_weights_and_a_base_rate_agree_with_scikit_learn():
    table = score_table().with_columns(weight=np.random.default_rng(0).random(400))
    label, weight = table["label"].to_numpy(), table["weight"].to_numpy()
    shares = np.where(label, 0.01 / weight[label == 1].sum(), 0.99 / weight[label == 0].sum())
    tool = detectrank.compare(table, base_rate=0.01, partial_auc=0.2).tool("good")
    rows, options = (label, table["good"]), {"sample_weight": weight * shares}
    assert tool.metrics["auc"] == pytest.approx(sk.roc_auc_score(*rows, **options))
    precision = sk.average_precision_score(*rows, **options)
    assert tool.metrics["average_precision"] == pytest.approx(precision)
    partial = sk.roc_auc_score(*rows, max_fpr=0.2, **options)
    assert tool.metrics["partial_auc_mcclish"] == pytest.approx(partial)
    assert np.trapezoid(tool.curve.tpr, tool.curve.fpr) == pytest.approx(
        tool.metrics["auc"], abs=1e-4
    )
    assert tool.intervals.keys() == {
        name for name, value in tool.metrics.items() if value is not None
    }


@pytest.mark.parametrize("extra", ["none", "weight", "host"])
def test_reordering_rows_or_columns_changes_no_figure(extra):
    generator = np.random.default_rng(0)
    added = {"none": {}, "weight": {"weight": generator.random(400)}}.get(
        extra, {"host": generator.integers(30, size=400)}
    )
    table, group = score_table(decimals=1).with_columns(**added), "host" * (extra == "host") or None
    shuffled = table.sample(fraction=1, shuffle=True, seed=2).select(reversed(table.columns))
    first, second = (figures(detectrank.compare(each, group=group)) for each in (table, shuffled))
    second["tools"].reverse()
    assert first == second


def test_the_same_input_gives_the_same_bytes_and_the_seed_changes_them(cli, tmp_path):
    score_table().write_csv(path := tmp_path / "scores.csv")
    first, again, other = (cli("compare", path, "--json", "--seed", seed) for seed in (0, 0, 1))
    assert first.out == again.out
    assert first.json["rankings"] != other.json["rankings"]


def test_rows_repeated_within_groups_do_not_narrow_the_intervals():
    table = score_table(200).with_row_index("host")
    copied = pl.concat([table] * 25)
    plain, grouped = (
        detectrank.compare(table.drop("host")),
        detectrank.compare(copied, group="host"),
    )
    for metric in ("auc", "recall", "f1"):
        widths = [np.ptp(each.tool("fair").intervals[metric]) for each in (plain, grouped)]
        assert widths[1] == pytest.approx(widths[0], rel=0.25)
    assert {test.test for test in grouped.tests} == {"bootstrap"}


def test_scaling_the_weights_changes_no_interval():
    table = score_table().with_columns(weight=1.0 + np.arange(400) % 3)
    small, large = (
        detectrank.compare(table.with_columns(pl.col("weight") * by)) for by in (1, 1024)
    )
    assert np.allclose(*(list(each.tools[0].intervals.values()) for each in (small, large)))


@pytest.mark.parametrize("name", ["*", "a.*(b)", "score1", "mass", "weight2"])
def test_a_detector_may_have_any_name(write, name):
    table = write("scores.csv", f"label,{name},b\n0,1,4\n0,3,3\n1,2,2\n1,4,1\n")
    tools = detectrank.compare(table, intervals=False).tools
    assert {tool.name: tool.metrics["auc"] for tool in tools} == {name: 0.75, "b": 0}


def test_a_label_of_nan_is_never_taken_for_an_attack():
    with pytest.raises(detectrank.InputError, match=r"missing|empty"):
        detectrank.compare({"label": [0, 1, np.nan], "a": [1, 2, 3]}, negative=0)


def test_a_perfect_detector_differs_from_a_constant_one_whose_auc_is_not_certain():
    label = [0, 1] * 20
    result = detectrank.compare({"label": label, "perfect": label, "silent": [0] * 40})
    (test,) = (test for test in result.tests if test.metric == "auc")
    assert (test.difference, test.z, test.p_value) == (0.5, None, 0)
    low, high = result.tool("silent").intervals["auc"]
    assert low < high


def test_paired_tests_follow_a_detector_that_is_renamed():
    table = score_table(**{"m": 3, "m (a)": 1, "z": 0.2})
    namesake = [{"tool": "m", "tp": 1, "fp": 1, "fn": 1, "tn": 1}]
    alone, renamed = (
        sorted(abs(test.z) for test in detectrank.compare(*inputs).tests if test.z)
        for inputs in ([table], [table, namesake])
    )
    assert renamed == pytest.approx(alone)


def test_criteria_that_take_all_the_weight_leave_none_below_zero():
    criteria = [
        {"criterion": name, "direction": "min", "weight": weight, "good": 1, "fair": 2}
        for name, weight in {"price": 0.33, "time": 0.56, "memory": 0.11}.items()
    ]
    result = detectrank.compare(score_table(), criteria=criteria, intervals=False)
    assert min(result.rankings[0].weights.values()) == 0


@pytest.mark.parametrize("host", [pl.lit("only"), pl.col("label")])
def test_a_class_in_one_group_is_not_held_out_from_itself(host):
    table = score_table(good=2).with_columns(cut=pl.col("good") > 2.5, host=host)
    winner = detectrank.compare(table, group="host").rankings[0].order[0]
    assert (winner.tool, winner.cross_fitted) == ("good", False)
    tuning = detectrank.tune(table, group="host", max_fpr=0.1)
    assert tuning.tools[0].held_out is None
    assert any("flatters" in note for note in tuning.notes)


def test_a_threshold_meant_for_scores_of_just_0_and_1_is_applied_to_them():
    table = {"label": [0, 1, 1], "hits": [0, 1, 1], "risk": [1, 2, 3]}

    def caught(**options):
        return detectrank.compare(table, intervals=False, **options).tool("hits").counts.tp

    assert caught(threshold=2, score="hits") == caught(threshold={"hits": 2}) == 0
    assert caught(threshold=2) == 2


def test_a_label_of_na_is_missing_unless_it_is_named(write):
    table = write("scores.csv", "label,a\nnormal,1\ndos,3\nNA,2\n")
    with pytest.raises(detectrank.InputError, match="missing value"):
        detectrank.compare(table, negative="normal")
    assert detectrank.compare(table, negative=["normal", "NA"]).tools[0].counts.tn == 2


def test_headings_that_look_like_patterns_and_named_columns_are_plain(write):
    result = detectrank.compare(write("odd.csv", "label,^x$,*\n1,0.9,1\n0,0.1,2\n"))
    assert {tool.name: tool.metrics["auc"] for tool in result.tools} == {"^x$": 1, "*": 0}
    assert detectrank.compare({"mine": {"label": [0, 1], "s": [1, 2]}}).tools[0].name == "mine"


def test_a_direction_for_all_and_one_for_some_are_not_both_taken():
    with pytest.raises(detectrank.InputError, match="Give one of them"):
        detectrank.compare(score_table(), lower_is_suspicious=True, lower_for=["good"])
