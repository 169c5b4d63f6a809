"""What the tables and sentences of the views must make plain."""

import re

import pytest
from msgspec.structs import replace

import detectrank
from detectrank.model.efficiency import Classifier
from detectrank.render.charts.draw import charts_of
from detectrank.render.publish import document_of
from tests.render.samples import EXAMPLES, KEY, SCANS, sample

COUNTS = EXAMPLES / "published-counts.csv"


def counts(caught):
    return {"tool": ["a"], "tp": [caught], "fp": [9], "fn": [100_000 - caught], "tn": [900]}


def test_tools_from_a_counts_table_are_not_said_to_be_on_the_key():
    result = detectrank.compare(SCANS[0], counts(5), truth=KEY, intervals=False)
    subtitle = document_of(result).subtitle
    assert subtitle == "Bandit, on the 62 cases of key.csv; a, from other data"


def test_the_table_of_vikor_says_that_lowest_is_best():
    scores = str(detectrank.compare(COUNTS, method="vikor", intervals=False)).split("\nScores\n")[1]
    assert "lowest is best" in scores.split("#1")[0]


def test_a_gate_gives_digits_enough_to_show_a_fall():
    baseline = detectrank.compare(counts(75_120), intervals=False)
    said = str(detectrank.gate(counts(75_110), baseline=baseline))
    assert "recall fell from 75.12% to 75.11%" in said


def test_a_gate_shows_its_tolerance_and_a_row_for_strict():
    baseline = detectrank.compare(counts(75_120), intervals=False)
    for caught, check in ((75_110, "some +FAIL"), (75_120, "0 +pass")):
        said = str(detectrank.gate(counts(caught), baseline=baseline, tolerance=0.02, strict=True))
        assert "--tolerance 0.02" in said
        assert re.search(f"--strict 0 +{check}", said)


def test_tune_costs_both_of_moores_configurations_and_labels_and_joins_them():
    rates = {"tool": ["IDS"] * 2, "setting": ["A", "B"], "fpr": [0.1, 0.25], "tpr": [0.7, 0.85]}
    result = detectrank.tune(rates, base_rate=0.2, false_alarm_cost=200, miss_cost=400)
    assert re.search(r"A \(best\) .* 40\nIDS +B .* 52\n", str(result))
    roc = charts_of(document_of(result))[0].build()
    drawn = {each["mark"]["type"]: each["data"]["values"] for each in roc["layer"]}
    assert [(row["text"], row["x"]) for row in drawn["text"]] == [("A", 0.1), ("B", 0.25)]
    assert [drawn["line"][end]["y"] for end in (0, -1)] == pytest.approx([0.7, 0.85])


def test_scores_are_counted_in_bands():
    result = detectrank.efficiency(inputs=[1] * 5, outputs=[10, 8, 8.5, 7.99, 10])
    (bands,) = next(s for s in document_of(result).sections if s.title == "Scores in bands").blocks
    assert [row[:2] for row in bands.rows] == [
        ["1", "2"],
        ["0.9 to under 1.0", "0"],
        ["0.8 to under 0.9", "2"],
        ["0.7 to under 0.8", "1"],
    ]


def test_each_kernel_has_its_mean_accuracy():
    tried = [
        Classifier(
            kernel, tiers, accuracy, 0.5, 5, [None] * tiers, [None] * tiers, [[0] * tiers] * tiers
        )
        for kernel, accuracies in {"linear": (0.9, 0.7), "rbf": (0.6, 0.5)}.items()
        for tiers, accuracy in enumerate(accuracies, 2)
    ]
    said = str(replace(sample("units"), classifier=tried))
    assert re.search(r"\nlinear +80.0% +50.0%\nrbf +55.0% +50.0%", said)
