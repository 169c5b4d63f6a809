import json
import random

import pytest

from tests.scanning import KEY_HEADER, sarif, score
from tests.scanning import problems as worded_problems


@pytest.fixture
def problems(write):
    def problems(cases, findings):
        rows = (f"c{n},{file},{line},89,true\n" for n, (file, line) in enumerate(cases))
        key = write("key.csv", KEY_HEADER + "kept,kept.py,1,89,true\n" + "".join(rows))
        report = sarif(("kept.py", 1, 89), *((file, line, 89) for file, line in findings))
        return worded_problems(score(write("r.sarif", report), key).scans[0])

    return problems


def at(file, *lines):
    return [(file, line) for line in lines]


@pytest.mark.parametrize(
    ("cases", "findings", "moved"),
    [
        (at("a.py", 10, 25, 31), at("a.py", 13, 28, 34), 3),
        (at("a.py", 510, 525, 531, 600), at("a.py", 10, 25, 31), 3),
        (at("a.py", 10, 25, 31, 50, 58, 90), at("a.py", 12, 27, 33, 57, 65, 97), 6),
        (at("a.py", 10, 25) + at("b.py", 7, 9), at("a.py", 14, 29) + at("b.py", 2, 4), 4),
        ([("a.py", 5), ("b.py", 9), ("c.py", 30)], [("a.py", 7), ("b.py", 11), ("c.py", 32)], 3),
        (at("a.py", 10, 25), at("a.py", 13, 28), 0),
        (at("a.py", 1, 2, 3, 10, 25, 31), at("a.py", 1, 2, 3, 13, 28, 34), 3),
        (at("a.py", 10, 25, 31, 50, 60, 70), at("a.py", 13, 28, 34, 50, 60, 70), 0),
        (at("a.py", 10, 25, 31), at("a.py", 12, 29, 38), 0),
        (at("a.py", 10, 25, 31), at("a.py", 10, 25, 31, 13, 28, 34), 0),
        (at("a.py", 10, 25, 31), at("a.py", *range(100, 150)), 0),
    ],
)
def test_findings_at_a_common_distance_from_missed_cases_have_moved(
    problems, cases, findings, moved
):
    said = f"The key looks out of date: {moved} findings have moved off its lines."
    assert problems(cases, findings) == ([said] if moved else [])


def test_findings_at_random_lines_seldom_look_moved(problems):
    pick = random.Random(0)

    def scattered(files, each):
        return [
            (f"{n}.py", line) for n in range(files) for line in pick.sample(range(1, 300), each)
        ]

    sizes = [(files, each) for files in (1, 3, 10) for each in (1, 2, 4, 8, 30)] * 6
    assert sum(bool(problems(scattered(*size), scattered(*size))) for size in sizes) <= 1


def test_a_later_scan_is_told_from_the_one_that_the_key_was_made_on(cli, shared):
    folder = shared / "cases/verdicts/unjudged"
    for report, is_said in (("later.csv", True), ("before.csv", False), ("newcomer.csv", False)):
        shown = cli("compare", folder / report, "--truth", folder / "marked.csv").out
        assert ("looks out of date" in " ".join(shown.splitlines()[:24])) is is_said


@pytest.mark.parametrize("options", [{}, {"match": "related"}])
def test_the_benchmarks_own_keys_are_not_out_of_date(shared, options):
    real = shared / "reference/scanners"
    rows = [r for r in json.loads((real / "expected.json").read_text()) if "realvuln" in r["key"]]
    assert rows
    for row in rows:
        (scan,) = score(real / row["report"], real / row["key"], **options).scans
        assert "out of date" not in str(worded_problems(scan))
