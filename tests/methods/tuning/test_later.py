"""Settings on later data."""

import numpy as np
import polars as pl
import pytest

import detectrank
from tests import incidents as simulated
from tests.incidents import DAY, START

ROWS = 6000


def events(seed, attack_shift=3.0, benign_shift=0.0):
    random = np.random.default_rng(seed)
    attack = random.random(ROWS) < 0.2
    score = random.normal(size=ROWS) + np.where(attack, attack_shift, benign_shift)
    return pl.DataFrame({"label": attack.astype(int), "ids": score})


def check(later, first=0):
    result = detectrank.tune(events(first), max_fpr=0.05, check_on=later)
    return result.tools[0], " ".join(repr(result).split())


def test_the_chosen_threshold_is_applied_to_the_later_rows():
    later = events(1)
    tool, text = check(later)
    caught = later.filter(pl.col("ids") >= tool.best.threshold)["label"].sum()
    assert (tool.check.outcome, tool.check.later.counts.tp) == ("held", caught)
    assert "the promise of ids held" in text


@pytest.mark.parametrize(
    ("change", "worse", "is_met"),
    [({"attack_shift": 1.5}, ["tpr"], True), ({"benign_shift": 0.5}, ["fpr"], False)],
)
def test_a_promise_that_broke_names_the_figure(change, worse, is_met):
    tool, text = check(events(1, **change))
    assert (tool.check.outcome, tool.check.worse, tool.check.target_met) == ("broke", worse, is_met)
    assert "did not hold" in text


def test_like_data_seldom_break_a_promise():
    assert (
        sum(check(events(seed), seed + 50)[0].check.outcome == "broke" for seed in range(20)) <= 2
    )


def test_with_times_the_last_periods_are_held_out():
    day = np.arange(ROWS) * 6 // ROWS
    rows = events(0, np.where(day < 4, 3, 1)).with_columns(timestamp=START + day * DAY)
    (tool,) = detectrank.tune(rows, max_fpr=0.05).tools
    held = tool.held_out_later
    flagged = rows.filter(day >= 4, pl.col("ids") >= held.later.threshold)
    assert (held.since, held.outcome) == ("2025-01-05T00:00:00", "broke")
    assert tool.held_out.counts.tp == flagged["label"].sum()
    assert [each.metrics["recall"] > 0.8 for each in tool.periods] == [True] * 4 + [False] * 2


def test_a_budget_is_checked_on_later_incidents():
    random = np.random.default_rng(0)
    truth = simulated.incidents(random)
    first, later = (simulated.scored(random, truth, {"ids": 5}) for _ in range(2))
    later = later.with_columns(pl.col("timestamp") + 40 * DAY, pl.col("ids") + 1)
    both = pl.concat([truth, truth + 40 * DAY])
    result = detectrank.tune(first, truth=both, max_false_alarms_per_day=2, check_on=later)
    found = result.tools[0].check
    assert (found.worse, found.later.incidents.total) == (["false_alarms_per_day"], 30)


def test_later_data_of_other_tools_are_refused():
    first = events(0).with_columns(other=pl.col("ids") * 2)
    with pytest.raises(detectrank.InputError, match="has none of the tools 'ids', 'other'"):
        detectrank.tune(first, max_fpr=0.05, check_on=events(1).rename({"ids": "new"}))
