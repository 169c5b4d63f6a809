import numpy as np
import pytest
import vl_convert

from detectrank import efficiency
from detectrank.render.document import Chart
from detectrank.render.publish import document_of


def charts(result):
    blocks = (block for section in document_of(result).sections for block in section.blocks)
    return {block.name: block.build() for block in blocks if isinstance(block, Chart)}


@pytest.mark.parametrize(
    ("inputs", "returns"),
    [(["a.b [k]"], "constant"), (["a.b [k]"], "variable"), (["a.b [k]", "c"], "constant")],
)
def test_each_chart_draws_whatever_the_columns_are_called(inputs, returns):
    table = {"unit": ["A", "B", "C"], "a.b [k]": [1, 2, 4], "c": [2, 1, 4], "y": [1, 3, 2]}
    result = efficiency(table, inputs=inputs, outputs="y", returns=returns, new=table)
    drawn = {name: vl_convert.vegalite_to_svg(spec) for name, spec in charts(result).items()}
    assert "a.b [k]" in drawn["frontier"]
    assert "Lower tiers" in drawn["tiers"]
    assert "C (new)" in drawn["targets"]


def test_thousands_of_units_are_thinned():
    spent, achieved = np.random.default_rng(0).uniform(1, 9, (2, 6000))
    specs = charts(efficiency(inputs=spent, outputs=achieved))
    assert 1000 < len(specs["frontier"]["layer"][-1]["data"]["values"]) < 2000


def test_a_table_of_efficient_units_has_only_a_frontier():
    assert list(charts(efficiency(inputs=[1, 2], outputs=[1, 2]))) == ["frontier"]
