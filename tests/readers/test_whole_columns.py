"""What a column is taken for does not depend on which of its rows come first."""

import polars as pl
import pytest

from detectrank.readers.flows.formats import table_of_flows
from detectrank.readers.logs.formats import TABLE, log_format
from detectrank.readers.source import open_source


@pytest.mark.parametrize("step", [1, -1])
def test_a_column_of_addresses_is_no_score_wherever_they_start(step):
    hosts = ["0"] * 3000 + ["10.0.0.1"]
    table = pl.DataFrame({"time": "2024-03-01 10:00:00", "peer": hosts[::step]})
    assert log_format(open_source(table, None)) is TABLE


@pytest.mark.parametrize("step", [1, -1])
def test_flows_that_go_on_past_the_week_of_cic_ids2017_keep_their_times(step):
    times = (["7/7/2017 3:30"] * 3000 + ["8/7/2017 3:30"])[::step]
    ends = {"Source IP": "10.0.0.1", "Destination IP": "10.0.0.2", "Destination Port": 80}
    flows = pl.DataFrame({**ends, "Flow Duration": 1, "Timestamp": times})
    assert table_of_flows(open_source(flows, None)).text("Timestamp") == times
