import pytest

import detectrank
from detectrank.model.evaluation import Counts

RATES = "tool,tpr,tnr\nwaf_a,0.98,0.60\nwaf_b,0.90,0.99\n"


@pytest.mark.parametrize(
    "text",
    [
        RATES,
        "tool,fnr,fpr\nwaf_a,0.02,0.4\nwaf_b,0.1,0.01\n",
        "Tool,Sensitivity,Specificity\nwaf_a,98%,60%\nwaf_b,90%,99%\n",
        "Tool,TPR (%),FPR (%)\nwaf_a,98,40\nwaf_b,90,1\n",
    ],
)
def test_published_rates_are_ranked_with_nothing_invented(write, text):
    result = detectrank.compare(write("rates.csv", text), base_rate=0.01)
    tool, ranking = result.tool("waf_b"), result.ranking("minimum-effort")
    assert tool.metrics["precision"] == pytest.approx(0.009 / (0.009 + 0.0099))
    assert (tool.counts, tool.intervals) == (Counts(None, None, None, None), {})
    first = ranking.order[0]
    assert (first.tool, first.counts) == ("waf_b", tool.counts)
    assert (ranking.verdict, first.p_best, first.p_guessing, first.above_chance) == (None,) * 4
    assert (result.tests, result.replicates) == ([], 0)


def test_rates_need_a_base_rate_and_are_not_gated(cli, write):
    rates = write("rates.csv", RATES)
    assert "--base-rate" in cli("compare", rates).refusal
    assert "needs counts" in cli("gate", rates, "--floor", "recall=0.5", "--base-rate", 0.1).refusal


def test_rates_rank_by_merit_beside_counts_which_keep_their_intervals(write):
    counted = [{"tool": "mine", "tp": 60, "fp": 50, "fn": 40, "tn": 950}]
    result = detectrank.compare(write("rates.csv", RATES), counted, base_rate=0.01)
    assert result.ranking("best-effort").order[0].tool == "waf_b"
    assert "recall" in result.tool("mine").intervals


def test_a_saved_result_of_rates_shows_no_counts(cli, write):
    run = cli("compare", write("rates.csv", RATES), "--base-rate", 0.01, "--json")
    shown = cli("report", write("saved.json", run.out)).out
    assert "Catches 90.0%, and flags 1.0% of benign" in shown
    assert "Caught" not in shown
