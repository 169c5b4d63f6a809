"""Verdicts on small inputs whose right results are known, and on seeded simulations."""

import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import detectrank
from tests import contests
from tests.simulated import EXAMPLES, KEY, SCANNERS, counts_table, score_table

CASES = Path(__file__).parents[2] / "cases/verdicts"


def compared(folder, *inputs, truth=None, **options):
    paths = [CASES / folder / name for name in inputs]
    return detectrank.compare(paths, truth=truth and CASES / folder / truth, **options)


def firsts(result):
    return [ranking.order[0].tool for ranking in result.rankings]


def outcomes(result):
    return {ranking.verdict.outcome for ranking in result.rankings}


def said(result):
    return " ".join(repr(result).split())


def test_a_tool_with_more_settings_ties_with_its_equal():
    result = compared("same-outcomes", "finer_loses.csv")
    assert outcomes(result) == {"tied"}
    assert "as good as each other; choose on price" in said(result)
    assert "score >= 1\n" not in repr(result)


def test_random_numbers_lose_to_a_real_detector():
    result = compared("dice", "dice_wins.csv")
    assert (firsts(result), outcomes(result)) == (["ids"] * 4, {"clear"})
    assert "score >= 1" not in result.to_markdown().replace("\\", "")


def test_a_flood_wins_only_where_nothing_may_be_missed():
    first = firsts(compared("flood", "flood_wins.csv", base_rate=0.001))
    assert (first[0], first[2:]) == ("noisy", ["careful", "careful"])


def test_tools_on_different_mixes_are_scored_at_one_base_rate():
    result = compared("two-mixes", "two_mixes.csv")
    for ranking in result.rankings:
        expected = contests.true_score(ranking.scenario, 0.8, 0.1, 200 / 10_300)
        assert [each.score for each in ranking.order] == pytest.approx([expected] * 2)
    assert "cases differ" in said(result)
    assert "more cases" not in said(result)


@pytest.mark.parametrize("intervals", [True, False])
def test_nobody_wins_where_nobody_beats_guessing(intervals):
    result = compared("worse-than-guessing", "counts.csv", intervals=intervals)
    assert outcomes(result) == {"guessing"}
    assert repr(result).splitlines()[1].startswith("No tool is shown to beat guessing")
    assert "business-critical:" not in repr(result)


def test_eight_uneven_groups_get_intervals():
    result = compared("eight-groups", "eight_groups.csv", group="site")
    assert "recall" in result.tools[0].intervals
    assert "under 5 groups" not in said(result)


def test_a_group_that_outweighs_the_rest_is_named_as_the_reason_for_having_no_intervals():
    table = pl.DataFrame({"label": [1, 0] * 100, "a": [1, 0] * 100, "b": [1, 0, 0, 0] * 50})
    result = detectrank.compare(
        table.with_columns(site=pl.int_range(200).floordiv(10).clip(0, 7)), group="site"
    )
    assert outcomes(result) == {"few"}
    assert "of the 8 groups, one holds 65%" in said(result)


def test_false_alarms_outside_the_key_leave_true_negatives_without_meaning():
    result = compared("outside-the-key", "scan.csv", truth="key.csv", complete_key=True)
    (tool,) = result.tools
    assert (tool.counts.tp, tool.counts.fp, tool.counts.fn, tool.counts.tn) == (16, 5, 4, 1)
    assert tool.metrics["precision"] == pytest.approx(16 / 21)
    undefined = "fpr specificity npv accuracy informedness markedness mcc cid"
    assert {tool.metrics[name] for name in undefined.split()} == {None}
    assert not result.rankings[0].baselines
    assert "guess" not in result.to_markdown()


def test_no_winner_is_named_while_unjudged_findings_could_change_it():
    result = compared("unjudged", "before.csv", "newcomer.csv", truth="marked.csv")
    assert [tool.unjudged for tool in result.tools] == [0, 20]
    assert outcomes(result) == {"unjudged"}
    assert "no winner yet" in said(result)
    assert "B 20 of 21" in said(result)


def test_unjudged_findings_that_cannot_change_the_winner_are_only_shown(write):
    folder = CASES / "drafted-key"
    narrow = write("narrow.csv", (folder / "narrow.csv").read_text() + "src/new.py,5,89\n")
    result = detectrank.compare(folder / "broad.csv", narrow, truth=folder / "marked.csv")
    assert result.ranking("heightened-critical").verdict.outcome == "clear"
    assert "narrow 1 of 136" in said(result)


def test_the_first_screen_says_that_a_key_is_out_of_date():
    assert "key looks out of date" in said(compared("unjudged", "later.csv", truth="marked.csv"))


def test_a_drafted_key_is_not_ranked_by_its_true_negatives():
    result = compared("drafted-key", "broad.csv", "narrow.csv", truth="marked.csv")
    assert firsts(result)[:2] == ["broad", "broad"]


def test_an_unknown_count_is_null(write):
    key = write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,true\n")
    result = detectrank.compare(write("t.csv", "file,line,cwe\na.py,1,89\n"), truth=key)
    assert '"counts":{"tp":1,"fp":null,"fn":0,"tn":null}' in result.to_json()
    assert '"fp":0' not in result.to_json()


@pytest.mark.parametrize(("times", "outcome"), [(1, "close"), (1000, "tied")])
def test_a_negligible_lead_is_no_reason_to_choose(times, outcome):
    rows = np.array([(801, 100, 199, 900), (800, 100, 200, 900)]) * times
    result = detectrank.compare(counts_table(a=rows[0].tolist(), b=rows[1].tolist()))
    assert outcomes(result) == {outcome}
    assert "choose on price" in said(result)
    assert {ranking.verdict.more_cases for ranking in result.rankings} == {None}


def test_with_groups_a_close_call_asks_for_more_groups():
    table = score_table(400, a=2, b=1.85).with_columns(host=pl.int_range(400) % 20)
    result = detectrank.compare(table, group="host", threshold=1)
    verdict = result.ranking("heightened-critical").verdict
    assert (verdict.outcome, verdict.more_cases) == ("close", None)
    assert verdict.more_groups >= 5
    assert "more groups would settle it" in said(result)


def test_every_threshold_on_the_first_screen_reproduces_its_figures():
    table = score_table(2000, decimals=9, a=1.6, b=1.5)
    text = said(detectrank.compare(table))
    pattern = r"(\w),? with score >= ([-.\d]+) (?:\(.*?\) C|c)atches (\d+).*?with ([\d,]+) false"
    found = re.findall(pattern, text)
    assert len(found) >= 6
    for tool, threshold, caught, false_alarms in found:
        flagged = table.filter(pl.col(tool) >= float(threshold))["label"]
        assert (flagged.sum(), (flagged == 0).sum()) == (
            int(caught),
            int(false_alarms.replace(",", "")),
        )


@pytest.mark.parametrize(
    "arguments",
    [
        [*SCANNERS, "--truth", KEY],
        [EXAMPLES / "detectors/simulated-scores.csv", "--score=anomaly", "--score=classifier"],
        [CASES / "flood/flood_wins.csv", "--base-rate=0.001"],
        [CASES / "dice/dice_wins.csv"],
    ],
)
def test_two_tools_take_one_screen_with_no_method_names(cli, arguments):
    out = cli("compare", *arguments).out
    assert len(out.splitlines()) <= 24
    assert out.count("Miss nothing") == 1
    assert not re.search("(?i)wsm|wpm|topsis|vikor|weighted|cross-fit|markedness", out)


def test_small_rates_keep_their_digits():
    table = counts_table(a=(90, 12, 10, 999_988), b=(90, 140, 10, 999_860))
    assert "(0.0012% of benign)" in said(detectrank.compare(table, base_rate=0.0001))


def test_a_pair_is_not_praised_for_doing_what_one_of_its_members_does(shared):
    folder = shared / "reference/scanners/owasp-python"
    reports = [folder / "bandit.sarif", folder / "bearer.json"]
    result = detectrank.compare(reports, truth=folder / "expectedresults-0.1.csv")
    assert "Better still" not in repr(result)


def share(event, contest, base_rate, trials):
    """Return how often the event comes about, in the scenario where it does most."""
    rankings = contests.run(contest, base_rate, range(trials))
    return np.mean([[event(ranking) for ranking in each] for each in rankings], 0).max()


@pytest.mark.parametrize("base_rate", [0.5, 0.001])
def test_noise_seldom_wins(base_rate):
    def wins(ranking):
        return contests.winner(ranking) == "t0"

    assert share(wins, contests.noise_against_weak, base_rate, 20) <= 0.05
    assert share(lambda r: bool(contests.winner(r)), contests.only_noise, base_rate, 10) <= 0.1


def test_equal_tools_are_seldom_called_clear():
    pairs = [each for each in contests.EQUAL_TOOLS.values() if each is not contests.many]
    clear = [
        [
            [contests.is_clear(r) for r in rankings]
            for rankings in contests.run(each, 0.001, range(12))
        ]
        for each in pairs
    ]
    assert np.mean(clear, (0, 1)).max() <= 0.05
    assert np.sum(clear, 1).max() <= 2


def test_a_better_tool_is_found():
    rankings = [each[1] for each in contests.run(contests.better, 0.1, range(20))]
    assert {contests.winner(ranking) for ranking in rankings} == {"t1"}
    assert np.mean([contests.is_clear(ranking) for ranking in rankings]) >= 0.6
