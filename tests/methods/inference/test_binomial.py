import numpy as np
import pytest
from scipy.special import betaincc
from scipy.stats import binomtest

from detectrank.methods.inference import targets
from detectrank.methods.inference.binomial import lower_tails
from detectrank.methods.inference.paired import mcnemar


def designs(count):
    generator = np.random.default_rng(3)
    return zip(
        10 ** generator.uniform(0, 8, count), 10 ** generator.uniform(-6, -0.01, count), strict=True
    )


def at_most(errors, size, rate):
    return betaincc(errors + 1, size - errors, rate)


def test_the_tail_is_the_incomplete_beta_function_for_fractional_sizes_too():
    for size, rate in designs(200):
        for share in (0.9, 1):
            counts, chances = lower_tails(int(share * size * rate), size, rate)
            assert chances[-1] == pytest.approx(at_most(counts[-1], size, rate), 1e-5, 1e-300)


def test_the_allowed_errors_are_the_most_whose_bound_meets_the_limit():
    risks = np.array([0.2, 0.05, 1e-4])
    for size, limit in designs(200):
        errors = (targets.allowed_rate(size, limit, risks) * size).round()
        assert ((errors < 0) | (at_most(errors.clip(0), size, limit) <= risks)).all()
        assert ((errors + 1 >= size) | (at_most(errors + 1, size, limit) > risks)).all()


@pytest.mark.parametrize(
    ("rate", "limit"), [(0.005, 0.01), (0.0099, 0.01), (0.1, 0.3), (1e-6, 1e-5)]
)
def test_the_size_that_is_advised_just_meets_the_bound(rate, limit):
    size = targets.size_needed(rate, limit, 0.05)
    fewer = 0.85 * size
    assert at_most(rate * size, size, limit) <= 0.05001 < at_most(rate * fewer, fewer, limit)


@pytest.mark.parametrize("counts", [(0, 1), (0, 900), (450, 520), (5_000_000, 5_004_000)])
def test_mcnemar_is_the_exact_sign_test(counts):
    assert mcnemar(*counts) == pytest.approx(binomtest(counts[0], sum(counts)).pvalue, 1e-6, 0)
