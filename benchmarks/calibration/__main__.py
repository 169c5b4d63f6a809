"""``python -m benchmarks.calibration [SUITE ...]``: do intervals and verdicts keep their word?

All data are simulated. Each module in this folder has ``run(pool, trials, first_seed)``.
"""

import argparse
import os
import secrets
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

SUITES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(SUITES)}")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: fresh")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already use every core
    print(f"Trials from seed {options.seed}.")
    with ProcessPoolExecutor(options.workers, get_context("spawn")) as workers:
        for name in options.only or SUITES:
            suite = import_module(f"benchmarks.calibration.{name}")
            suite.run(workers, options.trials, options.seed)
