import json
import tarfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import detectrank
from tests.simulated_runs import FLAWS, contest, key, noisy_tools

CASE = Path(__file__).parents[2] / "cases/verdicts/repeated-runs"
CELLS = ("tp", "fp", "fn", "tn")


def cells(counts):
    return [getattr(counts, cell) for cell in CELLS]


def as_runs(*runs, tool="ai"):
    return {
        f"{tool}#{n}": {
            "file": ["a.py"] * len(lines),
            "line": list(map(int, lines)),
            "cwe": [89] * len(lines),
        }
        for n, lines in enumerate(runs, 1)
    }


def three_runs(seed, **design):
    reports = noisy_tools(np.random.default_rng(seed), **design)
    return [lines for name, lines in reports.items() if name.startswith("a")]


def test_runs_are_one_tool_with_their_mean_counts(cli):
    runs = [f"ai#{n}={CASE}/run{n}.csv" for n in (1, 2, 3)]
    (tool,) = cli("compare", *runs, "--truth", CASE / "key.csv", "--json").json["tools"]
    assert (tool["name"], tool["metrics"]["recall"]) == ("ai", pytest.approx(1 / 3))
    assert [run["counts"]["tp"] for run in tool["runs"]] == [1, 1, 1]
    assert "mean of 3 runs" in cli("compare", *runs, "--truth", CASE / "key.csv").out


def test_unnamed_files_that_differ_in_a_runs_number_are_runs():
    result = detectrank.compare(CASE / "run*.csv", truth=CASE / "key.csv")
    assert [len(tool.runs) for tool in result.tools] == [3]
    assert "taken as runs" in repr(result)


def test_runs_that_name_no_tool_take_their_folders_name():
    result = detectrank.compare(CASE / "run{run}.csv", truth=CASE / "key.csv")
    assert [(tool.name, len(tool.runs)) for tool in result.tools] == [(CASE.name, 3)]


def test_a_hash_in_a_name_is_no_run():
    reports = {"C#rules": CASE / "run1.csv", "sonar C#": CASE / "run2.csv"}
    result = detectrank.compare(reports, truth=CASE / "key.csv")
    assert [tool.name for tool in result.tools] == list(reports)


@pytest.mark.parametrize("seed", range(3))
def test_spread_steadiness_and_votes_are_those_of_the_runs(seed):
    runs = three_runs(seed, runs=4)
    strays = [[500, 600, 700], [500, 600], [500], [900]]
    given = as_runs(*([*lines, *more] for lines, more in zip(runs, strays, strict=True)))
    (tool,) = detectrank.compare(given, truth=key(), complete_key=True).tools
    flags = np.array([np.isin(np.arange(1, 1000), given[name]["line"]) for name in given])
    caught, alarms = flags[:, :FLAWS].sum(1), flags[:, FLAWS:].sum(1)
    assert (tool.counts.tp, tool.counts.fp) == pytest.approx((caught.mean(), alarms.mean()))
    assert tool.repeats.spread == pytest.approx(
        {"tp": caught.std(ddof=1), "fp": alarms.std(ddof=1)}
    )
    times = flags[:, :FLAWS].sum(0)
    assert (tool.repeats.always, tool.repeats.never) == ((times == 4).sum(), (times == 0).sum())
    assert tool.repeats.always + tool.repeats.sometimes + tool.repeats.never == FLAWS
    assert len(tool.repeats.votes) == 2 + 3 + 4
    for vote in tool.repeats.votes:
        drawn = combinations(flags, vote.runs)
        kept = np.mean([np.sum(some, 0) >= vote.needed for some in drawn], 0)
        expected = kept[:FLAWS].sum(), kept[FLAWS:].sum()
        assert (vote.counts.tp, vote.counts.fp) == pytest.approx(expected)


def test_a_pair_of_noisy_tools_catches_what_one_run_of_each_does():
    one, other = three_runs(0), three_runs(1)
    result = detectrank.compare(as_runs(*one, tool="a") | as_runs(*other, tool="b"), truth=key())
    pairs = [(set(a[a <= FLAWS]), set(b[b <= FLAWS])) for a in one for b in other]
    (overlap,) = result.overlaps
    either, both = (
        np.mean([len(join(a, b)) for a, b in pairs]) for join in (set.union, set.intersection)
    )
    assert [vote.counts.tp for vote in overlap.votes] == pytest.approx([either, both])
    assert overlap.alone[0] == pytest.approx(np.mean([len(a - b) for a, b in pairs]))


def test_runs_that_disagree_widen_the_interval():
    def width(*runs):
        low, high = detectrank.compare(as_runs(*runs), truth=key()).tools[0].intervals["recall"]
        return high - low

    steady = width(*[range(1, 31)] * 3)
    assert width(range(1, 11), range(1, 31), range(1, 51)) > 2 * steady


def test_equal_noisy_tools_are_seldom_called_clear(tmp_path):
    clear = [
        [r.verdict.outcome == "clear" for r in contest(seed, tmp_path, run_effect=0.5)]
        for seed in range(20)
    ]
    assert np.mean(clear, 0).max() <= 0.05


def test_one_name_over_reports_that_overlap_is_a_question(cli, write):
    first, second = (write(f"{n}.csv", f"file,line,cwe\na.py,1,89\na.py,{n},89\n") for n in (2, 3))
    refusal = cli("compare", f"ai={first}", f"ai={second}", "--truth", CASE / "key.csv").refusal
    assert "ai#1=PATH" in refusal
    glob = cli("compare", f"ai={first.parent}/?.csv", "--truth", CASE / "key.csv", "--json")
    assert glob.json["tools"][0]["counts"]["tp"] == 3


def test_only_reports_can_be_runs():
    with pytest.raises(detectrank.InputError, match="only a scanner's reports can be runs"):
        detectrank.compare({"ai#1": {"label": [0, 1], "score": [0, 1]}})


def test_the_gate_allows_for_the_noise_between_runs():
    def passes(*lines):
        return detectrank.gate(as_runs(*map(range, [1] * 3, lines)), truth=key(), baseline=before)

    before = detectrank.compare(as_runs(range(1, 41), range(1, 45), range(1, 49)), truth=key())
    assert passes(39, 43, 47).passed
    assert not passes(19, 23, 27).passed
    once = detectrank.gate({"ai": as_runs(range(1, 41))["ai#1"]}, truth=key(), baseline=before)
    assert once.passed
    assert once.tools[0].lost == []


@pytest.fixture
def study(write, tmp_path):
    """Tools a and b on six projects, of which b lacks the last."""
    for project in range(6):
        write(
            f"keys/p{project}.csv",
            "file,line,cwe,vulnerable\n"
            + "".join(f"a.py,{n},89,{n <= 10}\n" for n in range(1, 21)),
        )
        for tool, lines in (("a-1.5", 5 + project), ("b", 3))[: 1 if project == 5 else 2]:
            rows = "".join(f"a.py,{n},89\n" for n in range(1, lines + 1))
            write(f"scans/p{project}/{tool}.csv", f"file,line,cwe\n{rows}")
    return tmp_path / "scans/{project}/{tool}.csv", tmp_path / "keys/{project}.csv"


def test_a_missing_report_is_refused_with_both_remedies(cli, study):
    refusal = cli("compare", study[0], "--truth", study[1]).refusal
    assert all(part in refusal for part in ("'b'", "'p5'", "--missing missed", "--missing common"))


@pytest.mark.parametrize(("missing", "caught", "flaws"), [("missed", 45, 60), ("common", 35, 50)])
def test_a_missing_report_counts_as_the_user_says(study, missing, caught, flaws):
    result = detectrank.compare(study[0], truth=study[1], missing=missing)
    assert cells(result.tool("a-1.5").counts) == [caught, 0, flaws - caught, flaws]
    assert cells(result.tool("b").counts) == [15, 0, flaws - 15, flaws]
    assert "'b'" in repr(result)


def test_five_projects_are_resampled_whole_unless_cases_are_asked_for(study):
    default, by_case = (
        detectrank.compare(study[0], truth=study[1], missing="common", group=group)
        for group in (None, "case")
    )
    assert (default.group, by_case.group) == ("project", None)
    assert "on another project" in repr(default)
    assert "on another project" not in repr(by_case)


def test_false_alarms_outside_the_key_vary_with_their_project(write, tmp_path):
    for project in range(8):
        write(
            f"{project}/key.csv", "file,line,cwe,vulnerable\n" + "a.py,1,89,true\na.py,2,89,true\n"
        )
        lines = [1, 2, *range(100, 300 if project == 0 else 100)]
        write(f"{project}/t.csv", "file,line,cwe\n" + "".join(f"a.py,{n},89\n" for n in lines))
    paths = {"truth": tmp_path / "{project}/key.csv", "complete_key": True}
    (tool,) = detectrank.compare({"t": tmp_path / "{project}/t.csv"}, **paths).tools
    assert tool.counts.fp == 200
    assert tool.intervals["precision"][1] > 0.5  # most projects have no false alarm


def test_every_count_of_the_realvuln_scorer_is_reproduced(shared, tmp_path):
    with tarfile.open(shared / "reference/runs/realvuln.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    expected = json.loads((shared / "reference/runs/expected.json").read_text())["tools"]
    folder = tmp_path / "scan-results/{project}/{tool}"
    result = detectrank.compare(
        folder / "results.json",
        folder / "run-{run}.json",
        truth=tmp_path / "ground-truth/{project}/ground-truth.json",
        missing="missed",
    )
    assert {tool.name for tool in result.tools} == expected.keys()
    for name, official in expected.items():
        tool, mean = result.tool(name), official["sum_of_means"]
        assert (tool.counts.tp, tool.counts.fp) == pytest.approx((mean["tp"], mean["fp"]), abs=1e-3)
        for project, runs in official["runs"].items():
            ours = [cells(run.projects[project]) for run in tool.runs if project in run.projects]
            once = [cells(each.counts) for each in tool.projects if each.name == project]
            assert (ours or once) == [[run[cell] for cell in CELLS] for run in runs.values()]
