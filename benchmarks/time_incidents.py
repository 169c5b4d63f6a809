"""Scores and logs against incidents, beside NAB's own scorer and ipal_evaluate.

NAB's scorer is not run: its time is the CPU time recorded with the reference data. ipal_evaluate is
run if the variable IPAL_EVALUATE names a checkout of it, with the Python in IPAL_PYTHON.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import polars as pl

import detectrank
from benchmarks.harness import DETECTRANK, SHARED, Cost, Row, call, process
from tests import incidents as simulated

REFERENCE = SHARED / "reference/incidents"


def nab():
    expected = json.loads((REFERENCE / "expected.json").read_text())["nab"]
    scores, truth = (REFERENCE / expected[name] for name in ("scores", "incidents"))
    for tool in detectrank.compare(scores, truth=truth, nab=True).tools:
        for profile, theirs in expected["nab_scorer"][tool.name].items():
            assert abs(tool.metrics[f"nab_{profile.lower()}"] - theirs["normalised_score"]) < 1e-6
    theirs = Cost(sum(expected["nab_cpu_seconds"][step] for step in ("optimise", "score")))
    work, peer = "NAB, 8 detectors on 29 series, with intervals", "NAB's scorer, as recorded"
    command = [*DETECTRANK, "compare", scores, "--truth", truth, "--nab"]
    yield Row(f"{work}, command", process(command), peer, theirs, goal=20)
    ours = call(lambda: detectrank.compare(scores, truth=truth, nab=True), 3)
    yield Row(f"{work}, Python", ours, peer, theirs, goal=20)


def ipal(folder):
    work, truth = "IPAL's 450,000 rows and 37 attacks", REFERENCE / "ipal/testfile-1-incidents.csv"
    scores = REFERENCE / "ipal/testfile-1-scores.parquet"
    yield Row(f"{work}, as Parquet", process([*DETECTRANK, "compare", scores, "--truth", truth]))
    if not (checkout := os.environ.get("IPAL_EVALUATE")):
        return
    scores, attacks = (
        Path(checkout, "misc/tests", n) for n in ("testfile-1.ipal.gz", "attacks-1.json")
    )
    pl.read_json(attacks).select("id", "start", "end").write_csv(truth := folder / "attacks.csv")
    assert detectrank.compare(scores, truth=truth, score="ids").tools[0].incidents.caught == 27
    peer = [os.environ.get("IPAL_PYTHON", sys.executable), Path(checkout, "ipal-evaluate")]
    theirs = process([*peer, "--attacks", attacks, scores], 1)
    ours = process([*DETECTRANK, "compare", scores, "--truth", truth, "--score", "ids"])
    yield Row(f"{work}, in its own file", ours, "ipal_evaluate", theirs, goal=5)


def large(folder, random):
    days, truth = 365, folder / "incidents.csv"
    simulated.incidents(random, 500, spread=1.5, days=days).write_csv(truth)
    alerts = {name: simulated.noise(random, 2000, True, days) for name in "abc"}
    simulated.log(alerts).write_csv(log := folder / "alerts.csv")
    work = f"{sum(map(len, alerts.values())):,} alerts of 3 tools, 500 incidents"
    yield Row(work, process([*DETECTRANK, "compare", log, "--truth", truth], 1))
    time = simulated.START + np.arange(0, days * simulated.DAY, 10)
    table = pl.DataFrame({"timestamp": time, **{n: random.random(len(time)) for n in "abc"}})
    table.write_parquet(scores := folder / "scores.parquet")
    work = f"{len(time):,} scored rows of 3 detectors, 500 incidents"
    yield Row(work, process([*DETECTRANK, "compare", scores, "--truth", truth], 1))


def run(folder, seed):
    if REFERENCE.is_dir():
        yield from nab()
        yield from ipal(folder)
    yield from large(folder, np.random.default_rng(seed))
