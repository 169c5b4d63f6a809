"""Many tools, projects and runs in one command."""

import json
import tarfile

import numpy as np

from benchmarks.harness import DETECTRANK, SHARED, Cost, Row, process

REFERENCE = SHARED / "reference/runs"


def write_projects(folder, projects, seed):
    """Write a key and three tools' reports for each project. All name their files alike."""
    generator = np.random.default_rng(seed)
    for project in range(projects):
        own = folder / f"project-{project}"
        own.mkdir(parents=True)
        cases = [(f"app/m{n % 6}.py", 10 * n + 1, n % 3 > 0) for n in range(30)]
        rows = "".join(f"{file},{line},89,{flaw}\n" for file, line, flaw in cases)
        (own / "key.csv").write_text(f"file,line,cwe,vulnerable\n{rows}")
        for tool in "abc":
            results = [
                {"check_id": "sql", "path": file, "start": {"line": line}}
                | {"extra": {"metadata": {"cwe": "CWE-89"}}}
                for file, line, flaw in cases
                if generator.random() < (0.7 if flaw else 0.2)
            ]
            (own / f"{tool}.json").write_text(json.dumps({"results": results}))
    reports, keys = folder / "{project}/{tool}.json", folder / "{project}/key.csv"
    return [*DETECTRANK, "compare", reports, "--truth", keys]


def run(folder, seed):
    if REFERENCE.is_dir():
        with tarfile.open(REFERENCE / "realvuln.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        reports = folder / "scan-results/{project}/{tool}/{run}.json"
        truth = folder / "ground-truth/{project}/ground-truth.json"
        ours = process([*DETECTRANK, "compare", reports, "--truth", truth, "--missing", "missed"])
        seconds = json.loads((REFERENCE / "expected.json").read_text())[
            "official_scorer_cpu_seconds"
        ]
        theirs = Cost(seconds["command_line_once_per_project"])
        yield Row(
            "RealVuln, 634 reports", ours, "its scorer, counts only, as recorded", theirs, 0.5
        )
    few, many = (process(write_projects(folder / str(n), n, seed), 1) for n in (60, 600))
    yield Row("600 projects", many, "60 projects", few, 1 / 12)
