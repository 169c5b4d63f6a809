import polars as pl
import pytest

from detectrank.readers.five_tuples import port_numbers
from detectrank.readers.logs.read import read_alerts
from detectrank.readers.source import open_source
from detectrank.readers.times import Clock


@pytest.mark.parametrize(
    ("written", "port"),
    [
        *((each, 38432) for each in ("38,432", "38.432", "38\u00a0432", "38'432", "38,432.00")),
        *((each, 80) for each in ("80", "80.0", "80,00", "0x0050")),
        *((each, -1) for each in ("80.5", "1,2345", "99,999", "http")),
    ],
)
def test_a_port_is_read_as_spreadsheets_write_it(written, port):
    assert port_numbers(pl.Series([written])).to_list() == [port]


def test_names_that_look_the_same_are_one(write):
    log = write(
        "alerts.csv",
        "time,tool,rule,proto\n1741770000,Caf\u00e9,Port scan,tcp\n"
        "1741770001,Cafe\u0301,Port\u00a0scan,\uff34\uff23\uff30.\n",
    )
    (alerts,) = read_alerts([open_source(log)], Clock.of(None, None, None))
    assert (alerts.tool, alerts.rule.names) == ("Caf\u00e9", ["Port scan"])
    assert alerts.five_tuples.protocol.names == ["tcp"]
