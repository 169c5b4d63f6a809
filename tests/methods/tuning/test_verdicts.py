"""What `tune` promises of new data, and how sure it is of its winner."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, norm
from sklearn import metrics as sk

import detectrank
from detectrank import limits
from tests.simulated import counts_table, score_table

COSTS = {"miss_cost": 5, "false_alarm_cost": 1, "base_rate": 0.2}
DRAFTED = "id,file,line,cwe,vulnerable,found_by,rules\n" + "".join(
    f"f{line},app/a.py,{line},CWE-89,{line < 5},{tool},sql\n"
    for line, tool in enumerate("AAABAB", 1)
)
FINDINGS = "tool,file,line,cwe,rule\n" + "".join(
    f"{tool},app/a.py,{line},89,sql\n" for line, tool in enumerate("AAABAB", 1)
)


def normal_scores(seed, attacks, benign, *shifts):
    generator, label = np.random.default_rng(seed), np.arange(attacks + benign) < attacks
    scores = {f"t{at}": generator.normal(shift * label) for at, shift in enumerate(shifts)}
    return pl.DataFrame({"label": label.astype(int), **scores})


def winner(result):
    return next(tool.best for tool in result.tools if tool.name in result.winners)


def most_errors(size, limit, risk):
    return (binom.cdf(np.arange(size), size, limit) <= risk).sum() - 1


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(("tables", "confidence"), [(1, 0.95), (3, 0.95), (1, 0.8)])
def test_the_threshold_is_the_best_of_all_scores_that_the_bound_admits(
    tables, confidence, streamed, monkeypatch
):
    table = score_table(40_000, decimals=9, one=2)
    fpr, tpr, _ = sk.roc_curve(table["label"], table["one"], drop_intermediate=False)
    attacks = table["label"].sum()
    benign, risk = len(table) - attacks, (1 - confidence) / tables
    if streamed:
        monkeypatch.setattr(limits, "SLICE_ROWS", 9000)
        monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 1000)
    inputs = [table.rename({"one": f"t{at}"}).lazy() for at in range(tables)]

    def best(**target):
        return detectrank.tune(*inputs, confidence=confidence, **target).tools[0].best

    allowed = most_errors(benign, 0.123, risk) / benign
    assert best(max_fpr=0.123).tpr == pytest.approx(tpr[fpr <= allowed + 1e-12].max(), abs=1e-12)
    least = fpr[1 - tpr <= most_errors(attacks, 0.177, risk) / attacks + 1e-12].min()
    found = best(min_recall=0.823)
    assert (found.fpr, found.tpr) == pytest.approx((least, tpr[fpr == least].max()), abs=1e-12)


def test_the_best_of_several_tools_rarely_misses_its_target():
    tables = (normal_scores(seed, 100, 400, 2, 2, 2, 2) for seed in range(40))
    thresholds = [winner(detectrank.tune(table, max_fpr=0.1)).threshold for table in tables]
    assert (norm.sf(thresholds) > 0.1).mean() <= 0.05


def test_the_face_value_threshold_is_shown_beside_it():
    table = score_table(2000, one=2)
    result, bold = (detectrank.tune(table, max_fpr=0.05, confidence=c) for c in (0.95, 0))
    assert result.tools[0].face_value.threshold == winner(bold).threshold < winner(result).threshold
    assert all(f"score >= {winner(each).threshold}" in repr(result) for each in (result, bold))


def test_too_few_events_give_no_setting_and_no_workload(cli, write):
    path = write("zero.csv", "label,ids\n" + "1,1\n" * 45 + "1,0\n" * 5 + "0,0\n" * 100)
    options = "tune", path, "--max-fpr", 0.0001, "--base-rate", 0.0001, "--events", 1000000
    run, saved = cli(*options, "--detail"), cli(*options, "--json").json
    assert (run.status, saved["winners"], saved["verdict"]["outcome"]) == (0, [], "few")
    (tool,) = saved["tools"]
    assert (tool["best"], tool["sample_needed"]) == (None, 29_956)
    assert not any(point["workload"] for point in (tool["face_value"], *tool["points"]))
    assert "29,956" in run.out
    assert "1,000,000" not in run.out
    assert "score >=" not in run.out


def test_weights_and_groups_set_the_sample_size():
    table = normal_scores(0, 3000, 3000, 2)
    weighted = table.with_columns(weight=np.tile([1, 3], 3000))
    grouped = table.with_columns(host=np.arange(6000) % 1500)
    assert detectrank.tune(weighted, max_fpr=0.1).tools[0].sample_size == pytest.approx(2400)
    assert detectrank.tune(grouped, group="host", max_fpr=0.1).tools[0].sample_size == 1500
    few = detectrank.tune(grouped.with_columns(pl.col("host") % 20), group="host", max_fpr=0.1)
    assert (few.winners, few.tools[0].sample_needed) == ([], 29)


def test_named_settings_share_the_risk_and_thresholds_do_not():
    def best(*names):
        rows = zip(names, (50, 80), (0, 4), strict=True)
        table = [
            {"tool": "a", "setting": name, "tp": tp, "fp": fp, "fn": 100 - tp, "tn": 100 - fp}
            for name, tp, fp in rows
        ]
        return winner(detectrank.tune(table, max_fpr=0.09)).setting

    assert 0.025 < binom.cdf(4, 100, 0.09) < 0.05
    assert (best("0.9", "0.5"), best("one", "other")) == ("0.5", "one")


def test_a_tool_that_would_win_at_face_value_keeps_the_verdict_open():
    table = counts_table(safe=(500, 0, 500, 1000), bold=(900, 9, 100, 991))
    result = detectrank.tune(table, max_fpr=0.01)
    assert (result.winners, result.verdict.outcome) == (["safe"], "close")


def test_rates_are_said_to_be_taken_at_face_value():
    result = detectrank.tune([{"tool": "a", "setting": "x", "fpr": 0.1, "fnr": 0.2}], max_fpr=0.1)
    assert result.winners == ["a"]
    assert "face value" in repr(result)


def test_cost_intervals_hold_the_true_cost():
    held = []
    for seed in range(60):
        best = winner(detectrank.tune(normal_scores(seed, 100, 400, 2), events=1000, **COSTS))
        true = 1000 * (norm.cdf(best.threshold - 2) + 0.8 * norm.sf(best.threshold))
        low, high = best.workload.intervals["cost"]
        held.append(low <= true <= high)
        assert high - low < true
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("objective", [COSTS, {"max_fpr": 0.05}])
def test_equal_tools_are_rarely_clear_and_a_better_one_is(objective):
    tables = (normal_scores(seed, 1000, 100, 2, 2) for seed in range(30))
    assert sum(detectrank.tune(t, **objective).verdict.outcome == "clear" for t in tables) <= 1
    result = detectrank.tune(normal_scores(0, 500, 1000, 1, 2.5), **objective)
    assert (result.winners, result.verdict.outcome) == (["t1"], "clear")


def test_having_more_settings_makes_no_clear_winner():
    clear = 0
    for seed in range(30):
        errors = np.random.default_rng(seed).binomial(200, 0.2, (31, 2))
        table = [
            {"tool": "ab"[at > 0], "setting": f"s{at}", "tp": 200 - fn, "fp": fp, "fn": fn}
            | {"tn": 200 - fp}
            for at, (fp, fn) in enumerate(errors.tolist())
        ]
        clear += detectrank.tune(table, **COSTS).verdict.outcome == "clear"
    assert clear <= 1


def test_a_negligible_lead_is_a_tie():
    table = counts_table(
        a=(8_000_000, 10**6, 2_000_000, 10**7), b=(7_999_000, 10**6, 2_001_000, 10**7)
    )
    result = detectrank.tune(table, **COSTS)
    assert (result.verdict.outcome, result.verdict.tied_with) == ("tied", ["b"])
    assert "choose on price" in " ".join(repr(result).split())


def test_a_drafted_key_is_costed_as_it_is(cli, write):
    inputs = write("scans.csv", FINDINGS), "--truth", write("marked.csv", DRAFTED)
    options = "tune", *inputs, "--miss-cost", 5000, "--false-alarm-cost", 25
    saved = cli(*options, "--json").json
    assert [tool["best"]["total_cost"] for tool in saved["tools"]] == [5025, 15_025]
    assert (saved["winners"], saved["flag_everything"]) == (["A"], None)
    assert "everything" not in cli(*options, "--detail").out
    assert cli(*options, "--base-rate", 0.01, "--json").json == saved
    assert "no true negatives" in cli("tune", *inputs, "--max-fpr", 0.5).refusal


@pytest.mark.parametrize(("unjudged", "winners"), [(1, ["A"]), (3, [])])
def test_no_winner_is_named_while_marks_could_change_it(unjudged, winners, write):
    more = "".join(f"B,app/new{at}.py,1,89,sql\n" for at in range(unjudged))
    scans, key = write("scans.csv", FINDINGS + more), write("marked.csv", DRAFTED)
    result = detectrank.tune(scans, truth=key, miss_cost=5000, false_alarm_cost=25)
    assert (result.winners, result.tools[1].unjudged) == (winners, unjudged)
    assert (result.verdict.outcome == "unjudged") == (not winners)
    assert f"{unjudged} by B" in repr(result)


@pytest.mark.parametrize("objective", [COSTS, {"min_recall": 0.8, "base_rate": 0.001}])
def test_two_tools_fit_the_first_screen(objective):
    printed = repr(detectrank.tune(score_table(3000), events=1e6, **objective))
    assert len(printed.splitlines()) <= 24
    assert all(words in printed for words in ("Runner-up: fair", "clear winner", "On unseen"))


def test_a_result_in_format_1_shows_its_figures(cli):
    path = Path(__file__).parents[2] / "saved/format-1/tune.json"
    printed, saved = cli("report", path).out, json.loads(path.read_text())
    for tool in saved["tools"]:
        assert tool["name"] in printed
        assert f"{tool['best']['tpr']:.1%}" in printed
    assert "confidence" not in printed
