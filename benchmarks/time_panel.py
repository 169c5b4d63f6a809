"""Pairwise matrices beside AHPy, pyDecision and pymcdm; `weights` and `survey` at several sizes."""

from itertools import combinations

import numpy as np

import detectrank
from benchmarks.harness import DETECTRANK, Row, call, fastest, process, python
from detectrank.model.scenario import PRESETS
from tests.simulated_panel import PAIRS, as_form, as_saved, simulated_answers

MATRICES = 10_000


def random_matrices(count, random):
    rows, columns = np.triu_indices(5, 1)
    ratios = random.integers(1, 6, (count, 10)) ** random.choice([-1.0, 1.0], (count, 10))
    matrices = np.ones((count, 5, 5))
    matrices[:, rows, columns], matrices[:, columns, rows] = ratios, 1 / ratios
    return matrices


def peers(matrices, method):
    """Return each peer's time for priorities and a CR, from input that is already in its form."""
    import ahpy
    from pyDecision.algorithm import ahp_method
    from pymcdm.weights.subjective import AHP

    cells = list(combinations(range(5), 2))
    pairs = [{(str(i), str(j)): matrix[i, j] for i, j in cells} for matrix in matrices]
    derivation = {"geometric": "geometric", "eigenvector": "max_eigen"}[method]

    def with_pymcdm(matrix):
        model = AHP(matrix=matrix)
        return model(), model.get_cr()

    # The ratio means something only if the answers agree.
    theirs = [ahp_method(matrix, wd=derivation)[0] for matrix in matrices[:100]]
    assert np.allclose(theirs, detectrank.priorities(matrices[:100], method=method).weights)
    return {
        "pyDecision": call(lambda: [ahp_method(m, wd=derivation) for m in matrices], 3),
        "pymcdm": call(lambda: [with_pymcdm(matrix) for matrix in matrices], 1),
        "AHPy": call(lambda: [ahpy.Compare("m", each, precision=10) for each in pairs], 1),
    }


def run(folder, seed):
    random = np.random.default_rng(seed)
    matrices = random_matrices(MATRICES, random)
    for method, goal in (("geometric", 20), ("eigenvector", 20)):
        ours = call(lambda method=method: detectrank.priorities(matrices, method=method), 20)
        work = f"{MATRICES:,} matrices, {method} priorities and CR, Python"
        yield Row(work, ours, *fastest(peers(matrices, method)), goal=goal)

    one = matrices[0].tolist()
    ours = python(f"import detectrank; detectrank.priorities({one})")
    peer = f"import numpy, pyDecision.algorithm as p; p.ahp_method(numpy.array({one}), 'geometric')"
    pairs = {(str(i), str(j)): one[i][j] for i, j in combinations(range(5), 2)}
    theirs = {
        "pyDecision": python(peer, 1),
        "AHPy": python(f"import ahpy; ahpy.Compare('m', {pairs})"),
    }
    yield Row("one matrix, a whole Python process", ours, *fastest(theirs), goal=2)

    for experts in (21, 210, 10_000):
        answers = simulated_answers(experts, random)
        inputs = {"Forms export": folder / f"form{experts}.csv", "long table": folder / "long.csv"}
        as_form(answers).write_csv(inputs["Forms export"])
        answers.write_csv(inputs["long table"])
        if experts <= 210:
            inputs["saved answers"] = as_saved(answers, folder / str(experts))
        repeats = 3 if experts <= 210 else 1
        for layout, path in inputs.items():
            work = f"weights, {experts:,} experts, {layout}"
            yield Row(f"{work}, command", process([*DETECTRANK, "weights", path], repeats))
            yield Row(f"{work}, Python", call(lambda path=path: detectrank.weights(path), repeats))

    page = folder / "page.html"
    for scenarios in (list(PRESETS), [f"scenario {number}" for number in range(40)]):
        work = f"survey, {len(scenarios) * len(PAIRS)} pairs"
        command = [*DETECTRANK, "survey", "--out", page, "--scenarios", ",".join(scenarios)]
        yield Row(f"{work}, command", process(command))
        yield Row(f"{work}, Python", call(lambda s=scenarios: detectrank.survey(page, scenarios=s)))
