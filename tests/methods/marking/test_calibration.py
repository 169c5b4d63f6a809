"""Quick, seeded versions of the promises in benchmarks/calibration/marking.py."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from msgspec import structs

from detectrank.methods.counting import count
from detectrank.methods.inference import bootstrap
from detectrank.methods.inference.estimated import MarkingDoubt, OnceMarked
from detectrank.methods.inference.intervals import percentile
from detectrank.methods.inference.verdict import ResampledScores, decide
from detectrank.methods.marking.allocation import marking_order
from detectrank.methods.marking.estimate import DraftEstimate
from detectrank.methods.marking.sample import DraftSample
from detectrank.model.scan import Case
from tests.scanning import score

REPORTS = "scorecard-findsecbugs.csv", "scorecard-sonar.csv", "semgrep-0.52.json", "kolega.json"


@pytest.fixture(scope="module")
def pairs(shared):
    """For each pair of real reports: its rows' truth, their CWEs, and which tool raised them."""
    folder = shared / "reference/scanners/owasp-java"
    scored = score({name: folder / name for name in REPORTS}, folder / "expectedresults-1.2.csv")
    true, cwes = map(np.array, zip(*((c.vulnerable, c.cwes[0]) for c in scored.cases), strict=True))
    flags = (scan.settings[0].flagged for scan in scored.scans)
    both = map(np.column_stack, combinations(flags, 2))
    return [tuple(each[raised.any(1)] for each in (true, cwes, raised)) for raised in both]


def looks(true, cwes, raised, batches, seed):
    """Yield the estimated outcomes after each batch of marks."""
    rows = enumerate(zip(true.tolist(), cwes.tolist(), strict=True))
    cases = [Case(f"{seed}-{at}", is_true, "", (cwe,), "a", at) for at, (is_true, cwe) in rows]
    found_by = np.array(["", "a", "b", "a + b"])[raised @ [1, 2]].tolist()
    sample = DraftSample(cases, np.zeros(len(cases), dtype=bool), found_by)
    for batch in batches:
        is_marked = sample.is_marked.copy()
        is_marked[marking_order(sample)[:batch]] = True
        sample = replace(sample, is_marked=is_marked)
        estimate = DraftEstimate(sample, [[flags] for flags in raised.T])
        yield replace(estimate.outcomes(raised.T, None, None), knows_tn=False)


def f1(true, raised):
    return 2 * raised[true].sum(0) / (true.sum() + raised.sum(0))


def test_chosen_marks_beat_a_plain_sample_and_intervals_hold_the_truth(pairs):
    generator, gains, held = np.random.default_rng(0), [], []
    for number, (true, cwes, raised) in enumerate(pairs):
        truth, ours, plain = f1(true, raised), [], []
        for seed in range(20 * number, 20 * number + 20):
            rows = generator.integers(len(true), size=len(true))
            *_, outcomes = looks(true[rows], cwes[rows], raised[rows], [50, 100], seed)
            found = count(outcomes).f1
            draws = bootstrap.resample(outcomes, bootstrap.ResamplingPlan(400, (seed,))).f1
            ends = np.array(list(map(percentile, draws.T, found)))
            held += ((ends[:, 0] <= truth) & (truth <= ends[:, 1])).tolist()
            ours.append(np.diff(found - truth) ** 2)
            for sample in generator.choice(rows, (10, 150)):
                plain.append(np.diff(f1(true[sample], raised[sample]) - truth) ** 2)
        gains.append(np.mean(plain) / np.mean(ours))
    assert np.median(gains) >= 2
    assert 0.92 <= np.mean(held) <= 0.98


def test_stopping_at_the_first_clear_verdict_seldom_names_one_of_two_equal_tools():
    def clear_at_each_look(seed):
        generator, plan = np.random.default_rng(seed), bootstrap.ResamplingPlan(300, (seed,))
        true, is_first = generator.random((2, 600)) < 0.5
        raised = np.column_stack([is_first, ~is_first])
        for outcomes in looks(true, np.full(600, 89), raised, [20, 20, 20, 30, 40, 60, 90], seed):
            counts, draws = count(outcomes), bootstrap.resample(outcomes, plan).f1
            marked = bootstrap.as_if_all_marked(counts, outcomes, plan)
            tools = [OnceMarked(marked[tool], outcomes.estimated) for tool in (0, 1)]
            contest = ResampledScores(
                order=(-counts.f1).argsort().tolist(),
                scores=counts.f1,
                draws=draws,
                draws_at_setting=draws,
                has_enough_cases=[True, True],
                marking=MarkingDoubt.of(tools, lambda each: each.f1),
            )
            yield [
                decide(c).outcome == "clear"
                for c in (contest, structs.replace(contest, marking=None))
            ]

    wrong, if_unguarded = np.mean(
        [np.any(list(clear_at_each_look(seed)), 0) for seed in range(80)], 0
    )
    assert wrong <= 0.05 < if_unguarded
