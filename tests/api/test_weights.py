import json
from importlib.resources import files

import duckdb
import msgspec
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import detectrank
from tests.simulated_panel import as_form, as_saved, simulated_answers

EXAMPLES = files("detectrank") / "examples/panel"
LONG = simulated_answers(7, np.random.default_rng(5), noise=0.9)
FORM = as_form(LONG)
RATED = pl.DataFrame({"Expert": range(1, 8), "Familiarity": [1, 2, 3, 4, 5, 2, 3]})


def figures(*inputs, **options):
    return detectrank.weights(*inputs, replicates=200, **options).scenarios


def test_the_simulated_panel_is_reproduced(shared):
    folder = shared / "reference/panel"
    found = figures(
        folder / "simulated-preferences.csv", familiarity=folder / "simulated-familiarity.csv"
    )
    expected = json.loads((folder / "simulated-expected.json").read_text())["scenarios"]
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.name == theirs["name"]
        assert ours.weights == pytest.approx(theirs["weights"], abs=1e-9)
        for expert, figures_of in zip(ours.experts, theirs["experts"], strict=True):
            ours_of = {"id": expert.id, "cr": expert.cr, "weight": expert.weight}
            assert ours_of == pytest.approx(figures_of, abs=1e-9)


def test_published_matrices_are_accepted_or_not_as_expected(shared):
    for case in json.loads((shared / "reference/panel/pairwise.json").read_text()):
        if case["expected"]["accepted"]:
            (scenario,) = figures(case["matrix"], criteria=case["items"])
            expected = dict(zip(case["items"], case["expected"]["priorities"], strict=True))
            assert scenario.weights == pytest.approx(expected, abs=1e-9)
        else:
            with pytest.raises(detectrank.InputError, match=r"nobody is accepted.*0\.236"):
                figures(case["matrix"])


@settings(max_examples=8)
@given(st.randoms(use_true_random=True))
def test_reordering_experts_pairs_or_columns_changes_nothing(random):
    def shuffled(frame):
        columns = random.sample(frame.columns, frame.width)
        return frame[random.sample(range(frame.height), frame.height)].select(columns)

    expected = figures(FORM, familiarity=RATED)
    swapped = LONG.rename({"a": "b", "b": "a"})
    assert figures(shuffled(FORM), familiarity=shuffled(RATED)) == expected
    assert figures(shuffled(swapped), familiarity=shuffled(RATED)) == expected


def test_reordering_nameless_experts_changes_no_figure():
    def without_experts(frame):
        return [msgspec.structs.replace(each, experts=[]) for each in figures(frame.drop("Expert"))]

    assert without_experts(FORM.reverse()) == without_experts(FORM)


def test_every_layout_format_and_frame_gives_one_result(tmp_path):
    FORM.write_csv(tmp_path / "form.csv")
    FORM.write_excel(tmp_path / "form.xlsx")
    FORM.write_parquet(tmp_path / "form.parquet")
    LONG.write_ndjson(tmp_path / "long.jsonl")
    expected = figures(LONG)
    assert any(not expert.accepted for each in expected for expert in each.experts)
    frames = [FORM.to_pandas(), FORM.to_arrow(), LONG.lazy(), duckdb.from_arrow(LONG.to_arrow())]
    for each in [*tmp_path.iterdir(), *frames, LONG.to_dicts(), LONG.to_dict(as_series=False)]:
        assert figures(each) == expected
    assert figures(as_saved(LONG, tmp_path / "saved"), equal_experts=True) == expected
    assert figures([FORM.head(3), LONG.filter(pl.col("expert") > 3)]) == expected


def test_equal_experts_ignores_familiarity():
    assert figures(FORM, familiarity=RATED, equal_experts=True) == figures(FORM)
    assert figures(FORM, familiarity=RATED) != figures(FORM)


@pytest.mark.parametrize(
    ("scale", "said", "ratio"), [(None, 4, 4), ("1-9", 8, 8), ("stretched", 4, 7)]
)
def test_each_scale_gives_its_ratio(scale, said, ratio):
    answer = {"a": "recall", "b": "price", "preferred": "price", "intensity": said}
    (scenario,) = figures([answer], scale=scale)
    assert scenario.weights == pytest.approx(
        {"recall": 1 / (1 + ratio), "price": ratio / (1 + ratio)}
    )


def test_a_lower_limit_rejects_more():
    for scenario in figures(FORM, cr_limit=0.12):
        assert [e.accepted for e in scenario.experts] == [e.cr < 0.12 for e in scenario.experts]
        assert sum(expert.weight for expert in scenario.experts) == pytest.approx(1)


def test_the_matched_ratio_is_the_same_index_over_a_smaller_random_one():
    expert = figures(FORM)[0].experts[0]
    assert expert.matched_cr == pytest.approx(expert.cr * 1.11 / 0.46)


def test_the_seed_moves_only_the_intervals():
    first, second = figures(FORM)[0], figures(FORM, seed=1)[0]
    assert first.weights == second.weights
    assert first.intervals != second.intervals
    assert figures(FORM, intervals=False)[0].intervals == {}


@pytest.mark.parametrize(
    "options",
    [
        {"cr_limit": 0},
        {"cr_limit": float("nan")},
        {"priorities": "mean"},
        {"aggregate": "votes"},
        {"scale": "1-7"},
        {"replicates": 5},
        {"replicates": 10**6},
        {"seed": -1},
    ],
)
def test_bad_options_are_refused(options):
    (name,) = options
    with pytest.raises(detectrank.InputError, match=name.replace("_", "-")):
        detectrank.weights(EXAMPLES / "simulated-matrix.csv", **options)
