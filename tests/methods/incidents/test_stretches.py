"""Stretches without an alert are counted, and not listed."""

import numpy as np
import polars as pl
import pytest
from msgspec.structs import asdict

import detectrank
from detectrank.methods.incidents import stretches
from tests import incidents as simulated
from tests.incidents import DAY, START


@pytest.mark.parametrize("seed", range(3))
def test_runs_of_stretches_give_the_figures_of_listing_each(seed, monkeypatch):
    random = np.random.default_rng(seed)
    truth = simulated.incidents(random, 20, spread=1)
    truth = truth.with_columns(stream=pl.Series(random.choice(list("bcd"), 20)))
    times = np.append(simulated.noise(random, 40), simulated.catches(random, truth, 0.9))
    alerts = pl.DataFrame({"time": times, "stream": random.choice(list("abcde"), len(times))})
    listed = detectrank.compare(alerts, truth=truth, intervals=False)
    monkeypatch.setattr(stretches, "_MANY", 50)
    counted = detectrank.compare(alerts, truth=truth, intervals=False)
    assert counted.timeline.stretches == listed.timeline.stretches
    ours, theirs = ([tool, *tool.periods] for (tool,) in (counted.tools, listed.tools))
    assert len(ours) > 4
    for one, other in zip(ours, theirs, strict=True):
        assert asdict(one.counts) == pytest.approx(asdict(other.counts))


def test_a_year_of_seconds_on_a_thousand_hosts_is_counted():
    truth = pl.DataFrame({"start": [START], "end": [START], "stream": "0"})
    time = START + np.append(np.arange(999), 365 * DAY - 1)
    alerts = pl.DataFrame({"time": time, "stream": np.arange(1000).astype(str), "rule": "r"})
    (tool,) = detectrank.compare(alerts, truth=truth).tools
    # The last moment of each stream goes to the stretch before it, so that each has one fewer.
    quiet = 1000 * (365 * DAY - 1)
    assert (tool.counts.tp, tool.counts.fp) == (1, 999)
    assert tool.counts.tn == quiet - 999
