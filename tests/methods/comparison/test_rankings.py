import json
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.stats import norm
from sklearn.metrics import fbeta_score

import detectrank
from tests.contests import true_score
from tests.simulated import KEY, SCANNERS, counts_table, score_table


def order(ranking):
    return [placing.tool for placing in ranking.order]


def test_the_score_is_the_weighted_product():
    result = detectrank.compare(counts_table(a=(60, 20, 40, 80)))
    expected = [true_score(each.scenario, 0.6, 0.2, 0.5) for each in result.rankings]
    assert [each.order[0].score for each in result.rankings] == pytest.approx(expected)
    assert expected[0] == pytest.approx(0.6**0.75 * 0.75**0.05 * 0.4**0.2)


def test_the_weighted_sum_shifts_signed_metrics_to_a_fixed_scale():
    weights = {"recall": 2, "informedness": 1, "markedness": 1}
    result = detectrank.compare(counts_table(a=(60, 20, 40, 80)), weights=weights, method="wsm")
    expected = (2 * 0.6 + (1 + 0.4) / 2 + (1 + 0.75 - 1 / 3) / 2) / 4
    assert result.rankings[0].order[0].score == pytest.approx(expected)


def test_the_presets_choose_the_operating_points_of_the_method_page():
    """Normal scores with attacks shifted by 3, as exact quantiles, at a base rate of 0.001."""
    benign, attacks = (norm.isf((np.arange(n) + 0.5) / n) for n in (400_000, 2000))
    table = {"label": np.arange(402_000) < 2000, "score": np.append(attacks + 3, benign)}
    result = detectrank.compare(pl.DataFrame(table), base_rate=0.001, intervals=False)
    chosen = [ranking.order[0].metrics for ranking in result.rankings]
    assert [m["recall"] for m in chosen] == pytest.approx([0.94, 0.86, 0.41, 0.14], abs=0.03)
    assert [m["precision"] for m in chosen] == pytest.approx([0.01, 0.03, 0.4, 0.86], abs=0.06)


cells = st.tuples(st.integers(0, 100), st.integers(0, 100)).map(
    lambda c: (*c, 100 - c[0], 100 - c[1])
)


@settings(max_examples=25)
@given(st.lists(cells, min_size=3, max_size=5))
def test_adding_a_tool_never_reverses_two_others(rows):
    table = counts_table(**{f"t{at}": row for at, row in enumerate(rows)})
    fewer, more = (detectrank.compare(each, intervals=False) for each in (table[1:], table))
    for before, after in zip(fewer.rankings, more.rankings, strict=True):
        assert order(before) == [tool for tool in order(after) if tool != "t0"]


def test_adding_a_detector_changes_no_other_detectors_score():
    table = score_table(a=1, b=1.2, c=1.1)
    fewer, more = (detectrank.compare(each).rankings[2] for each in (table.drop("a"), table))
    assert {p.tool: p.score for p in fewer.order}.items() < {
        p.tool: p.score for p in more.order
    }.items()


def test_flagging_everything_ranks_below_any_informed_tool():
    table = counts_table(everything=(100, 100, 0, 0), modest=(20, 5, 80, 95))
    ranking = detectrank.compare(table, method="wsm").ranking("business-critical")
    assert order(ranking) == ["modest", "everything"]
    assert ranking.order[1].score == ranking.baselines[0].score > ranking.order[0].score
    assert ranking.order[1].p_best < 0.01


def test_leaving_out_true_negatives_never_helps():
    result = detectrank.compare(counts_table(full=(50, 10, 50, 90), short=(50, 10, 50)))
    assert result.tool("short").counts.tn is result.tool("short").metrics["fpr"] is None
    assert [order(ranking) for ranking in result.rankings] == [["full", "short"]] * 4
    assert any("undefined counts as its worst" in note for note in result.notes)


def test_f_measures_stand_in_where_no_tool_has_true_negatives():
    result = detectrank.compare(counts_table(a=(50, 10, 50), b=(70, 10, 30)))
    ranking = result.ranking("business-critical")
    assert ranking.weights == {"recall": 0.75, "precision": 0.05, "f2": 0.2}
    assert order(ranking) == ["b", "a"]
    truth, flagged = np.repeat([[1, 0, 1], [1, 1, 0]], [70, 10, 30], axis=1)
    half = fbeta_score(truth, flagged, beta=0.5)
    expected = (70 / 80) ** 0.2 * fbeta_score(truth, flagged, beta=2) ** 0.2 * half**0.6
    assert result.ranking("minimum-effort").order[0].score == pytest.approx(expected)


def test_one_lucky_finding_does_not_win_without_true_negatives():
    result = detectrank.compare(counts_table(lucky=(1, 0, 99), sound=(50, 30, 50)))
    assert [order(ranking)[0] for ranking in result.rankings] == ["sound"] * 4


def test_a_base_rate_is_not_applied_without_true_negatives():
    table = counts_table(a=(50, 10, 50), b=(70, 60, 30))
    plain, rated = (detectrank.compare(table, base_rate=rate) for rate in (None, 0.01))
    assert rated.rankings == plain.rankings
    assert "base rate was not applied" in repr(rated)


def test_metrics_that_no_tool_has_are_left_out():
    table, weights = counts_table(a=(50, 10, 50)), {"recall": 1, "precision": 1, "npv": 2}
    result = detectrank.compare(table, weights=weights)
    assert result.rankings[0].weights == {"recall": 0.5, "precision": 0.5}
    assert "left out of the ranking: npv" in repr(result)


def test_the_tie_break_decides_and_full_ties_share_a_rank():
    table = counts_table(a=(50, 20, 50, 80), b=(50, 10, 50, 90), c=(50, 10, 50, 90))
    (ranking,) = detectrank.compare(table, weights={"Business Critical": {"Recall": 1}}).rankings
    assert [(p.tool, p.rank) for p in ranking.order] == [("b", 1), ("c", 1), ("a", 3)]


def test_identical_tools_on_the_same_cases_share_their_wins():
    table = score_table(one=1).with_columns(two="one")
    for ranking in detectrank.compare(table).rankings:
        assert [(p.rank, p.p_best) for p in ranking.order] == [(1, 0.5), (1, 0.5)]
        assert (ranking.verdict.outcome, ranking.verdict.tied_with) == ("tied", ["two"])


def test_the_cases_asked_for_settle_a_close_call():
    def verdict(times):
        rows = np.array([(70, 10, 30, 90), (62, 12, 38, 88)]) * times
        return (
            detectrank.compare(counts_table(a=rows[0].tolist(), b=rows[1].tolist()))
            .rankings[1]
            .verdict
        )

    close = verdict(1)
    assert (close.outcome, close.rival) == ("close", "b")
    times = 1 + close.more_cases // 200
    assert (verdict(times).outcome, verdict(times // 4).outcome) == ("clear", "close")


def test_five_of_five_is_not_certain():
    result = detectrank.compare(counts_table(a=(5, 0, 0, 5), b=(1, 3, 4, 2)))
    intervals = result.tool("a").intervals
    assert intervals["recall"] == pytest.approx((0.5655, 1), abs=1e-4)
    assert "f1" not in intervals
    assert {ranking.verdict.outcome for ranking in result.rankings} == {"few"}
    assert any("under 10 attacks" in note for note in result.notes)


def test_without_intervals_the_ranking_is_the_same_and_nothing_is_resampled():
    full, bare = (detectrank.compare(score_table(), intervals=on) for on in (True, False))
    assert [p.score for p in bare.rankings[0].order] == [p.score for p in full.rankings[0].order]
    assert (bare.tests, bare.tools[0].intervals, bare.rankings[0].verdict) == ([], {}, None)


def test_a_random_detector_gains_nothing_from_its_choice_of_threshold():
    table = score_table(200, **{f"noise{at}": 0 for at in range(20)})
    result = detectrank.compare(table, intervals=False)
    seen = np.mean([tool.metrics["informedness"] for tool in result.tools])
    unseen = np.mean(
        [p.held_out.metrics["informedness"] for p in result.ranking("heightened-critical").order]
    )
    assert unseen < 0.05 < 0.1 < seen


def test_scenarios_choose_their_own_thresholds():
    result = detectrank.compare(score_table(3000, only=1.5))
    thresholds = [ranking.order[0].threshold for ranking in result.rankings]
    assert thresholds[0] < thresholds[1] < thresholds[3]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("method", "scale"), [("wsm", np.array), ("wpm", np.log)])
def test_the_least_change_of_weights_agrees_with_a_linear_program(seed, method, scale):
    draws = np.random.default_rng(seed).integers([55, 1], [95, 35], (4, 2)).tolist()
    table = counts_table(
        **{f"t{at}": (tp, fp, 100 - tp, 100 - fp) for at, (tp, fp) in enumerate(draws)}
    )
    for ranking in detectrank.compare(table, method=method, intervals=False).rankings:
        weights = np.array(list(ranking.weights.values()))
        winner, *rivals = (scale(list(p.criteria.values())) for p in ranking.order)
        programs = [
            linprog(
                [0] * 3 + [1] * 3,
                A_ub=[[*(winner - rival), *(rival - winner)]],
                b_ub=[(rival - winner) @ weights],
                A_eq=[[1] * 3 + [-1] * 3],
                b_eq=[0],
                bounds=[(0, 1)] * 3 + [(0, weight) for weight in weights],
            )
            for rival in rivals
        ]
        least = min((each.fun for each in programs if each.success), default=None)
        assert (ranking.weight_change and ranking.weight_change.moved) == pytest.approx(least)


def test_shares_of_all_weights_and_base_rates_name_the_right_winners():
    table = counts_table(wide=(90, 30, 10, 70), narrow=(50, 1, 50, 99))
    (ranking,) = detectrank.compare(table, weights={"recall": 1, "precision": 1}).rankings
    wide, narrow = sorted(ranking.order, key=lambda placing: placing.tool, reverse=True)
    lead, gap = np.log(0.9 / 0.5), np.log(narrow.metrics["precision"] / wide.metrics["precision"])
    assert wide.weight_share == pytest.approx(lead / (lead + gap), abs=0.02)
    assert len(ranking.winners_by_base_rate) > 1
    for span in ranking.winners_by_base_rate:
        for rate in (span.low, span.high):
            again = detectrank.compare(table, weights=ranking.weights, base_rate=rate)
            assert order(again.rankings[0])[:1] == span.winners


def test_combinations_count_what_the_rows_do():
    table = score_table(3000, a=2, b=2, c=1.5, d=0)
    result = detectrank.compare(table, threshold=1.2)
    flags, attack = table.drop("label").to_numpy() >= 1.2, table["label"].to_numpy() == 1
    (overlap,) = result.overlaps
    votes = flags.sum(1)
    assert [team.counts.tp for team in overlap.votes] == [
        (votes[attack] >= k).sum() for k in (1, 2, 3, 4)
    ]
    assert overlap.alone == flags[attack & (votes == 1)].sum(0).tolist()
    assert overlap.missed_by_all == (votes[attack] == 0).sum()
    pairs = {
        f"{'abcd'[i]}{'abcd'[j]}{k}": flags[:, [i, j]].sum(1) >= k
        for i, j in combinations(range(4), 2)
        for k in (1, 2)
    }
    singly = detectrank.compare(pl.DataFrame({"label": attack, **pairs}), intervals=False)
    for ranking, expected in zip(result.rankings, singly.rankings, strict=True):
        pair = ranking.best_combinations[0]
        assert f"{''.join(pair.tools)}{pair.needed}" == order(expected)[0]
        assert pair.score == pytest.approx(expected.order[0].score, abs=0.02)


def test_the_published_ranking_examples_are_reproduced(shared):
    for each in json.loads((shared / "reference/panel/ranking.json").read_text()):
        arguments = (
            each[name] for name in ("matrix", "weights", "directions", "method", "normalisation")
        )
        scores = detectrank.score_alternatives(*arguments)
        assert scores == pytest.approx(each["scores"], abs=each["tolerance"]), each["name"]


@pytest.mark.parametrize("method", ["wsm", "wpm", "topsis", "vikor"])
def test_each_method_ranks_by_its_own_scores(method):
    table = counts_table(wide=(95, 60, 5, 40), even=(70, 20, 30, 80), narrow=(35, 1, 65, 99))
    for ranking in detectrank.compare(table, method=method).rankings:
        matrix = [list(placing.criteria.values()) for placing in ranking.order]
        scores = detectrank.score_alternatives(
            matrix, list(ranking.weights.values()), ["max"] * 3, method
        )
        assert [placing.score for placing in ranking.order] == pytest.approx(scores)
        assert list(scores) == sorted(scores, reverse=method != "vikor")
        assert ranking.winners_by_method[method] == order(ranking)[:1]


@pytest.mark.parametrize("method", ["wsm", "wpm", "topsis", "vikor"])
@pytest.mark.parametrize("scale", [",", "0,1000"])
def test_a_price_can_change_the_winner(write, method, scale):
    table = counts_table(dear=(80, 10, 20, 90), free=(75, 10, 25, 90))
    text = f"criterion,direction,weight,best,worst,Dear,Free\nprice,min,0.6,{scale},900,0\n"
    ranking = detectrank.compare(table, criteria=write("c.csv", text), method=method).rankings[0]
    assert order(ranking) == ["free", "dear"]
    assert (ranking.weights["price"], ranking.weights["recall"]) == pytest.approx((0.6, 0.4 * 0.75))


def test_the_worst_price_does_not_zero_a_score(write):
    text = "criterion,direction,weight,best,worst,dear,free\nprice,min,0.1,0,900,900,0\n"
    table = counts_table(dear=(90, 5, 10, 95), free=(40, 20, 60, 80))
    result = detectrank.compare(table, criteria=write("c.csv", text))
    assert [order(ranking)[0] for ranking in result.rankings] == ["dear"] * 4


def test_scanners_and_counts_rank_together(cli, write):
    counts = write("counts.csv", "tool,tp,fp,fn,tn\nPerfect,33,0,0,29\n")
    result = cli("compare", *SCANNERS, counts, "--truth", KEY, "--json").json
    assert [tool["name"] for tool in result["tools"]] == ["Bandit", "Semgrep", "Perfect"]
    assert {ranking["order"][0]["tool"] for ranking in result["rankings"]} == {"Perfect"}
    assert any("resampled independently" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        (None, "tool,tp,fp,fn\na,1,-2,3\n", "row 2, column 'fp': '-2' is a negative count"),
        (None, "tool,tp,fp,fn\na,1.5,2,3\n", "row 2, column 'tp': '1.5' is not a whole number"),
        (None, "tool,tp,fp,fn\na,1,2,3\na,1,2,3\n", "row 3, column 'tool': 'a' is repeated"),
        (None, "tool,setting,fpr,fnr\na,x,0.1,0.1\n", "--base-rate"),
        (None, "what,is,this\n1,2,3\n", "found 'what', 'is', 'this'"),
        (
            "--weights",
            "Scenario,Recall,Luck\nx,1,1\n",
            "column 'Luck': 'Luck' is an unknown metric",
        ),
        ("--weights", "Scenario,Recall,F1\nx,1,-1\n", "row 2, column 'F1': '-1' is a negative"),
        ("--weights", "Scenario,Recall\nx,0\n", "row 2: every weight is 0"),
        ("--weights", "Scenario,Recall\nx,1\nx,2\n", "row 3"),
        ("--criteria", "criterion,direction,weight,b\nprice,min,0.2,1\n", "no column 'a'"),
        ("--criteria", "criterion,direction,weight,a\nprice,up,0.2,1\n", "'up' is not a direction"),
        ("--criteria", "criterion,direction,weight,a\nprice,min,2,1\n", "past 1"),
    ],
)
def test_bad_tables_are_refused_and_nothing_is_written(cli, write, tmp_path, option, text, cause):
    inputs = [write("good.csv", "tool,tp,fp,fn,tn\na,1,2,3,4\n"), option] if option else []
    out = write("out.md", "kept")
    refusal = cli("compare", *inputs, write("bad.csv", text), "--markdown", out).refusal
    assert cause in refusal
    assert str(tmp_path / "bad.csv") in refusal
    assert out.read_text() == "kept"
