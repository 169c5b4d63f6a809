"""What a partly marked draft costs, and how quick the marking page is, on simulated data."""

import shutil
from functools import partial

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

from benchmarks.harness import DETECTRANK, Cost, Row, call, process

TOOLS = np.array(list("abcd"))
ROWS_IN_A_FILE, LINES_APART = 20, 15


def simulated(folder, rows, generator):
    """Write findings, their code, and a draft of them: marked in whole, and in 300 rows."""
    true = generator.random(rows) < 0.4
    raised = generator.random((rows, len(TOOLS))) < 0.25 + 0.3 * true[:, None]
    raised[~raised.any(1), 0] = True
    key = pl.DataFrame(
        {
            "id": [f"finding-{row}" for row in range(rows)],
            "file": [f"{row // ROWS_IN_A_FILE}.py" for row in range(rows)],
            "line": (np.arange(rows) % ROWS_IN_A_FILE + 1) * LINES_APART,
            "cwe": generator.choice([22, 78, 79, 89, 327, 502, 798], rows),
            "vulnerable": true,
            "found_by": [" + ".join(TOOLS[row]) for row in raised],
        }
    )
    key.write_csv(folder / "whole.csv")
    is_marked = pl.Series(generator.permutation(rows) < 300)
    key.with_columns(pl.when(is_marked).then("vulnerable")).write_csv(folder / "part.csv")
    row, tool = raised.nonzero()
    severity = pl.Series(generator.choice(["low", "medium", "high"], len(row)))
    findings = key[row].select(
        "file", "line", "cwe", tool=pl.Series(TOOLS[tool]), severity=severity
    )
    findings.write_csv(folder / "findings.csv")
    lines = range((ROWS_IN_A_FILE + 1) * LINES_APART)
    code = "".join(f"    result_{line} = handle(request.args['name'], {line})\n" for line in lines)
    for file in key["file"].unique():
        (folder / file).write_text(code)


def run(folder, seed):
    generator, page = np.random.default_rng(seed), folder / "page.html"
    for rows in (100_000, 10_000):
        simulated(folder, rows, generator)
        compare = [*DETECTRANK, "compare", folder / "findings.csv", "--truth"]
        part, whole = (process([*compare, folder / key], 2) for key in ("part.csv", "whole.csv"))
        yield Row(f"compare: 300 of {rows:,} rows marked", part, "all marked", whole, goal=0.5)
        yield Row(
            f"key next: {rows:,} rows",
            process([*DETECTRANK, "key", "next", folder / "part.csv"], 2),
        )
    review = [*DETECTRANK, "key", "review", folder / "part.csv", "--source", folder, "--out", page]
    yield Row(f"key review: {rows:,} rows", process(review, 2))
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        opened = call(partial(tab.goto, page.as_uri()), 2)
        yield Row(f"The marking page opens: {page.stat().st_size / 1e6:.0f} MB", opened)
        marks = call(lambda: [tab.keyboard.press("t") for _ in range(100)], 2)
        yield Row("One mark on that page", Cost(marks.seconds / 100))
