"""A partly marked draft, estimated as a whole."""

import numpy as np
import pytest
from scipy import stats

import detectrank
from tests.drafts import KnownDraft


@pytest.fixture(scope="module")
def draft():
    return KnownDraft.of(("a", 200, 100), ("b", 100, 20), ("ab", 300, 270))


@pytest.fixture(scope="module")
def marks(draft):
    return draft.pick("a", 10, 10) + draft.pick("b", 2, 8) + draft.pick("a + b", 9, 1)


def cells(counts):
    return pytest.approx((counts.tp, counts.fp, counts.fn))


def text(result):
    return result.to_markdown().replace("\\", "")


def test_each_stratums_share_is_applied_to_all_its_rows(draft, marks):
    result = draft.compare(marks)
    assert cells(result.tool("a").counts) == (370, 130, 20)
    assert cells(result.tool("b").counts) == (290, 110, 100)
    assert cells(result.tool("b").marked_counts) == (11, 9, 10)
    assert [tool.unjudged for tool in result.tools] == [0, 0]
    assert "estimates for all 600 rows of the key, from 40 marks" in text(result)
    assert "Catches about 370 of 390" in text(result)


def test_rows_from_elsewhere_stand_for_themselves_and_unmarked_ones_for_nothing(draft, marks):
    added = [
        {"id": f"pen-{at}", "file": "x.py", "line": at + 1, "cwe": 89, "vulnerable": mark}
        for at, mark in enumerate([True, True, True, None])
    ]
    result = detectrank.compare(draft.findings, truth=draft.key(marks) + added)
    assert cells(result.tool("a").counts) == (370, 130, 23)
    assert "1 unmarked row" in " ".join(result.caveats)


def test_recall_by_severity_weighs_each_mark_by_the_rows_that_it_stands_for(draft, marks):
    key = [row | {"severity": "high" if row["vulnerable"] else None} for row in draft.key(marks)]
    (high,) = detectrank.compare(draft.findings, truth=key).tool("b").severities
    assert (high.caught, high.total) == (290, 390)  # of the marked flaws, it has 11 of 21
    assert high.interval[0] < 0.55


def test_findings_in_no_row_are_still_unjudged(draft, marks):
    new = [{"tool": "b", "file": "new.py", "line": at + 1, "cwe": 89} for at in range(400)]
    result = detectrank.compare(draft.findings + new, truth=draft.key(marks))
    assert result.tool("b").unjudged == 400
    assert {ranking.verdict.outcome for ranking in result.rankings} == {"unjudged"}


def test_a_stricter_setting_is_estimated_from_its_own_marks():
    draft = KnownDraft.of(("a", 100, 100, "high"), ("a", 300, 0, "low"))
    tool = draft.compare(draft.pick("a", 10, 10)).tool("a")
    assert [cells(each.counts) for each in tool.settings] == [(100, 300, 0), (100, 0, 0)]


def test_the_interval_of_one_stratum_is_that_of_its_marks():
    draft = KnownDraft.of(("a", 3000, 900))
    tool = draft.compare(draft.pick("a", 12, 28), replicates=20_000).tool("a")
    jeffreys = stats.beta.interval(0.95, 12.5, 28.5)
    assert tool.intervals["precision"] == pytest.approx(jeffreys, abs=0.006)


def test_the_last_mark_hardly_changes_the_intervals(draft):
    all_but_one, whole = (draft.compare(draft.ids()[skip:], replicates=4000) for skip in (1, 0))
    assert "estimate" not in text(whole)
    for name in ("recall", "precision", "f1"):
        expected = pytest.approx(whole.tool("b").intervals[name], abs=0.008)
        assert all_but_one.tool("b").intervals[name] == expected
    assert [r.verdict for r in all_but_one.rankings] == [r.verdict for r in whole.rankings]


def test_the_interval_for_this_very_draft_is_beta_binomial():
    draft = KnownDraft.of(("a", 100, 50))
    tool = draft.compare(draft.pick("a", 30, 30), replicates=20_000).tool("a")
    true_rows = 30 + np.array(stats.betabinom.interval(0.95, 40, 30.5, 30.5))
    assert tool.intervals_once_marked["precision"] == pytest.approx(true_rows / 100)


def test_a_stratum_without_marks_could_be_anything():
    draft = KnownDraft.of(("a", 300, 30), ("b", 300, 290))
    result = draft.compare(draft.pick("a", 6, 54))
    low, high = result.tool("b").intervals["precision"]
    assert low < 0.05 < 0.9 < high
    assert {ranking.verdict.outcome for ranking in result.rankings} == {"close"}
    assert "For 300 rows, no row that the same tools raised is marked" in text(result)


def test_marks_made_from_the_top_down_name_no_clear_winner():
    draft = KnownDraft([])
    for at in range(600):  # a is right in the first files only, and b in all the others
        tool = "ab"[at % 2]
        draft.add(str(at), (tool == "a") == (at < 100), 89, [(tool, "r", "low")])
    result = draft.compare(draft.ids()[:100])
    assert {ranking.verdict.outcome for ranking in result.rankings} == {"close"}
    assert "100 marks lie side by side" in text(result)
    later = np.random.default_rng(0).permutation(draft.ids()[100:])[:80].tolist()
    best = draft.compare(draft.ids()[:100] + later).ranking("best-effort")
    assert (best.order[0].tool, best.verdict.outcome) == ("b", "clear")


def test_a_close_contest_says_how_many_more_marks_it_takes():
    draft = KnownDraft.of(("a", 1000, 600), ("b", 1000, 400))

    def contest(each):
        marks = draft.pick("a", 3 * each, 2 * each) + draft.pick("b", 2 * each, 3 * each)
        return draft.compare(marks, weights={"f1": 1})

    early = contest(4)
    verdict = early.rankings[0].verdict
    assert (verdict.outcome, verdict.more_cases) == ("close", None)
    assert f"about {verdict.more_marks} more marks would settle it" in text(early)
    enough = (40 + verdict.more_marks) // 10
    assert contest(enough).rankings[0].verdict.outcome == "clear"
    assert contest(enough // 3).rankings[0].verdict.outcome == "close"


def test_tune_costs_the_whole_draft(draft, marks):
    result = detectrank.tune(
        draft.findings, truth=draft.key(marks), miss_cost=10, false_alarm_cost=1
    )
    best = next(tool.best for tool in result.tools if tool.name == "a")
    assert best.cost == pytest.approx(20 * 10 + 130)
    assert best.intervals["cost"][1] > 600
    assert "from 40 marks" in text(result)


def test_a_recall_target_rests_on_the_marks_and_not_on_the_rows(draft, marks):
    def shown(marked):
        return detectrank.tune(draft.findings, truth=draft.key(marked), min_recall=0.88).winners

    assert (shown(marks), shown(draft.ids())) == ([], ["a"])


def test_a_gate_compares_marked_rows_and_holds_estimates_to_a_floor(draft, marks):
    key, baseline = draft.key(marks), draft.compare(marks)
    own = [each for each in draft.findings if each["tool"] == "a"]
    same = detectrank.gate(own, truth=key, baseline=baseline, floor={"recall": 0.94}, strict=True)
    assert same.passed
    assert "40 marked rows" in text(same)
    lost = next(row["file"] for row in key if row["id"] == marks[0])
    fewer = [each for each in own if each["file"] != lost]
    assert detectrank.gate(fewer, truth=key, baseline=baseline).tools[0].lost == [marks[0]]


def test_groups_take_their_unmarked_rows_with_them(draft, marks):
    key = [row | {"team": at % 20} for at, row in enumerate(draft.key(marks))]
    tool = detectrank.compare(draft.findings, truth=key, group="team").tool("a")
    assert cells(tool.counts) == (370, 130, 20)
    assert tool.intervals["precision"][0] < 0.65
