import numpy as np
import pytest
import vl_convert
from msgspec.structs import replace

import detectrank
from detectrank.render.document import Chart
from detectrank.render.views.weights import document
from tests.simulated_panel import simulated_answers

NAMES = ["recall", "precision", "price"]
STEADY = [[1, 2, 4], [1 / 2, 1, 2], [1 / 4, 1 / 2, 1]]


def said(*matrices, **options):
    return " ".join(repr(detectrank.weights(list(matrices), criteria=NAMES, **options)).split())


def test_the_answer_comes_first():
    assert said(STEADY).startswith("Weights custom: Recall weighs most (57.1%).")


def test_a_rejected_expert_is_shown_what_to_reconsider():
    clashing = [[1, 2, 1 / 4], [1 / 2, 1, 2], [4, 1 / 2, 1]]
    text = said(STEADY, clashing)
    assert "custom 1 of 2" in text
    assert "custom 2 0.881 Precision 2x price price 8x Precision 0.000" in text


def test_all_equal_and_incomplete_sheets_are_flagged():
    gappy = [[1, 2, None], [1 / 2, 1, 2], [None, 1 / 2, 1]]
    text = said(STEADY, np.ones((3, 3)).tolist(), gappy, fill_missing=True)
    assert "expert 2 called all pairs equal" in text
    assert "expert 3 left pairs out" in text
    assert "too narrow" not in text


def test_a_small_panel_that_was_saved_with_plain_intervals_says_that_they_are_narrow():
    panel = detectrank.weights([[[1, ratio], [1 / ratio, 1]] for ratio in (2, 3, 4)])
    saved = replace(panel, procedure=replace(panel.procedure, widened=False))
    assert "too narrow" in " ".join(str(saved).split())


def test_no_lead_is_named_among_equals():
    assert "all criteria weigh the same" in said(np.ones((3, 3)).tolist())
    assert "Recall and Precision weigh most" in said([[1, 1, 2], [1, 1, 2], [0.5, 0.5, 1]])


@pytest.mark.parametrize(("experts", "dots"), [(1, 4), (1400, 4 * 467)])
def test_charts_are_drawn_for_any_size_of_panel(experts, dots):
    panel = detectrank.weights(simulated_answers(experts, np.random.default_rng(1)), replicates=100)
    blocks = [block for section in document(panel).sections for block in section.blocks]
    weights, consistency = (
        vl_convert.vegalite_to_svg(block.build()) for block in blocks if isinstance(block, Chart)
    )
    assert weights.count('aria-roledescription="bar"') == 20
    assert f"{panel.scenarios[0].weights['recall']:.1%}</text>" in weights
    assert consistency.count('aria-roledescription="point"') == dots
