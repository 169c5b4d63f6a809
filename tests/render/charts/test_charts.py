import altair as alt
import jsonschema
import pytest

from detectrank.render.charts import curves
from detectrank.render.charts.curves import RocPoint, Trace
from detectrank.render.charts.draw import charts_of, specification
from detectrank.render.charts.parts import labels
from detectrank.render.charts.theme import LINE_BREAK
from detectrank.render.publish import document_of
from tests.render.samples import sample


def specs(name):
    return {chart.name: specification(chart) for chart in charts_of(document_of(sample(name)))}


def marks(spec, kind):
    return [each["data"]["values"] for each in spec["layer"] if each["mark"]["type"] == kind]


@pytest.mark.parametrize("name", ["scanners", "tuned detectors", "gate", "panel", "units"])
def test_every_chart_is_valid_vega_lite(name):
    validator = jsonschema.Draft7Validator(alt.vegalite.load_schema())
    charts = specs(name)
    assert charts
    assert [chart for chart, spec in charts.items() if not validator.is_valid(spec)] == []


def test_a_thinned_curve_keeps_its_hull_and_chosen_point():
    tool = sample("detectors").tool("classifier")
    drawn = [
        row for row in marks(specs("detectors")["roc"], "line")[-1] if row["tool"] == tool.name
    ]
    kept = {(tool.curve.fpr[at], tool.curve.tpr[at]) for at in tool.curve.hull}
    kept.add((tool.metrics["fpr"], tool.metrics["recall"]))
    assert kept <= {(row["x"], row["y"]) for row in drawn}
    assert len(drawn) < len(tool.curve.fpr)


def test_the_indifference_line_costs_what_the_winner_does():
    least = min(tool.best.cost for tool in sample("tuned detectors").tools)
    ends = marks(specs("tuned detectors")["roc"], "line")[1]
    costs = [0.01 * 100 * (1 - end["y"]) + 0.99 * end["x"] for end in ends]
    assert costs == pytest.approx([least, least])


def test_precision_between_far_points_is_not_a_straight_line():
    # Of 20 positives and 2,000 negatives, from 5 caught and 5 false alarms to 10 and 30.
    curve = [RocPoint(5 / 2000, 0.25, 0.5), RocPoint(30 / 2000, 0.5, 0.25)]
    (drawn,) = marks(curves.precision_recall([Trace("a", None, curve)]), "line")
    precision = {round(row["x"], 6): row["y"] for row in drawn}
    assert [precision[recall] for recall in (0.3, 0.35, 0.4, 0.45)] == pytest.approx(
        [6 / 16, 7 / 22, 8 / 28, 9 / 34]
    )


def test_a_label_is_the_whole_name_whatever_else_is_drawn():
    names = [f"{'a' * 30}{at}{'z' * 30} (incomplete)" for at in range(3)]
    for name, label in labels(names).items():
        assert label == labels([name])[name]
        assert label.replace(LINE_BREAK, "").replace(" ", "") == name.replace(" ", "")
        assert max(map(len, label.split(LINE_BREAK))) <= 26
