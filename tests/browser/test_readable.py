"""Each result's page on a phone, on paper, in Firefox and to an accessibility checker."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from marionette_driver import By, Wait
from playwright.sync_api import expect

from tests.render.samples import page_of, sample

PAGES = ["scanners", "tuned detectors", "gate", "explained", "units", "panel"]
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('svg text')].map(text => {
    const svg = text.ownerSVGElement;
    const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
    return parseFloat(text.getAttribute('font-size')) * scale;
}), 99)"""


@pytest.mark.parametrize("name", PAGES)
def test_axe_finds_no_fault_in_light_or_in_dark_on_a_phone(name, visit):
    page = visit(page_of(name))
    page.evaluate(UNFOLD)
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        found = Axe().run(page).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


@pytest.mark.parametrize("name", PAGES)
def test_text_in_charts_is_11_pixels_or_more_and_names_stay_in_view(name, visit):
    page = visit(page_of(name))
    page.evaluate(UNFOLD)
    for width in (1000, 700, 520, 360):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(SMALLEST_TEXT) >= 11
    moved = page.locator(":is(.table, .rows):has(td.words:first-child)").evaluate_all(
        """all => all.map(table => {
            table.scrollLeft = 1e4;
            const left = (each) => each.getBoundingClientRect().left;
            return Math.abs(left(table.querySelector('td')) - left(table));
        })"""
    )
    assert max(moved) < 2


def test_a_long_folded_section_is_printed_only_once_unfolded(visit):
    page = visit(page_of("twenty"))
    long = page.locator("#section-every-metric")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(long.locator("table").first).to_be_hidden()
    long.locator("summary").click()
    expect(long.locator("table").first).to_be_visible()


@pytest.fixture
def in_firefox(firefox, write):
    def in_firefox(name):
        firefox.navigate(write("page.html", page_of(name)).as_uri())
        wait_for_controls(firefox)
        return lambda selector: firefox.find_element(By.CSS_SELECTOR, selector)

    return in_firefox


def wait_for_controls(firefox):
    is_ready = "return !document.querySelector('.control:not([data-ready])')"
    Wait(firefox, 15).until(lambda _: firefox.execute_script(is_ready))


@pytest.mark.parametrize("name", PAGES)
def test_firefox_shows_the_words_that_chromium_does(name, firefox, in_firefox, visit):
    in_firefox(name)
    text = "document.querySelector('main').textContent"
    assert firefox.execute_script(f"return {text}") == visit(page_of(name)).evaluate(text)
    assert firefox.execute_script(f"return {SMALLEST_TEXT}") >= 11


def test_firefox_ranks_again_opens_a_count_and_keeps_both_on_reload(firefox, in_firefox):
    find = in_firefox("scanners")
    find("#weights [name=baseRate]").send_keys("0,5")
    find("[data-filters='tool=Bandit&show=fn']").click()
    for _ in range(2):
        assert find("#weights pre").text.endswith("--base-rate 0.005")
        missed = sample("scanners").tool("Bandit").counts.fn
        assert find("#cases [role=status]").text == f"{missed} cases."
        firefox.refresh()
        wait_for_controls(firefox)


def test_firefox_finds_a_unit_and_the_cheapest_setting(in_firefox):
    find = in_firefox("units")
    find("#units input").send_keys("unit 3")
    assert find("#units tbody").text.startswith("Unit 3")
    find = in_firefox("tuned detectors")
    find("#costs [name=miss]").clear()
    find("#costs [name=miss]").send_keys("0")
    assert "use no tool" in find("#costs [role=status]").text
