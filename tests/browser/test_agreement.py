"""A page says what the commands say."""

import random
import shlex
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import detectrank
from detectrank.cli.main import main
from detectrank.model.scenario import PANEL_METRICS
from detectrank.render.fates import reason_words
from tests.browser.tables import rows
from tests.render.samples import KEY, SCANS, SCORES, page_of, sample


def set_weights(page, weights, percent):
    for name, slider in zip(PANEL_METRICS, page.get_by_role("slider").all(), strict=True):
        slider.fill(str(weights.get(name, 0)))
    page.fill("#weights [name=baseRate]", percent)
    return {tool[0]: (tool[1:], float(score[0])) for _, tool, score, _ in rows(page, "weights")}


def open_cases(page, **filters):
    page.evaluate("document.getElementById('section-cases-and-findings').open = true")
    for name, value in filters.items():
        page.select_option(f"#cases [name={name}]", value)


def test_new_weights_move_each_setting_and_the_shown_command_gives_the_figures(
    visit, tmp_path, monkeypatch, capsys
):
    page = visit(page_of("detectors"))
    expect(page.locator("#weights .exact")).to_be_hidden()
    shown = set_weights(page, {"recall": 0.25, "precision": 0.75}, "1")
    expect(page.locator("#weights .score")).to_have_text("Estimated score")
    writing, command = page.inner_text("#weights pre").splitlines()
    subprocess.run(["sh", "-c", writing], cwd=tmp_path, check=True)
    (tmp_path / SCORES.name).write_bytes(SCORES.read_bytes())
    monkeypatch.chdir(tmp_path)
    main([*shlex.split(command)[1:], "--no-intervals", "--json"])
    (tmp_path / "exact.json").write_text(capsys.readouterr().out)
    exact = detectrank.report("exact.json")
    (ranking,) = exact.rankings
    assert (exact.base_rate, ranking.weights) == (0.01, {"recall": 0.25, "precision": 0.75})
    assert list(shown) == [p.tool for p in ranking.order] == ["classifier", "anomaly", "signatures"]
    for placing in ranking.order[:2]:
        setting = [f"score >= {placing.threshold:g}"]
        assert shown[placing.tool] == (setting, pytest.approx(placing.score, abs=0.02))


def test_the_page_names_every_clear_winner_of_the_command(visit):
    page, pick, clear = visit(page_of("detectors")), random.Random(3), 0
    for percent in (30, 2, 0.1):
        tries = {
            str(at): {name: round(0.01 + 0.99 * pick.random() ** 4, 3) for name in PANEL_METRICS}
            for at in range(6)
        }
        exact = detectrank.compare(SCORES, weights=tries, base_rate=percent / 100, replicates=100)
        for ranking in exact.rankings:
            if ranking.verdict.outcome == "clear":
                clear += 1
                shown = set_weights(page, tries[ranking.scenario], str(percent))
                assert next(iter(shown)) == ranking.order[0].tool
    assert clear > 3


def test_a_decimal_comma_is_a_decimal_and_a_doubtful_one_is_refused(visit):
    page, weights = visit(page_of("detectors")), {"precision": 1}
    half, five = (set_weights(page, weights, typed) for typed in ("0.5", "5"))
    assert set_weights(page, weights, "0,5") == half != five
    page.fill("#costs [name=miss]", "1,000")
    expect(page.locator("#costs [role=status]")).to_contain_text("no comma between thousands")


@pytest.mark.parametrize(("miss", "alarm"), [(0, 1), (1, 0)])
def test_a_cost_of_nothing_gives_the_winners_of_tune(miss, alarm, visit):
    page = visit(page_of("tuned detectors"))
    page.fill("#costs [name=miss]", str(miss))
    page.fill("#costs [name=falseAlarm]", str(alarm))
    tuned = detectrank.tune(SCORES, base_rate=0.01, miss_cost=miss, false_alarm_cost=alarm)
    status = page.inner_text("#costs [role=status]")
    assert {tool.name for tool in tuned.tools if tool.name in status} == set(tuned.winners)


def test_each_miss_has_the_reason_that_explain_gives(visit):
    page = visit(page_of("scanners"))
    for tool in sample("explained").tools:
        open_cases(page, show="fn", tool=tool.name)
        assert {row[0][0]: row[-1][0] for row in rows(page, "cases")} == {
            each.case.id: f"{tool.name}: {reason_words(each.reason, each.case, each.lines_apart)}"
            for each in tool.cases
            if not each.flagged
        }


def test_misses_are_found_by_rule_and_unmatched_findings_by_category(visit):
    page = visit(page_of("scanners"))
    near = [
        each
        for each in sample("explained").tools[0].cases
        if not each.flagged and each.finding and each.finding.rule == "B506"
    ]
    open_cases(page, show="fn", tool="Bandit")
    page.fill("#cases [name=search]", "b506")
    assert {row[0][0] for row in rows(page, "cases")} == {each.case.id for each in near} != set()
    open_cases(page, show=near[0].finding.fate, category=near[0].case.category)
    assert len(rows(page, "cases")) >= len(near)


def test_every_count_on_realvuln_opens_as_many_rows(shared, visit):
    folder = shared / "reference/scanners/realvuln"
    reports = [folder / f"pygoat-{tool}.json" for tool in ("semgrep", "snyk")]
    result = detectrank.compare(
        *reports, truth=folder / "pygoat-ground-truth.json", intervals=False
    )
    page = visit(result.to_html())
    for tool in result.tools:
        open_cases(page, show="fp", tool=tool.name)
        while (more := page.get_by_role("button", name="Show more")).is_visible():
            more.click()
        assert len(rows(page, "cases")) == tool.counts.fp > 20


def test_a_result_saved_without_reasons_says_what_it_lacks(visit):
    result = detectrank.compare(SCANS[0], truth=KEY, complete_key=True, intervals=False)
    (tool,) = result.tools
    page = visit(replace(result, tools=[replace(tool, misses=None, strays=[])]).to_html())
    open_cases(page, show="fp")
    expect(page.locator("#cases [role=status]")).to_contain_text(
        f"{len(tool.strays)} more match no"
    )
    open_cases(page, show="fn")
    assert all("run detectrank explain" in row[-1][0] for row in rows(page, "cases"))


def test_filters_and_controls_outlast_a_reload_and_follow_back(visit):
    page = visit(page_of("scanners"))
    ranked = set_weights(page, {"precision": 0.9, "f1": 0.2}, "3")
    page.fill("#costs [name=miss]", "77")
    page.locator("[data-filters='tool=Bandit&show=fn']").first.click()
    missed = rows(page, "cases")
    page.locator("[data-filters='tool=Semgrep&show=tp']").first.click()
    page.go_back()
    expect(page.locator("#cases [name=tool]")).to_have_value("Bandit")
    page.reload()
    expect(page.locator(".control:not([data-ready])")).to_have_count(0)
    assert rows(page, "cases") == missed
    assert [float(row[2][0]) for row in rows(page, "weights")] == [s for _, s in ranked.values()]
    expect(page.locator("#costs [name=miss]")).to_have_value("77")


def test_any_of_many_units_can_be_found_and_the_worst_is_listed(visit):
    spent = np.random.default_rng(0).uniform(1, 9, 1100)
    result = detectrank.efficiency(inputs=spent, outputs=np.ones(1100), max_tiers=3)
    page, ranked = visit(result.to_html()), sorted(result.units, key=lambda unit: unit.score)
    expect(page.locator("#section-units tbody tr").last).to_contain_text(ranked[0].name)
    expect(page.locator("#section-units")).to_contain_text("1,100 rows")
    page.fill("#units input", (unit := ranked[550]).name)
    name, _, tier, peers, targets, _ = (cell[0] for cell in rows(page, "units")[0])
    assert (name, tier) == (unit.name, "3")
    assert peers.startswith(ranked[-1].name)
    assert targets.endswith(f"to {spent.min():.4g}")


def test_a_failed_gate_has_a_colour(visit):
    baseline = sample("one scanner")
    page = visit(
        detectrank.gate({"Bandit": SCANS[1]}, truth=KEY, baseline=baseline, strict=True).to_html()
    )
    expect(page.locator("p.failed")).to_contain_text("Bandit failed")
    expect(page.locator("tr", has_text="FAIL").locator("td").last).to_have_css(
        "color", "rgb(165, 49, 18)"
    )
