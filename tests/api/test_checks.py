import numpy as np
import pandas as pd
import pytest

import detectrank
from tests.simulated import KEY, SCANNERS

TABLE = {"label": [0, 1] * 12, "a": [n * n % 37 for n in range(24)], "b": [3, 5, 6] * 8}


def from_numpy(value):
    if isinstance(value, dict):
        return {name: from_numpy(each) for name, each in value.items()}
    return np.array(value)[()]


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("compare", {"base_rate": 0.1, "seed": 1, "replicates": 100, "partial_auc": 0.5}),
        ("compare", {"method": "wpm", "score": ["a", "b"], "lower_is_suspicious": True}),
        ("compare", {"negative": [0], "threshold": {"a": 3}, "partial_auc": [0.1, 0.5]}),
        ("tune", {"miss_cost": 5, "false_alarm_cost": 1, "base_rate": 0.1, "seed": 2}),
        ("gate", {"floor": {"recall": 0.5}, "tolerance": 0.1, "strict": True}),
    ],
)
def test_numpy_arguments_give_the_result_of_plain_ones(function, options):
    run = getattr(detectrank, function)
    assert run(TABLE, **from_numpy(options)).to_json() == run(TABLE, **options).to_json()


def test_matching_options_and_column_names_may_come_from_numpy_and_pandas():
    options = from_numpy({"line_tolerance": 2, "complete_key": True})
    assert detectrank.compare(SCANNERS, truth=KEY, intervals=False, **options).to_json()
    assert len(detectrank.compare(TABLE, score=pd.Index(["a", "b"])).tools) == 2


def test_whole_numbers_as_bounds_are_saved_as_they_are_read_back(write):
    saved = detectrank.gate(TABLE, floor={"recall": 1}, tolerance=0, strict=1).to_json()
    assert detectrank.report(write("gate.json", saved)).to_json() == saved


@pytest.mark.parametrize(
    "options",
    [{"seed": 1.5}, {"seed": None}, {"base_rate": "0.1"}, {"partial_auc": [0.1]}, {"beta": "2"}],
)
def test_an_argument_that_is_no_number_of_the_right_kind_is_named(options):
    (name,) = options
    with pytest.raises(detectrank.InputError, match=name):
        detectrank.compare(TABLE, **options)
