import numpy as np
import polars as pl
import pytest
from msgspec import json
from msgspec.structs import astuple, replace

import detectrank
from tests.flows import alerts_on, traffic


@pytest.fixture
def flows():
    return traffic(np.random.default_rng(0), 20)


def baseline(flows, flagged):
    return detectrank.compare(alerts_on(flows, flagged), truth=flows, intervals=False)


@pytest.mark.parametrize("gains", [1, 5])
def test_a_lost_attack_fails_strictly_whatever_is_gained(flows, gains):
    row = np.arange(flows.height)
    before, now = baseline(flows, row < 50), alerts_on(flows, (row > 0) & (row < 50 + gains))
    assert detectrank.gate(now, truth=flows, baseline=before).passed
    strict = detectrank.gate(now, truth=flows, baseline=before, strict=True)
    assert not strict.passed
    assert f"Cases lost: 1; gained: {gains};" in " ".join(str(strict).split())


def test_changes_are_counted_exactly_in_any_order_of_the_flows(flows):
    then, now = np.random.default_rng(1).random((2, flows.height)) < 0.4
    attack, before = (flows["label"] == "attack").to_numpy(), baseline(flows, then)
    shuffled = flows.sample(fraction=1, shuffle=True, seed=0)
    (tool,) = detectrank.gate(alerts_on(flows, now), truth=shuffled, baseline=before).tools
    changed = (
        then & ~now & attack,
        now & ~then & attack,
        now & ~then & ~attack,
        then & ~now & ~attack,
    )
    assert astuple(tool.changes) == tuple(each.sum() for each in changed)
    assert detectrank.gate(
        alerts_on(flows, then), truth=shuffled, baseline=before, strict=True
    ).passed
    assert len(json.encode(before.tools[0].flagged_flows)) < flows.height / 4


def test_other_flows_and_a_damaged_record_are_refused(flows):
    flagged = np.arange(flows.height) < 50
    before, alerts = baseline(flows, flagged), alerts_on(flows, flagged)
    (tool,) = before.tools
    damaged = replace(tool, flagged_flows=replace(tool.flagged_flows, bits="AAAA"))
    longer = flows.with_columns(pl.col("end") + 1)
    for truth, saved in ((longer, before), (flows, replace(before, tools=[damaged]))):
        with pytest.raises(detectrank.InputError, match="on other flows"):
            detectrank.gate(alerts, truth=truth, baseline=saved)
