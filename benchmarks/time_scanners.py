"""Scoring scanner reports: the whole process, the growth of matching, and each reader."""

from benchmarks.harness import DETECTRANK, SHARED, Cost, Row, call, process, python
from benchmarks.scanner_reports import OTHERS, SARIF, write_key, write_report
from detectrank.evidence.scans.matched import match_reports
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import open_source

CASES = 10_000
MB = 10**6


def run(folder, seed):
    yield from _benchmark_python()
    key = write_key(folder / "key.csv", CASES, seed)
    yield from _large_sarif(folder, key, seed)
    yield from _growth(folder, key, seed)
    yield from _readers(folder, seed)


def _benchmark_python():
    real = SHARED / "reference/scanners/owasp-python"
    if real.is_dir():
        reports = real / "bandit.sarif", real / "bearer.json"
        ours = process(
            [*DETECTRANK, "compare", *reports, "--truth", real / "expectedresults-0.1.csv"]
        )
        imports = python("import numpy, polars")
        yield Row(
            "compare Bandit and Bearer on OWASP Python",
            ours,
            "import numpy, polars",
            imports,
            1 / 6,
        )


def _large_sarif(folder, key, seed):
    for name, layout in SARIF.items():
        report = write_report(folder / "report", layout, CASES, seed, size=200 * MB)
        ours = process([*DETECTRANK, "compare", report, "--truth", key], 2)
        theirs = python(f"import json; json.load(open({str(report)!r}))", 2)
        yield Row(f"compare a 200 MB SARIF with {name}", ours, "json.load", theirs, 1.5, 2)


def _growth(folder, key, seed):
    def score(key, cases):
        report = write_report(
            folder / "report", SARIF["bare results"], cases, seed, count=10 * cases
        )
        return call(lambda: match_reports([(None, open_source(report))], {"truth": key}), 2)

    small = score(key, CASES)
    large = score(write_key(folder / "large.csv", 10 * CASES, seed), 10 * CASES)
    yield Row("read and match 100,000 findings on 10,000 cases", small)
    # Linear growth gives a ratio of 1, less what the larger tables cost in cache misses.
    yield Row("ten times both", large, "ten times the row above", Cost(10 * small.seconds), 2 / 3)


def _readers(folder, seed):
    for name, layout in OTHERS.items():
        report = write_report(folder / "report", layout, CASES, seed, count=100_000)
        ours = call(lambda report=report: read_report(open_source(report)), 2)
        yield Row(f"read 100,000 findings of {name}, {report.stat().st_size / MB:.0f} MB", ours)
