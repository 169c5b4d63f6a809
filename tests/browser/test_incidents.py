"""The page of tools that are judged against incidents."""

import altair as alt
import jsonschema
import numpy as np
import pytest
from playwright.sync_api import expect

import detectrank
from detectrank.render.charts.draw import charts_of, specification
from detectrank.render.publish import document_of
from tests import incidents as simulated
from tests.render.samples import HOSTILE


@pytest.fixture(scope="module")
def month():
    random = np.random.default_rng(0)
    truth = simulated.incidents(random, 20, spread=1)
    scores = simulated.scored(random, truth, {"good": 4, "weak": 2})
    return scores, truth.with_columns(name=np.array(HOSTILE * 4))


def test_the_page_draws_each_catch_and_ranks_as_python_does(month, page, write):
    scores, truth = month
    weights = {"f1": 1, "markedness": 1, "mcc": 1, "delay": 1}
    result = detectrank.compare(scores, truth=truth, weights=weights, intervals=False)
    page.goto(write("page.html", result.to_html()).as_uri())
    expect(page.locator(".control:not([data-ready])")).to_have_count(0)
    catches = page.locator('svg [aria-label^="good catches"]')
    expect(catches).to_have_count(result.tool("good").incidents.caught)
    expect(page.locator("img")).to_have_count(0)
    shown = page.locator("#weights tbody tr").evaluate_all(
        "rows => rows.map(row => parseFloat(row.cells[2].innerText))"
    )
    assert shown == pytest.approx([each.score for each in result.rankings[0].order], abs=5.1e-4)


def test_the_charts_over_time_are_valid_vega_lite(month):
    scores, truth = month
    results = (
        detectrank.compare(scores, truth=truth, intervals=False),
        detectrank.tune(scores, truth=truth, max_false_alarms_per_day=2),
    )
    charts = {chart.name: chart for each in results for chart in charts_of(document_of(each))}
    validator = jsonschema.Draft7Validator(alt.vegalite.load_schema())
    for name in ("timeline-1", "delays", "periods", "recall-against-false-alarms"):
        validator.validate(specification(charts[name]))
