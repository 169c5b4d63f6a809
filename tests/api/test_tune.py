import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import detectrank
from detectrank.methods.metrics import Confusion
from tests.simulated import KEY, SCANNERS, counts_table, score_table


def rates(*rows):
    return [dict(zip(("tool", "setting", "fpr", "fnr"), row, strict=True)) for row in rows]


def test_the_worked_cost_of_one_point():
    result = detectrank.tune(
        rates(("A", "x", 0.1, 0.2)), base_rate=0.1, false_alarm_cost=250, miss_cost=500, events=1000
    )
    (tool,) = result.tools
    assert tool.best.cost == pytest.approx(32.5)
    assert (tool.saving_against_nothing, tool.saving_against_everything) == pytest.approx(
        (17.5, 192.5)
    )
    work = tool.best.workload
    assert (work.alarms, work.misses, work.cost) == pytest.approx((170, 20, 32_500))


def test_the_worked_choice_between_two_tools():
    table = rates(("A", "x", 0.1, 0.3), ("B", "x", 0.25, 0.15))
    result = detectrank.tune(table, base_rate=0.2, false_alarm_cost=200, miss_cost=400)
    assert [tool.best.cost for tool in result.tools] == pytest.approx([40, 52])
    assert (result.slope, result.winners) == (pytest.approx(2), ["A"])


@pytest.mark.parametrize(
    ("slope", "setting"),
    [(3, "flag nothing"), (1.5, "low"), (0.5, "high"), (0.3, "flag everything")],
)
def test_the_worked_ranges_of_slopes(slope, setting):
    table = rates(("A", "low", 0.2, 0.6), ("A", "high", 0.7, 0.1), ("A", "poor", 0.5, 0.5))
    result = detectrank.tune(table, base_rate=0.5, false_alarm_cost=slope, miss_cost=1)
    assert result.tools[0].best.setting == setting
    assert result.winners == ([] if setting.startswith("flag") else ["A"])
    assert [each.slope_from for each in result.envelope] == pytest.approx([2, 1, 1 / 3, 0])
    assert [each.setting for each in result.envelope][1:3] == ["low", "high"]


@settings(max_examples=20)
@given(
    st.integers(0, 99), st.sampled_from([60, 5000]), st.sampled_from([1, 9]), st.floats(0.05, 0.95)
)
def test_each_objective_finds_what_trying_every_threshold_does(seed, rows, decimals, target):
    table = score_table(rows, seed, decimals, only=3)
    fpr, tpr, _ = sk.roc_curve(table["label"], table["only"], drop_intermediate=False)
    every = Confusion.of(tpr, fpr, 1 - tpr, 1 - fpr).at(0.05)

    def best(**objective):
        return detectrank.tune(table, base_rate=0.05, confidence=0, **objective).tools[0].best

    costs = 0.05 * (1 - tpr) * 100 * target + 0.95 * fpr
    assert best(miss_cost=100 * target, false_alarm_cost=1).cost == pytest.approx(costs.min())
    assert best(max_fpr=target).tpr == tpr[fpr <= target].max()
    assert best(min_recall=target).fpr == fpr[tpr >= target].min()
    for metric in ("cid", "informedness", "f1"):
        assert getattr(best(maximize=metric), metric) == pytest.approx(
            np.nanmax(every.metric(metric))
        )


def test_each_printed_threshold_gives_the_printed_counts(cli, tmp_path):
    score_table(decimals=17, only=-2).write_csv(path := tmp_path / "scores.csv")
    options = path, "--lower-is-suspicious"
    printed = cli("tune", *options, "--max-fpr", 0.1).out
    threshold = re.search(r"score <= (-?[\d.e-]*\d)", printed)[1]
    best = cli("tune", *options, "--max-fpr", 0.1, "--json").json["tools"][0]["best"]
    again = cli("compare", *options, "--threshold", threshold, "--json").json
    assert again["tools"][0]["counts"] == best["counts"]


def test_a_scanners_severities_are_its_settings():
    reported = detectrank.compare(SCANNERS[0], truth=KEY).tools[0]
    (tool,) = detectrank.tune(SCANNERS[0], truth=KEY, maximize="informedness").tools
    assert [point.counts for point in tool.points] == [part.counts for part in reported.settings]
    assert len(tool.points) > 1
    assert tool.best.informedness == max(part.metrics["informedness"] for part in reported.settings)


def test_a_tool_that_cannot_meet_the_target_has_no_best_setting():
    result = detectrank.tune(rates(("A", "x", 0.1, 0.3), ("B", "x", 0.25, 0.15)), min_recall=0.85)
    assert (result.tools[0].best, result.winners) == (None, ["B"])


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        ("0.1,0.3", "--miss-cost 5 --false-alarm-cost 1", "need --base-rate"),
        ("0.1,0.3", "--miss-cost 5 --base-rate 0.1", "a cost is missing"),
        ("0.1,0.3", "--max-fpr 0.1 --min-recall 0.5", "exactly one objective"),
        ("0.1,0.3", "", "exactly one objective"),
        ("0.1,0.3", "--max-fpr 0.01", "rates.csv: no setting meets --max-fpr 0.01"),
        ("0.1,0.3", "--min-recall 0.9", "highest recall of any is 0.7"),
        ("0.1,0.3", "--max-fpr 0.5 --confidence 95", "--confidence is 95"),
        ("0.1,0.3", "--max-fpr 0.5 --confidence 1", "a fraction below 1"),
        ("0.1,0.3", "--maximize f1", "needs --base-rate"),
        ("0.1,0.3", "--max-fpr 0.5 --events 100", "--events needs --base-rate"),
        ("0.1,30", "--max-fpr 0.5", "row 2, column 'fnr': '30' is a rate outside [0, 1]"),
    ],
)
def test_bad_objectives_and_rates_are_refused(cli, write, row, options, cause):
    path = write("rates.csv", f"tool,setting,fpr,fnr\nA,x,{row}\n")
    assert cause in cli("tune", path, *options.split()).refusal


@pytest.mark.parametrize("target", [0.3011, 0.5123, 0.7507, 0.9021])
def test_at_a_least_recall_no_threshold_catches_more_for_the_same_false_alarms(target):
    table = score_table(20_000, decimals=9, one=2)
    fpr, tpr, _ = sk.roc_curve(table["label"], table["one"], drop_intermediate=False)
    least = fpr[tpr >= target].min()
    best = detectrank.tune(table, min_recall=target, confidence=0).tools[0].best
    assert (best.fpr, best.tpr) == pytest.approx((least, tpr[fpr == least].max()), abs=1e-12)


def test_false_alarms_are_counted_where_a_tool_has_no_true_negatives():
    table = counts_table(noisy=(9, 90, 1, 10), quiet=(9, 2, 1, None))
    assert detectrank.tune(table, min_recall=0.9, confidence=0).winners == ["quiet"]


def test_counts_keep_their_counts_beside_a_frame_of_rates():
    tables = counts_table(counted=(9, 2, 1, 8)), rates(("rated", "x", 0.1, 0.2))
    counted, rated = detectrank.tune(*tables, max_fpr=0.5, confidence=0).tools
    assert (counted.best.counts.tp, rated.best.counts) == (9, None)
