"""Simulated scanners that give another answer each time that they run."""

import numpy as np

import detectrank

FLAWS = 60


def key(projects=1):
    return [
        {"project": f"p{p}", "file": "a.py", "line": line, "cwe": 89, "vulnerable": line <= FLAWS}
        for p in range(projects)
        for line in range(1, 2 * FLAWS + 1)
    ]


def findings(lines):
    return [{"file": "a.py", "line": int(line), "cwe": 89} for line in lines]


def noisy_tools(generator, *, projects=1, run_effect=0.0, lead=0.0, runs=3):
    """Return the reports of tools a and b. Cases differ in difficulty, and runs in quality."""
    level = np.repeat([0.5, -1.2], FLAWS)
    reports = {}
    for project in range(projects):
        ease = level + generator.normal(size=2 * FLAWS)
        for tool, skill in (("a", 0.0), ("b", lead)):
            own = ease + 0.5 * generator.normal(size=2 * FLAWS)
            for run in range(1, runs + 1):
                quality = skill + run_effect * generator.normal()
                noise = generator.normal(size=2 * FLAWS)
                (flagged,) = (own + quality * np.sign(level) + noise > 0).nonzero()
                reports[f"{tool}@p{project}#{run}"] = flagged + 1
    return reports


def contest(seed, folder, *, projects=1, **design):
    reports = noisy_tools(np.random.default_rng(seed), projects=projects, **design)
    paths = {}
    for name, lines in reports.items():
        paths[name] = folder / f"{len(paths)}.csv"
        paths[name].write_text("file,line,cwe\n" + "".join(f"a.py,{n},89\n" for n in lines))
    truth = {f"p{p}": folder / "key.csv" for p in range(projects)}
    rows = (f"a.py,{row['line']},89,{row['vulnerable']}\n" for row in key())
    (folder / "key.csv").write_text("file,line,cwe,vulnerable\n" + "".join(rows))
    return detectrank.compare(paths, truth=truth).rankings
