"""A simulated panel's answers, in each layout."""

import json
from itertools import combinations

import numpy as np
import polars as pl

from detectrank.model.scenario import PANEL_METRICS, PRESETS

PAIRS = list(combinations(PANEL_METRICS, 2))


def simulated_answers(experts, random, noise=0.55):
    """Return a long table of answers from the presets' weights, with log-normal noise."""
    rows = []
    for expert in range(1, experts + 1):
        for scenario in PRESETS.values():
            lead = max(scenario.weights, key=scenario.weights.get)
            view = {
                m: 0.7 * np.log(5 if m == lead else 1) + random.normal(0, 0.35)
                for m in PANEL_METRICS
            }
            for a, b in PAIRS:
                lean = view[a] - view[b] + random.normal(0, noise)
                intensity = min(5, round(np.exp(abs(lean))))
                rows.append((expert, scenario.name, a, b, a if lean > 0 else b, intensity))
    columns = ["expert", "scenario", "a", "b", "preferred", "intensity"]
    return pl.DataFrame(rows, columns, orient="row")


def as_form(answers):
    columns = {"Expert": answers["expert"].unique(maintain_order=True)}
    questions = answers.group_by("scenario", "a", "b", maintain_order=True)
    for number, ((scenario, a, b), given) in enumerate(questions, 1):
        columns[f"{number}. {a} vs. {b} - {scenario}"] = given["preferred"]
        columns[f"{number}. Determine how much - {scenario}"] = given["intensity"]
    return pl.DataFrame(columns)


def as_saved(answers, folder):
    folder.mkdir()
    for (expert,), given in answers.group_by("expert"):
        saved = {"detectrank_answers": 1, "expert": str(expert), "scale": "1-5"}
        saved |= {"familiarity": {"recall": 3}, "answers": given.drop("expert").to_dicts()}
        (folder / f"{expert}.json").write_text(json.dumps(saved))
    return folder / "*.json"
