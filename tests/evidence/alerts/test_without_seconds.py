"""Flows and alerts whose times have no seconds."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

import detectrank

NOON = datetime(2025, 3, 12, 12)
ENDS = {"src_ip": "10.0.0.1", "src_port": 53, "dst_ip": "10.0.0.2", "dst_port": 53}


def flows_at(*flows):
    """Each is the minute in which it starts, its duration and its label."""
    return [
        ENDS | {"start": f"2025-03-12 12:{minute:02}", "duration": duration, "label": label}
        for minute, duration, label in flows
    ]


def alerts_at(*seconds):
    return [ENDS | {"time": NOON + timedelta(seconds=each), "rule": "r"} for each in seconds]


def counted(alerts, flows):
    (tool,) = detectrank.compare(alerts, truth=flows, intervals=False).tools
    return tool.counts.tp, tool.counts.fp or 0, tool.unjudged


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("flows", "seconds", "expected"),
    [
        ([(0, 1, "attack")] * 5, [10], (1, 0, 0)),
        ([(0, 1, "attack")] * 5, [10, 10.5, 30], (2, 0, 0)),
        ([(0, 1, "attack")] * 2, [10, 20, 30], (2, 0, 0)),
        ([(0, 1, "benign"), (1, 1, "attack")], [61.5], (1, 0, 0)),
        ([(0, 1, "attack"), (1, 1, "benign")], [61.5], (0, 1, 0)),
        ([(0, 100, "attack"), (1, 0, "benign")], [65, 90], (1, 0, 0)),
        ([(0, 1, "attack"), (0, 1, "benign")], [30], (0, 0, 1)),
        ([(0, 1, "attack"), (0, 1, "benign")], [10, 30], (1, 1, 0)),
    ],
)
def test_an_alert_flags_one_flow(flows, seconds, expected, step):
    assert counted(alerts_at(*seconds)[::step], flows_at(*flows)[::step]) == expected


def test_explain_says_that_an_alert_fits_two_flows():
    flows = flows_at((0, 1, "attack"), (0, 1, "benign"))
    (log,) = detectrank.explain(alerts_at(30), truth=flows).logs
    assert [(log.cases[0].reason, log.alerts[0].fate)] == [("alert-unclear", "unclear-flow")]


@pytest.mark.parametrize("written", [None, "%F %H:%M", "%F %T", "%FT%H:%M+00:00"])
@pytest.mark.parametrize("blurred", ["flows", "alerts", "both"])
def test_losing_the_seconds_keeps_the_counts(written, blurred):
    """Each port has a flow about every 25 s, and all of a port's flows have one label."""
    random, size = np.random.default_rng(0), 600
    port = np.arange(size) % 10
    start = 1_741_770_000 + np.arange(size) // 10 * 25 + random.uniform(0, 20, size)
    flows = pl.DataFrame(
        ENDS | {"src_port": port, "start": start, "label": port < 4, "duration": 0.1}
    )
    alerts = flows.filter(random.random(size) < 0.3)
    expected = alerts["label"].sum(), (~alerts["label"]).sum(), 0
    alerts = alerts.select(*ENDS, time="start", rule=pl.lit("r"))

    def without_seconds(column):
        minute = pl.from_epoch((pl.col(column) // 60 * 60).cast(pl.Int64))
        return minute.dt.strftime(written) if written else minute

    if blurred != "alerts":
        flows = flows.with_columns(without_seconds("start"))
    if blurred != "flows":
        alerts = alerts.with_columns(without_seconds("time"))
    (tool,) = detectrank.compare(alerts, truth=flows, zone="UTC", intervals=False).tools
    assert (tool.counts.tp, tool.counts.fp, tool.unjudged) == expected


def test_only_the_flows_without_seconds_are_a_minute_longer():
    exact = [ENDS | {"start": "2025-03-12 12:05:10", "duration": 1, "label": "benign"}] * 200
    flows, alerts = exact + flows_at((0, 1, "attack")), alerts_at(40, 340)
    assert counted(alerts, flows) == counted(alerts, flows[::-1]) == (1, 0, 1)
