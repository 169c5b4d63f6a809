"""What marking only part of a draft costs, replayed on real reports whose truth is known.

Each pair of tools on OWASP's benchmarks or on RealVuln gives a draft: the cases that either flags
and, on RealVuln, its findings on no case. The benchmark's key stands in for the person who marks.
"""

import json
import tarfile
import tempfile
from functools import cache, partial
from itertools import combinations
from pathlib import Path

import numpy as np

import detectrank
from benchmarks.harness import SHARED
from tests.drafts import KnownDraft
from tests.scanning import score

MARKS, BATCH = 150, 50
LEAST_ROWS = 2 * MARKS
REALVULN_PAIRS = 18  # as many as OWASP gives
OWASP = {
    "owasp-java/expectedresults-1.2.csv": "scorecard-findsecbugs.csv scorecard-sonar.csv "
    "scorecard-zap-2015.csv zap-2016.xml semgrep-0.52.json kolega.json",
    "owasp-java/expectedresults-1.1.csv": "scorecard-sast-01.csv scorecard-sast-02.csv "
    "scorecard-sast-03.csv",
}
METRICS = ("recall", "precision", "f1")


def raised_by(scored):
    """Return each tool's rows, as {(name, is true, CWE): {(rule, severity)}}."""
    tools = {}
    for scan in scored.scans:
        rows = tools[scan.name] = {}
        for match in scan.table.rows:
            cases = [scored.cases[at] for at in match.cases]
            places = [(f"{c.project} {c.id}", c.vulnerable, c.cwes[0]) for c in cases]
            if match.counts_as == "stray" and match.fate != "repeat" and match.cwes:
                places = [(f"{match.project} {match.location} {match.line}", False, match.cwes[0])]
            for place in places:
                rows.setdefault(place, set()).add((match.rule or "", match.grade[0] or ""))
    return tools


def realvuln():
    """Return what each tool's first run on each project raised."""
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(SHARED / "reference/runs/realvuln.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        reports = {}
        for path in sorted(Path(folder).glob("scan-results/*/*/*.json")):
            if "metrics" not in path.name and json.loads(path.read_bytes())["results"]:
                reports.setdefault(f"{path.parent.name}@{path.parents[1].name}", path)
        keys = {path.parent.name: path for path in sorted(Path(folder).glob("ground-truth/*/*"))}
        return raised_by(score(reports, keys, accept_unmatched=True))


def pairs_of(tools):
    """Yield each draft that is large enough: for each row, its truth, CWE and findings."""
    for pair in combinations(sorted(tools), 2):
        rows = sorted({row for tool in pair for row in tools[tool]})
        if len(rows) >= LEAST_ROWS:
            found = list(zip("ab", (tools[tool] for tool in pair), strict=True))
            yield [
                (*row[1:], [(t, *each) for t, own in found for each in sorted(own.get(row, ()))])
                for row in rows
            ]


@cache
def drafts():
    folder, owasp = SHARED / "reference/scanners", []
    for key, reports in OWASP.items():
        named = {name: (folder / key).with_name(name) for name in reports.split()}
        owasp += pairs_of(raised_by(score(named, folder / key)))
    every = list(pairs_of(realvuln()))
    some = np.random.default_rng(0).choice(len(every), REALVULN_PAIRS, replace=False)
    return {"OWASP": owasp, "RealVuln": [every[at] for at in some]}


def draft_of(rows, seed):
    """Return a draft whose ids, and so its random order of marking, are those of this seed."""
    draft = KnownDraft([])
    for at, row in enumerate(rows):
        draft.add(f"{seed}-{at}", *row)
    return draft


def figures(rows):
    """Return each tool's recall, precision and F1, counted on these rows."""
    true = np.array([is_true for is_true, _, _ in rows])
    flags = np.array([[any(t == tool for t, *_ in row[2]) for row in rows] for tool in "ab"])
    caught, alarms = (flags & true).sum(1), flags.sum(1)
    parts = caught, caught, 2 * caught
    return np.column_stack(parts) / np.column_stack(
        np.broadcast_arrays(true.sum(), alarms, true.sum() + alarms)
    ).clip(1)


def estimated(rows, seed, kind):
    """Return each tool's figures, and intervals of a kind, from marks that `next_rows` chose."""
    draft, marked = draft_of(rows, seed), []
    while len(marked) < MARKS:
        marked += detectrank.next_rows(draft.key(marked), BATCH)
    result = draft.compare(marked, as_reported=True, weights={"f1": 1})
    tools = [result.tool(name) for name in "ab"]
    return (
        np.array([[tool.metrics[name] for name in METRICS] for tool in tools]),
        np.array([[getattr(tool, kind).get(name, (0, 1)) for name in METRICS] for tool in tools]),
    )


def accuracy(rows, seed):
    """Return the squared errors of the difference in F1, and which intervals hold the truth.

    An interval is for more code of the same kind, so its draft is drawn anew from the real one.
    """
    generator, truth = np.random.default_rng(seed), figures(rows)
    ours, within = estimated(rows, seed, "intervals_once_marked")
    samples = (generator.choice(len(rows), MARKS, replace=False) for _ in range(10))
    plain = np.array([figures([rows[at] for at in sample]) for sample in samples])
    errors = [np.mean(np.diff((each - truth)[..., 2]) ** 2) for each in (ours, plain)]
    drawn = [rows[at] for at in generator.integers(len(rows), size=len(rows))]
    _, anew = estimated(drawn, seed, "intervals")
    holds = [
        (ends[..., 0] <= truth + 1e-12) & (truth <= ends[..., 1] + 1e-12) for ends in (anew, within)
    ]
    # A figure of 100% is in every interval that could be drawn for it.
    return [*errors, *(each[truth < 1].mean() for each in holds)]


def stopping(rows, is_equal, seed):
    """Mark until the verdict is clear. Return for each scenario if it was, and was wrong, and when.

    Equal tools are made by giving each row's findings to one tool or the other at random.
    """
    generator = np.random.default_rng(seed)
    if is_equal:
        other = {"a": "b", "b": "a"}
        rows = [rows[at] for at in generator.integers(len(rows), size=min(len(rows), 1000))]
        rows = [
            (*row[:2], [(other[tool] if swap else tool, rule, "") for tool, rule, _ in row[2]])
            for row, swap in zip(rows, generator.random(len(rows)) < 0.5, strict=True)
        ]
    draft, marked, stops = draft_of(rows, seed), [], {}
    best = {r.scenario: r.order[0].tool for r in draft.compare(draft.ids()).rankings}
    while len(marked) < min(len(rows), 1000) and len(stops) < len(best):
        marked += detectrank.next_rows(draft.key(marked), max(20, len(marked) // 5))
        for r in draft.compare(marked).rankings:
            if r.verdict.outcome == "clear":
                is_wrong = is_equal or r.order[0].tool != best[r.scenario]
                stops.setdefault(r.scenario, (1, is_wrong, len(marked) / len(rows)))
    return [stops.get(scenario, (0, 0, np.nan)) for scenario in best]


def over_pairs(pool, trial, pairs, trials, first):
    """Return the results of about so many trials in all, by pair."""
    each = max(round(trials / len(pairs)), 1)
    starts = range(first, first + each * len(pairs), each)
    jobs = [
        pool.map(trial(rows), range(start, start + each), chunksize=each)
        for rows, start in zip(pairs, starts, strict=True)
    ]
    return np.array([list(job) for job in jobs], dtype=float)


def run(pool, trials, first):
    print(f"\nPartly marked drafts: about {trials // 2:,} trials of {MARKS} marks, and twice")
    print(
        f"{trials // 10:,} of marking until the verdict is clear, looking every 20 marks or 20%.\n"
    )
    columns = {}
    for name, pairs in drafts().items():
        found = over_pairs(pool, lambda rows: partial(accuracy, rows), pairs, trials / 4, first)
        real, equal = (
            over_pairs(
                pool, lambda rows, e=e: partial(stopping, rows, e), pairs, trials / 20, first
            )
            for e in (False, True)
        )
        columns[name] = found, real, equal
    columns["Both"] = [np.concatenate(each) for each in zip(*columns.values(), strict=True)]
    table = {name: measures(*each) for name, each in columns.items()}
    print(f"| Measure | {' | '.join(table)} |\n|---|{'--:|' * len(table)}")
    for measure in table["Both"]:
        print(f"| {measure} | {' | '.join(each[measure] for each in table.values())} |")


def measures(found, real, equal):
    ours, plain, anew, within = found.mean(1).T
    gains = plain / ours.clip(1e-12)
    return {
        "Pairs of tools": f"{len(found)}",
        "Times less squared error than a plain sample, median pair": f"{np.median(gains):.1f}",
        "The same, worst pair": f"{gains.min():.1f}",
        "An interval holds the truth": f"{anew.mean():.1%}",
        "An interval for the draft once marked holds its figure": f"{within.mean():.1%}",
        "Marking ends at a clear verdict": f"{real[..., 0].mean():.1%}",
        "Share of the rows marked by then, median": f"{np.nanmedian(real[..., 2]):.0%}",
        "That verdict is wrong": f"{real[..., 1].mean():.1%}",
        "Equal tools, one called clear: worst scenario": f"{equal[..., 1].mean((0, 1)).max():.1%}",
    }
