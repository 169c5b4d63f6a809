"""Logs and score tables against incidents, through every command."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import detectrank
from tests import incidents as simulated
from tests.incidents import DAY, START

HOUR = 3600


def truth_of(*windows, **columns):
    start, end = np.array(windows).T + START
    return pl.DataFrame({"start": start, "end": end, **columns})


def alerts_at(times, **columns):
    return pl.DataFrame({"time": START + np.array(times), "rule": "r", **columns})


def only(alerts, truth, **options):
    (tool,) = detectrank.compare(alerts, truth=truth, intervals=False, **options).tools
    return tool


@pytest.fixture(scope="module")
def month():
    random = np.random.default_rng(0)
    truth = simulated.incidents(random, 60, spread=0.5)
    return simulated.scored(random, truth, {"good": 5, "weak": 1.5}), truth


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 9000), st.integers(0, 2000)), min_size=1, unique=True),
    st.lists(st.tuples(st.integers(0, 200), st.sampled_from("ab")), min_size=1, max_size=80),
)
def test_figures_are_those_of_a_plain_loop(windows, alerts):
    windows = [(start, start + length) for start, length in windows]
    alerts = [(100 * time, host) for time, host in [*alerts, (200, "a")]]
    times, hosts = zip(*alerts, strict=True)
    tool = only(alerts_at(times, stream=hosts), truth_of(*windows), accept_unmatched=True)
    delays = [min((t - a for t in times if a <= t <= b), default=None) for a, b in windows]
    outside = [(t, host) for t, host in alerts if not any(a <= t <= b for a, b in windows)]
    alarms = sum(simulated.merged(t for t, own in outside if own == host) for host in "ab")
    figures, span = tool.incidents, 20_000 - min(*times, *(a for a, _ in windows))
    assert figures.delays_seconds == delays
    assert (figures.alerts_outside, figures.false_alarms) == (len(outside), alarms)
    assert figures.false_alarms_per_day == pytest.approx(alarms * DAY / span)
    assert tool.metrics["precision"] == pytest.approx(figures.caught / (figures.caught + alarms))


def test_an_alarm_that_stays_on_counts_each_hour_whatever_the_stretch():
    alerts, truth = alerts_at(range(0, 10 * HOUR, 60)), truth_of((10 * HOUR - 60, 11 * HOUR))
    for stretch, stretches in (("10m", 59), ("4h", 2), (1800, 19)):
        tool = only(alerts, truth, stretch=stretch)
        assert (tool.incidents.false_alarms, tool.counts.fp) == (10, stretches)
    assert only(alerts, truth, merge_within="30s").incidents.false_alarms == 599


def test_an_alert_counts_only_in_its_own_stream():
    truth = truth_of((0, 100), (0, 100), stream=["web", "db"])
    figures = only(alerts_at([50, 900], stream=["WEB", "db"]), truth).incidents
    assert (figures.delays_seconds, figures.false_alarms) == ([50, None], 1)


def test_incidents_may_be_records_that_hold_only_text():
    day = str(np.datetime64(int(START), "s").astype("datetime64[D]") + 1)
    alerts = alerts_at([0, 1.5 * DAY, 3 * DAY])
    tool = only(alerts, [{"start": day, "end": day}], zone="UTC")
    assert (tool.incidents.total, tool.incidents.caught) == (1, 1)


def test_an_end_that_is_only_a_date_includes_that_day():
    truth = pl.DataFrame({"start": ["2025-01-02"], "end": ["2025-01-02"]})
    figures = only(alerts_at([0, 2 * DAY - 1, 2 * DAY]), truth, zone="UTC").incidents
    assert (figures.delays_seconds, figures.false_alarms) == ([DAY - 1], 2)


def test_the_period_sets_the_days_and_leaves_out_the_rest():
    period = ("2025-01-01T00:00:00Z", "2025-01-11T00:00:00Z")
    truth = truth_of((0, 100), (20 * DAY, 20 * DAY + 100))
    figures = only(alerts_at([50, DAY, 12 * DAY]), truth, period=period).incidents
    assert (figures.total, figures.false_alarms_per_day) == (1, pytest.approx(0.1))


def test_an_incident_in_a_break_of_the_scores_is_no_miss():
    time = np.append(np.arange(0, DAY, 300), np.arange(5 * DAY, 6 * DAY, 300))
    scores = pl.DataFrame({"timestamp": START + time, "a": np.sin(time)})
    truth = truth_of((-900, -600), (0, 600), (910, 920), (3 * DAY, 3 * DAY + 600))
    result = detectrank.compare(scores, truth=truth, intervals=False)
    assert result.tools[0].incidents.total == 2
    assert any("do not cover them: 2 incidents" in note for note in result.notes)


def test_severities_are_settings(month):
    _, truth = month
    random = np.random.default_rng(1)
    real, noise = simulated.catches(random, truth, 0.9), simulated.noise(random, 30)
    severity = ["high"] * len(real) + ["low"] * len(noise)
    alerts = alerts_at(np.append(real, noise) - START, severity=severity)
    result = detectrank.compare(alerts, truth=truth)
    best = result.ranking("best-effort").order[0]
    assert "high" in best.setting
    assert (best.incidents.caught, best.incidents.false_alarms) == (len(real), 0)
    assert result.tools[0].incidents.false_alarms > 500
    tuned = detectrank.tune(alerts, truth=truth, max_false_alarms_per_day=1)
    assert tuned.tools[0].best.setting == best.setting


def test_logs_and_scores_are_judged_together_and_by_category(month):
    scores, truth = month
    truth = truth.with_columns(category=pl.Series(["scan", "theft"] * 30))
    scans = simulated.log({"ids": truth["start"][::2]})
    result = detectrank.compare(scores, scans, truth=truth)
    parts = [
        (c.name, c.metrics["recall"], c.metrics["precision"]) for c in result.tool("ids").categories
    ]
    assert parts == [("scan", 1, None), ("theft", 0, None)]
    assert [test.tools for test in result.tests if test.metric == "auc"] == [("good", "weak")]
    assert not any("streamed" in note for note in result.notes)


def test_a_scenario_may_weigh_delay(month):
    _, truth = month
    noise = simulated.noise(np.random.default_rng(2), 1)
    tools = {
        "late": np.append(truth["end"] - 5, noise),
        "soon": np.append(truth["start"][1:], noise),
    }
    weights = {"catch": {"recall": 1}, "hurry": {"recall": 1, "delay": 1}}
    result = detectrank.compare(simulated.log(tools), truth=truth, weights=weights)
    assert [each.order[0].tool for each in result.rankings] == ["late", "soon"]
    assert result.ranking("hurry").verdict.outcome == "clear"


def test_either_of_two_tools_brings_the_false_alarms_of_both():
    truth = truth_of((0, 600), (DAY, DAY + 600))
    tools = {"a": START + np.array([0, 7200, 9000]), "b": START + np.array([DAY, 7210])}
    either, both = detectrank.compare(simulated.log(tools), truth=truth).overlaps[0].votes
    assert [(each.counts.tp, each.metrics["false_alarms"]) for each in (either, both)] == [
        (2, 3),
        (0, 1),
    ]


def test_the_order_of_rows_and_the_direction_of_scores_change_nothing(month):
    scores, truth = month
    turned = scores.sample(fraction=1, shuffle=True, seed=0).with_columns(-pl.col("good", "weak"))
    plain = detectrank.compare(scores, truth=truth, intervals=False)
    other = detectrank.compare(turned, truth=truth, intervals=False, lower_is_suspicious=True)
    assert [(t.incidents, t.threshold) for t in plain.tools] == [
        (t.incidents, -t.threshold) for t in other.tools
    ]


def test_a_budget_is_met_by_the_printed_threshold_and_costs_go_by_alarms(month):
    scores, truth = month
    result = detectrank.tune(scores, truth=truth, max_false_alarms_per_day=2)
    best = result.tools[0].best
    again = detectrank.compare(scores, truth=truth, threshold=best.threshold).tool("good").incidents
    assert result.winners == ["good"]
    assert (again.caught, again.false_alarms) == (
        best.incidents.caught,
        best.incidents.false_alarms,
    )
    assert best.false_alarms_per_day < 2
    best = detectrank.tune(scores, truth=truth, miss_cost=100, false_alarm_cost=1).tools[0].best
    assert best.cost == pytest.approx(100 * best.counts.fn + best.incidents.false_alarms)


def test_a_small_budget_takes_many_days(month):
    scores, truth = month
    result = detectrank.tune(scores, truth=truth, score="good", max_false_alarms_per_day=0.01)
    assert (result.winners, result.tools[0].sample_needed) == ([], 300)  # -ln(0.05) / 0.01
    assert "at least 300 days" in repr(result)


def test_the_gate_fails_on_more_false_alarms_and_passes_on_fewer():
    truth, times = truth_of((DAY, DAY + 600)), [0, HOUR, DAY + 60, 9 * DAY]
    baseline = detectrank.compare(alerts_at(times), truth=truth)

    def failures(times, **bounds):
        (tool,) = detectrank.gate(alerts_at(times), truth=truth, baseline=baseline, **bounds).tools
        return [check.metric for check in tool.checks if not check.passed]

    assert failures(times) == failures(times[:-1]) == []
    assert failures([*times, 5 * DAY]) == ["false_alarms_per_day"]
    assert failures([0, DAY + 500]) == ["timeliness"]
    assert failures(times, ceiling={"median_delay_seconds": 30}) == ["median_delay_seconds"]
    with pytest.raises(detectrank.InputError, match="other incidents"):
        detectrank.gate(alerts_at(times), truth=truth + 1, baseline=baseline)


def test_explain_gives_the_nearest_alert_and_the_noisiest_rule():
    truth = truth_of((0, 600), (DAY, DAY + 600), name=["scan", "theft"])
    alerts = alerts_at([30, HOUR, 2 * HOUR, DAY + 660]).with_columns(rule=pl.Series(list("abbc")))
    result = detectrank.explain(alerts, truth=truth)
    assert result.incidents[0].rules[0].rule == "b"
    assert "Caught after 30 s, first by a" in repr(result)
    assert "The nearest alert came 60 s after it ended" in repr(result)
    assert result.to_frame()["delay_seconds"].to_list() == [30, None]
    assert "scan" not in repr(detectrank.explain(alerts, truth=truth, case="theft"))


def test_the_first_screen_and_every_format(month, tmp_path, cli):
    scores, truth = month
    result = detectrank.compare(scores, truth=truth)
    screen = " ".join(repr(result).split()[:350])
    for words in ("of 60 incidents", "median delay", "false alarms a day", "stretches of"):
        assert words in screen
    (saved := tmp_path / "saved.json").write_text(result.to_json())
    assert cli("report", saved).status == 0
    assert result.to_frame()["incidents_total"].to_list() == [60, 60]
    assert "Median delay" in result.to_latex()


def test_a_shifted_log_that_still_overlaps_is_refused(month):
    _, truth = month
    random = np.random.default_rng(3)
    times = np.append(simulated.catches(random, truth, 0.8), simulated.noise(random, 3))
    with pytest.raises(detectrank.InputError, match=r"5 hours later .* time zone"):
        detectrank.compare(simulated.log({"a": times - 5 * HOUR}), truth=truth)
    with pytest.raises(detectrank.InputError, match=r"8,760 hours earlier .* --year"):
        detectrank.compare(simulated.log({"a": times + 365 * DAY}), truth=truth)


@pytest.mark.parametrize(
    ("truth", "options", "cause"),
    [
        (truth_of((600, 0)), {}, "before the incident's start"),
        (truth_of((0, 60), (0, 60)), {}, "listed already"),
        (truth_of((0, 900)), {}, "no quiet time"),
        (truth_of((0, 60), stream=["x"]), {}, "none of the incidents'"),
        (truth_of((0, 60)), {"stretch": "soon"}, "--stretch is 'soon'"),
        (truth_of((0, 60)), {"nab": True}, "a log has none"),
        (truth_of((0, 60)), {"group": "stream"}, "--group does not apply"),
    ],
)
def test_bad_input_is_named(truth, options, cause):
    with pytest.raises(detectrank.InputError, match=cause):
        detectrank.compare(alerts_at([0, 900], stream=["a", "a"]), truth=truth, **options)


@pytest.mark.parametrize(("names", "lost"), [(["scan", "theft"], "scan"), (["x", "x"], "x (")])
def test_the_strict_gate_names_a_lost_incident_whatever_was_gained(names, lost):
    truth = truth_of((DAY, DAY + 600), (2 * DAY, 2 * DAY + 600), name=names)
    before, now = (alerts_at([0, day * DAY, 9 * DAY]) for day in (1, 2))
    options = {"truth": truth.reverse(), "baseline": detectrank.compare(before, truth=truth)}
    assert detectrank.gate(before, strict=True, **options).passed
    assert detectrank.gate(now, **options).passed
    result = detectrank.gate(now, strict=True, **options)
    (tool,) = result.tools
    assert (result.passed, len(tool.lost), len(tool.gained)) == (False, 1, 1)
    assert tool.lost[0].startswith(lost)
    assert lost in repr(result)
