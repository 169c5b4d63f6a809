"""Paired tests between the tools of one dataset."""

import dataclasses
from collections.abc import Iterator
from itertools import combinations
from math import sqrt

import numpy as np
from msgspec.structs import replace

from detectrank.methods.comparison.resampled import ResampledDataset
from detectrank.methods.counting import is_plain
from detectrank.methods.inference.bootstrap import has_enough_cases
from detectrank.methods.inference.intervals import Z, percentile
from detectrank.methods.inference.paired import draws_test, holm, mcnemar, z_test
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import PairedTest
from detectrank.model.outcomes import ATTACK, BENIGN, STRAY

_KINDS = {"recall": [ATTACK], "fpr": [BENIGN], "accuracy": [ATTACK, BENIGN]}


def paired_tests(resampled: ResampledDataset) -> list[PairedTest]:
    """Return a test for each pair and metric, with Holm's correction over each metric's pairs."""
    if len(resampled.tools) < 2:
        return []
    has_strays = (resampled.outcomes.kind == STRAY).any()
    families = [_auc_tests(resampled)]
    for metric in _KINDS:
        if np.isnan(resampled.tools[0].reported.counts.metric(metric)):
            continue
        exact = is_plain(resampled.outcomes) and (metric == "recall" or not has_strays)
        families.append(
            _mcnemar_tests(resampled, metric) if exact else _rate_tests(resampled, metric)
        )
    tests = []
    for family in map(list, families):
        adjusted = holm(np.array([test.p_value for test in family])).tolist()
        tests += [replace(test, p_holm=p) for test, p in zip(family, adjusted, strict=True)]
    return tests


def _pairs(resampled: ResampledDataset) -> Iterator[tuple[int, int, tuple[str, str]]]:
    for first, second in combinations(range(len(resampled.tools)), 2):
        yield first, second, (resampled.tools[first].name, resampled.tools[second].name)


def _values(resampled: ResampledDataset, metric: str) -> list[float]:
    return [float(each.reported.counts.metric(metric)) for each in resampled.tools]


def _mcnemar_tests(resampled: ResampledDataset, metric: str) -> Iterator[PairedTest]:
    outcomes, values = resampled.outcomes, _values(resampled, metric)
    rows = np.isin(outcomes.kind, _KINDS[metric])
    right = outcomes.flags[rows] == (outcomes.kind[rows] == ATTACK)[:, None]
    only = (right.T * outcomes.weight_sum[rows]) @ ~right
    p_values = mcnemar(only, only.T)
    for first, second, names in _pairs(resampled):
        yield PairedTest(
            tools=names,
            metric=metric,
            test="mcnemar",
            difference=values[first] - values[second],
            only_right=(int(only[first, second]), int(only[second, first])),
            p_value=float(p_values[first, second]),
        )


def _rate_tests(resampled: ResampledDataset, metric: str) -> Iterator[PairedTest]:
    draws = [each.reported.draws.metric(metric) for each in resampled.tools if each.reported.draws]
    return _bootstrap_tests(resampled, metric, _values(resampled, metric), draws)


def _auc_tests(resampled: ResampledDataset) -> Iterator[PairedTest]:
    aucs = [
        auc for t in resampled.tools if (auc := t.evidence.own_metrics().get("auc")) is not None
    ]
    if not aucs or not has_enough_cases(resampled.outcomes):
        return
    if resampled.outcomes.groups is not None:
        scoring = [each for each in resampled.tools if "auc" in each.own_draws]  # a log has none
        draws = [each.own_draws["auc"] for each in scoring]
        yield from _bootstrap_tests(
            dataclasses.replace(resampled, tools=scoring), "auc", aucs, draws
        )
    elif resampled.dataset.auc_covariance:
        by_name = np.argsort([tool.name for tool in resampled.dataset.tools])
        matrix = resampled.dataset.auc_covariance()[np.ix_(by_name, by_name)]
        for first, second, names in _pairs(resampled):
            difference, shared = aucs[first] - aucs[second], float(matrix[first, second])
            variance = max(float(matrix[first, first] + matrix[second, second]) - 2 * shared, 0)
            z, p_value = z_test(difference, variance)
            margin = Z * sqrt(variance)
            yield PairedTest(
                tools=names,
                metric="auc",
                test="delong",
                difference=difference,
                interval=None if z is None else (difference - margin, difference + margin),
                z=z,
                covariance=shared,
                p_value=p_value,
            )


def _bootstrap_tests(
    resampled: ResampledDataset, metric: str, values: list[float], draws: list[Floats]
) -> Iterator[PairedTest]:
    if not has_enough_cases(resampled.outcomes):
        return
    for first, second, names in _pairs(resampled):
        difference, drawn = values[first] - values[second], draws[first] - draws[second]
        yield PairedTest(
            tools=names,
            metric=metric,
            test="bootstrap",
            difference=difference,
            interval=percentile(drawn, difference),
            p_value=draws_test(drawn),
        )
