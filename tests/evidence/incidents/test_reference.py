"""Real scores and logs give the figures of their own scorers, and of plain loops."""

import json

import polars as pl
import pytest

import detectrank


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "reference/incidents"


@pytest.fixture(scope="module")
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


@pytest.fixture(scope="module")
def nab(folder):
    return detectrank.compare(
        folder / "nab/scores.parquet", truth=folder / "nab/incidents.csv", nab=True
    )


def assert_agree(figures, theirs):
    assert (figures.total, figures.caught) == (theirs["incidents"], theirs["caught"])
    assert figures.median_delay_seconds == pytest.approx(theirs["median_delay_s"])
    assert figures.mean_delay_seconds == pytest.approx(theirs["mean_delay_s"])
    delays = theirs.get("delay_s_per_incident") or list(theirs["delay_s"].values())
    assert figures.delays_seconds == pytest.approx(delays)


def test_nabs_scores_are_those_of_its_scorer(nab, expected):
    theirs = {
        (tool, f"nab_{profile.lower()}"): own["normalised_score"]
        for tool, profiles in expected["nab"]["nab_scorer"].items()
        for profile, own in profiles.items()
    }
    assert len(theirs) == 24
    ours = {(tool, name): nab.tool(tool).metrics[name] for tool, name in theirs}
    assert ours == pytest.approx(theirs, abs=1e-6, rel=0)


def test_nabs_leaders_lead_and_its_random_scores_are_last(nab):
    order = nab.ranking("heightened-critical").order
    assert [each.tool for each in order[:3]] == ["ARTime", "contextOSE", "numenta"]
    assert {(r.order[-1].tool, r.order[-1].above_chance) for r in nab.rankings} == {
        ("random", False)
    }


def test_nab_at_its_published_thresholds(folder, expected):
    fixed = expected["nab"]["fixed_threshold"]
    result = detectrank.compare(
        folder / "nab/scores.parquet",
        truth=folder / "nab/incidents.csv",
        threshold={tool: own["threshold"] for tool, own in fixed.items()},
        intervals=False,
    )
    for tool, own in fixed.items():
        figures, theirs = result.tool(tool).incidents, own["all_rows"]
        assert_agree(figures, theirs)
        alerts = theirs["rows_flagged_inside"], theirs["rows_flagged_outside"]
        assert (figures.alerts_inside, figures.alerts_outside) == alerts


@pytest.mark.parametrize("name", ["testfile-1", "testfile-2"])
def test_ipals_files(name, folder, expected):
    own = expected["ipal"][name]
    (tool,) = detectrank.compare(folder / own["scores"], truth=folder / own["incidents"]).tools
    assert_agree(tool.incidents, own["plain_loop"])
    assert tool.incidents.alerts_outside == own["plain_loop"]["rows"]["fp"]


@pytest.mark.parametrize("name", ["russellmitchell", "santos"])
def test_real_alerts_of_three_detectors(name, folder, expected):
    own = expected["ait"][name]
    tool = pl.col("name").str.split(":").list.first()
    alerts = pl.read_csv(folder / own["alerts_file"]).select("time", tool=tool, rule="short")
    result = detectrank.compare(alerts, truth=folder / own["incidents"])
    for tool, theirs in own["detectors"].items():
        figures = result.tool(tool).incidents
        assert_agree(figures, theirs)
        alerts = theirs["alerts_inside"], theirs["alerts_outside"]
        assert (figures.alerts_inside, figures.alerts_outside) == alerts
    assert {each.verdict.outcome for each in result.rankings} == {
        "few"
    }  # the phases of two attacks


@pytest.mark.parametrize("log", ["eve", "fast"])
@pytest.mark.parametrize("name", ["strict", "broad"])
def test_suricatas_logs(name, log, folder, expected):
    own, truth = expected["simulated"]["detectors"][name], folder / "simulated/incidents.csv"
    (tool,) = detectrank.compare(folder / own[log], truth=truth, zone="Europe/Berlin").tools
    assert_agree(tool.incidents, own["against_incidents"])


@pytest.mark.parametrize("name", ["strict", "broad"])
def test_a_log_in_the_wrong_zone_is_refused_with_its_shift(name, folder, cli):
    log, truth = folder / f"simulated/{name}/fast.log", folder / "simulated/incidents.csv"
    refusal = cli("compare", log, "--truth", truth, "--zone", "UTC").refusal
    assert "1 hour earlier" in refusal
    assert "time zone" in refusal
