"""Real results of every command, each computed once."""

from functools import cache
from pathlib import Path

import numpy as np

import detectrank

EXAMPLES = Path(detectrank.__file__).parent / "examples"
SCANS = [EXAMPLES / "scanners/bandit.sarif", EXAMPLES / "scanners/semgrep.json"]
KEY = EXAMPLES / "scanners/key.csv"
SCORES = EXAMPLES / "detectors/simulated-scores.csv"
RATES = EXAMPLES / "detectors/simulated-rates.csv"
COSTS = {"miss_cost": 100.0, "false_alarm_cost": 1.0, "base_rate": 0.01}
HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "=HYPERLINK(\"x\") [bold]a.b['c']\x1b[31m",
    r"\input{x} $a_b$ 50% #1 & ~^ | *x*",
    "constructor",
    "__proto__",
]


def many_detectors(count=20):
    random = np.random.default_rng(0)
    label = random.random(400) < 0.3
    names = (f"Simulated Enterprise Anomaly Detection Platform v{at}" for at in range(count))
    scores = {name: label * random.uniform(0.5, 2) + random.normal(size=400) for name in names}
    return {"label": label} | {name: values.round(1) for name, values in scores.items()}


def _hostile():
    cases = [(f"{name}{at}", name, at) for name in HOSTILE for at in range(1, 5)]
    key = {
        "id": [case for case, _, _ in cases],
        "category": [name for _, name, _ in cases],
        "file": [f"<b>{at}.py" for at in range(len(cases))],
        "cwe": [79] * len(cases),
        "vulnerable": [at < 3 for _, _, at in cases],
    }
    found = [(tool, file) for at, tool in enumerate(HOSTILE) for file in key["file"][:: at + 2]]
    findings = {
        "tool": [tool for tool, _ in found],
        "rule": ["<script>alert(1)</script>"] * len(found),
        "file": [file for _, file in found],
        "cwe": [79] * len(found),
    }
    weights = {name: {"recall": 1, "precision": 2} for name in (HOSTILE[0], "../../constructor")}
    return detectrank.compare(findings, truth=key, weights=weights, replicates=100)


_MAKERS = {
    "scanners": lambda: detectrank.compare(*SCANS, truth=KEY),
    "one scanner": lambda: detectrank.compare(SCANS[0], truth=KEY, intervals=False),
    "detectors": lambda: detectrank.compare(SCORES, replicates=100),
    "twenty": lambda: detectrank.compare(many_detectors(), intervals=False),
    "no safe cases": lambda: detectrank.compare(
        {"tool": ["A", "B"], "tp": [5, 0], "fp": [1, 0], "fn": [2, 7]}
    ),
    "hostile": _hostile,
    "tuned detectors": lambda: detectrank.tune(SCORES, events=1e6, **COSTS),
    "tuned rates": lambda: detectrank.tune(RATES, **COSTS),
    "tuned scanners": lambda: detectrank.tune(*SCANS, truth=KEY, max_fpr=0.3),
    "gate": lambda: detectrank.gate(
        {"Bandit": SCANS[1], "Semgrep": SCANS[0]}, truth=KEY, baseline=sample("scanners")
    ),
    "panel": lambda: detectrank.weights(EXAMPLES / "panel/simulated-form.csv"),
    "units": lambda: detectrank.efficiency(inputs=[1, 2, 4, 5], outputs=[1, 3, 2, 2]),
    "explained": lambda: detectrank.explain(SCANS, truth=KEY),
}
SAMPLES = list(_MAKERS)


@cache
def sample(name):
    return _MAKERS[name]()


@cache
def page_of(name):
    return sample(name).to_html()
