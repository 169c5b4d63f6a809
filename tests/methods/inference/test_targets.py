from math import ceil, log

import numpy as np
import pytest
from scipy.stats import binom

from detectrank.methods.inference import targets


@pytest.mark.parametrize("size", [1, 58, 59, 100, 2659, 1_000_000])
@pytest.mark.parametrize(("limit", "risk"), [(0.05, 0.05), (0.001, 0.01), (0.6, 0.2), (0, 0.05)])
def test_the_allowed_errors_are_the_most_that_a_binomial_test_passes(size, limit, risk):
    errors = round(float(targets.allowed_rate(size, limit, risk)) * size)
    assert binom.cdf(errors, size, limit) <= risk < binom.cdf(errors + 1, size, limit)


@pytest.mark.parametrize("limit", [0.1, 0.01, 1e-4, 1e-7])
def test_with_no_error_the_size_needed_is_the_rule_of_three(limit):
    assert targets.size_needed(0, limit, 0.05) == ceil(log(0.05) / np.log1p(-limit))


def test_no_size_shows_a_limit_that_leaves_no_margin():
    assert targets.size_needed(0.1, 0.1, 0.05) is None
    assert targets.size_needed(0, 0, 0.05) is None


def test_testing_stops_at_the_first_failure_of_each_sequence():
    rates, allowed = np.array([0.1, 0.3, 0.1, 0.1]), np.full(4, 0.2)
    shown = targets.shown_to_hold(rates, allowed, [[0, 1, 2], [3]])
    assert shown.tolist() == [True, False, False, True]


def test_settings_that_are_not_nested_are_tested_apart():
    missed = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 0]], dtype=bool)
    assert targets.nested_sequences(missed, np.ones(3)) == [[3, 1, 0], [2]]


@pytest.mark.parametrize(
    ("names", "missed", "sequences"),
    [
        (["9", "10", "2"], [0.3, 0.5, 0.1], [[1, 0, 2]]),
        (["1", "2", "3"], [0.3, 0.5, 0.1], [[0], [1], [2]]),
        (["low", "high"], [0.1, 0.5], [[0], [1]]),
    ],
)
def test_only_names_that_behave_as_thresholds_form_one_sequence(names, missed, sequences):
    assert targets.numbered_sequences(names, np.array(missed)) == sequences
