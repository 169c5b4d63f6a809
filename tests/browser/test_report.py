import random

import pytest
from playwright.sync_api import expect

import detectrank
from detectrank.methods.metrics import RANKING_METRICS
from detectrank.render.charts.draw import charts_of
from detectrank.render.publish import document_of
from tests.browser.tables import rows
from tests.render.samples import EXAMPLES, HOSTILE, KEY, SAMPLES, SCANS, SCORES, page_of, sample

COUNTS = {
    "tool": ["keen", "calm", "twin", "backwards", "silent", "no safe cases"],
    "tp": [95, 40, 40, 10, 0, 70],
    "fp": [120, 2, 2, 150, 0, 9],
    "fn": [5, 60, 60, 90, 100, 30],
    "tn": [180, 298, 298, 150, 300, None],
}


def standings(page):
    return {tool[0]: (int(rank[0]), score[0]) for rank, tool, score, _ in rows(page, "weights")}


def in_python(ranking):
    return {each.tool: (each.rank, pytest.approx(each.score, abs=5.1e-4)) for each in ranking.order}


def assert_ranked_as(page, ranking):
    shown = {tool: (rank, float(score)) for tool, (rank, score) in standings(page).items()}
    assert shown == in_python(ranking)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_chart_is_drawn_and_nothing_spills_off_a_phone(name, visit):
    page = visit(page_of(name))
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    marks = page.locator("figure svg").evaluate_all(
        "all => all.map(svg => svg.querySelectorAll('.role-mark > *').length)"
    )
    assert len(marks) == len(charts_of(document_of(sample(name))))
    assert all(marks)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_weights_and_base_rate_rank_as_python_does(visit):
    metrics = [name for name in RANKING_METRICS if name != "timeliness"]

    def compare(weights, base_rate):
        weights = {"mine": dict(zip(metrics, weights, strict=True))}
        return detectrank.compare(COUNTS, weights=weights, base_rate=base_rate, intervals=False)

    saved, pick = compare([1] * len(metrics), None), random.Random(0)
    page = visit(saved.to_html())
    assert_ranked_as(page, saved.rankings[0])
    winners = set()
    for percent in ("", "0.01", "2", "50", "97", ""):
        weights = [round(0.01 + 0.99 * pick.random() ** 5, 3) for _ in metrics]
        for slider, weight in zip(page.get_by_role("slider").all(), weights, strict=True):
            slider.fill(str(weight))
        page.fill("#weights [name=baseRate]", percent)
        (ranking,) = compare(weights, float(percent) / 100 if percent else None).rankings
        assert_ranked_as(page, ranking)
        winners.add(ranking.order[0].tool)
    assert len(winners) > 1
    page.get_by_role("button", name="Back to the saved values").click()
    assert_ranked_as(page, saved.rankings[0])


def test_each_scenario_starts_as_it_was_saved_with_other_criteria_too(visit):
    criteria = EXAMPLES / "simulated-criteria.csv"
    result = detectrank.compare(*SCANS, truth=KEY, criteria=criteria, base_rate=0.07)
    page = visit(result.to_html())
    for ranking in result.rankings:
        page.select_option("[name=scenario]", ranking.scenario)
        assert_ranked_as(page, ranking)
    expect(page.locator(".other-method")).to_be_hidden()


def test_false_alarms_that_a_key_cannot_show_are_not_taken_for_none(visit):
    key = {"id": ["a", "b"], "file": ["a.py", "b.py"], "cwe": [79, 79], "vulnerable": [True, True]}
    findings = {"tool": ["scanner"], "file": ["a.py"], "cwe": [79]}
    result = detectrank.compare(findings, COUNTS, truth=key, intervals=False)
    assert_ranked_as(visit(result.to_html()), result.rankings[0])


def test_another_method_and_impossible_values_are_explained(visit):
    page = visit(detectrank.compare(COUNTS, method="topsis", intervals=False).to_html())
    expect(page.locator(".other-method")).to_contain_text("by TOPSIS")
    for slider in page.get_by_role("slider").all():
        slider.press("Home")
    expect(page.locator("#weights [role=status]")).to_contain_text("some weight")
    page.fill("#costs [name=baseRate]", "100")
    expect(page.locator("#costs [role=status]")).to_contain_text("below 100%")
    assert rows(page, "weights") == rows(page, "costs") == []


@pytest.mark.parametrize("name", ["detectors", "tuned detectors", "scanners"])
def test_costs_choose_the_settings_that_tune_does(name, visit):
    page = visit(page_of(name))
    inputs, options = ([SCORES], {}) if "detectors" in name else (SCANS, {"truth": KEY})
    for percent, miss, alarm in ((1, 100, 1), (0.1, 20, 3), (40, 7, 5), (30, 900, 1)):
        for field, value in (("baseRate", percent), ("miss", miss), ("falseAlarm", alarm)):
            page.fill(f"#costs [name={field}]", str(value))
        tuned = detectrank.tune(
            *inputs, base_rate=percent / 100, miss_cost=miss, false_alarm_cost=alarm, **options
        )
        shown = {
            tool[0]: (" ".join(tool), float(cost[0])) for tool, _, _, cost in rows(page, "costs")
        }
        for tool in tuned.tools:
            setting, cost = shown[tool.name]
            assert cost == pytest.approx(tool.best.cost, rel=1e-3)
            expected = tool.best.setting or f">= {tool.best.threshold:g}"
            assert (expected in setting) != (expected == ">= 1")  # a yes/no tool has no threshold
        expect(page.locator("#costs [role=status]")).to_contain_text([*tuned.winners, "no tool"][0])


def test_every_linked_count_leads_to_that_many_rows(visit):
    followed = (
        visit(page_of("scanners"))
        .locator("[data-filters]")
        .evaluate_all(
            """links => links.map(link => {
            link.click();
            return [link.textContent, document.querySelector("#cases [role=status]").textContent];
        })"""
        )
    )
    assert len(followed) > 50
    assert [count for count, _ in followed] == [status.split()[0] for _, status in followed]


def test_false_alarms_at_no_case_are_accounted_for_and_long_lists_unfold(visit):
    result = detectrank.compare(SCANS[0], truth=KEY, complete_key=True, intervals=False)
    page, flagged = visit(result.to_html()), sample("scanners").tool("Bandit").counts.fp
    page.locator("[data-filters='tool=Bandit&show=fp']").first.click()
    strays = result.tools[0].counts.fp - flagged
    expect(page.locator("#cases [role=status]")).to_contain_text(f"{strays} on no case")
    assert len(rows(page, "cases")) == result.tools[0].counts.fp
    page.select_option("[name=show]", "")
    page.get_by_role("button", name="Show more").click()
    assert len(rows(page, "cases")) == len(result.cases) > 50


def test_the_keyboard_reaches_what_was_missed_and_why(visit):
    page, result = visit(page_of("scanners")), sample("scanners")
    page.locator("[data-filters='tool=Bandit&show=fn']").first.press("Enter")
    expect(page.locator("#cases [role=status]")).to_be_in_viewport()
    missed = {case.id for case in result.cases if case.vulnerable} - {
        *result.tool("Bandit").flagged
    }
    assert {row[0][0] for row in rows(page, "cases")} == missed
    page.keyboard.press("Tab")
    expect(page.locator("[name=show]")).to_be_focused()
    page.fill("[name=search]", "PAGES.py cwe-79")
    found = rows(page, "cases")
    assert 0 < len(found) < len(missed)
    assert all(row[-1][0].startswith("Bandit: ") for row in found)


def test_hostile_names_stay_text(visit):
    page = visit(page_of("hostile"))
    page.locator("#section-cases-and-findings summary").click()
    page.select_option("[name=show]", "total")
    assert {row[2][0] for row in rows(page, "cases")} == {"<script>alert(1)</script>"}
    assert {HOSTILE[0], *HOSTILE[2:]} <= set(standings(page))
    assert page.locator("img, td b").count() == 0
    assert page.locator("script").count() == 1
    for chart in page.locator("figure svg").all():
        assert all(name in chart.text_content() for name in HOSTILE[3:])


def test_charts_follow_dark_mode_and_print_is_light_and_unfolded(visit):
    page = visit(page_of("scanners"))
    label, detail = (
        page.locator("svg text", has_text="Semgrep").first,
        page.locator("details table"),
    )
    page.emulate_media(color_scheme="dark")
    expect(label).to_have_css("fill", "rgb(230, 234, 240)")
    expect(detail.last).to_be_hidden()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(label).to_have_css("fill", "rgb(28, 36, 48)")
    expect(detail.last).to_be_visible()


def test_the_owasp_java_reports_make_a_page_under_3_mb(shared, visit):
    folder = shared / "reference/scanners/owasp-java"
    others = ("expected", "LICENSE", "scorecard-sast")
    reports = sorted(path for path in folder.iterdir() if not path.name.startswith(others))
    key = folder / "expectedresults-1.2.csv"
    html = detectrank.compare(*reports, truth=key, accept_unmatched=True, intervals=False).to_html()
    assert len(html.encode()) < 3e6
    page = visit(html)
    page.locator("[data-filters='tool=scorecard-findsecbugs&show=fn']").click()
    expect(page.locator("#cases [role=status]")).to_have_text("45 cases.")
