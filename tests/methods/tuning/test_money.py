import numpy as np
import pytest

import detectrank

KEY = [{"file": "a.py", "line": n, "cwe": 89, "vulnerable": n <= 100} for n in range(1, 301)]
LINES = {
    "free": [*range(1, 41), *range(101, 161)],  # 40 caught, 60 false alarms
    "sold": [*range(31, 101), *range(151, 171)],  # 70 and 20
}
REPORTS = {
    name: {"file": ["a.py"] * len(own), "line": own, "cwe": [89] * len(own)}
    for name, own in LINES.items()
}


def tuned(price, **options):
    options = {"miss_cost": 100, "alarm_cost": 5, "tool_costs": {"sold": price}} | options
    return detectrank.tune(REPORTS, truth=KEY, **options)


def test_the_total_is_the_price_the_alarms_and_the_misses():
    result = tuned(1000)
    free, sold = result.tools
    assert (free.best.total_cost, sold.best.total_cost) == (500 + 6000, 1000 + 450 + 3000)
    low, high = sold.best.intervals["total_cost"]
    assert low < 4450 < high
    assert (result.winners, result.flag_nothing.total_cost) == (["sold"], 10_000)
    assert "sold is worth its price of 1,000" in repr(result)


def test_at_its_break_even_price_a_tool_ties_with_the_best_free_one():
    even = tuned(1000).tools[1].break_even
    assert (even.price, even.against) == (6500 - 3450, "free")
    assert [tuned(even.price + more).winners for more in (-1, 1)] == [["sold"], ["free"]]
    assert tuned(even.price).verdict.outcome != "clear"


def test_a_combination_pays_both_prices_and_looks_at_a_shared_alarm_once():
    result = tuned(1000)
    assert result.combination.point.total_cost == 1000 + 5 * len({*LINES["free"], *LINES["sold"]})
    assert "Cheaper still" in repr(result)
    assert "Cheaper still" not in repr(tuned(9000))


def test_tools_that_cost_more_than_they_save_lose_to_none():
    result = tuned(0, tool_costs={"free": 4000, "sold": 7000})
    assert result.winners == []
    assert result.tools[1].break_even.price == 10_000 - 3450


def test_a_detectors_price_is_for_so_many_events():
    generator = np.random.default_rng(0)
    label = np.arange(2000) < 400
    table = {"label": label, "a": generator.normal(2.0 * label), "b": generator.normal(1.0 * label)}
    costs = {"miss_cost": 50, "alarm_cost": 1, "base_rate": 0.01, "tool_costs": {"a": 300}}
    best = detectrank.tune(table, events=10_000, **costs).tools[0].best
    alarms = 100 * best.tpr + 9900 * best.fpr
    assert best.total_cost == pytest.approx(300 + alarms + 50 * 100 * (1 - best.tpr))
    with pytest.raises(detectrank.InputError, match="--events"):
        detectrank.tune(table, **costs)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("tool,cost\nsould,1\n", "is not one of the tools"),
        ("Tool;Price\nSold;-1\n", "is not a price"),
        ("tool,cost\nsold,\n", "cost"),
    ],
)
def test_a_wrong_price_is_refused_with_its_place(write, table, cause):
    with pytest.raises(detectrank.InputError, match=f"prices.csv.*{cause}"):
        tuned(0, tool_costs=write("prices.csv", table))


def test_a_saved_result_with_prices_reads_as_it_did(write):
    result = tuned(1000)
    assert detectrank.report(write("saved.json", result.to_json())).to_json() == result.to_json()


def test_a_total_is_for_code_with_as_many_flaws():
    reports = {"free": {"file": ["a.py"], "line": [1], "cwe": [89]}}
    (tool,) = detectrank.tune(
        reports, truth=KEY, complete_key=True, miss_cost=100, alarm_cost=0
    ).tools
    assert 9000 < tool.best.intervals["total_cost"][0] < tool.best.intervals["total_cost"][1] <= 1e4
