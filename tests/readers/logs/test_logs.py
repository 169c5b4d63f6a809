import gzip
import json
import random
from datetime import datetime
from hashlib import sha256

import pytest

from detectrank.errors import InputError
from detectrank.readers.logs.formats import log_format
from detectrank.readers.logs.read import read_alerts
from detectrank.readers.source import open_source
from detectrank.readers.times import Clock

ALERT = {
    "timestamp": "2025-03-12T10:00:00.000000+0100",
    "event_type": "alert",
    "src_ip": "10.0.0.1",
    "src_port": 1234,
    "dest_ip": "10.0.0.2",
    "dest_port": 80,
    "proto": "TCP",
    "alert": {"gid": 1, "signature_id": 7, "rev": 2, "signature": "Probe", "severity": 1},
}
LINE = json.dumps(ALERT) + "\n"
FAST = "03/12/2025-10:00:00.000000  [**] [1:7:2] Probe [**] [Classification: X] [Priority: 1] "
FAST += "{TCP} 10.0.0.1:1234 -> 10.0.0.2:80\n"


def read(given):
    (alerts,) = read_alerts([open_source(given)], Clock.of("Europe/Berlin", 2025, None))
    return alerts


def rows(alerts):
    ends = alerts.five_tuples
    return [
        (
            alerts.time[at],
            alerts.rule.names[alerts.rule.codes[at]],
            ends.addresses[ends.source[at]],
            ends.source_port[at],
            ends.addresses[ends.destination[at]],
            ends.destination_port[at],
        )
        for at in range(len(alerts))
    ]


def test_published_logs_give_their_counts_and_first_alerts(shared):
    folder = shared / "reference/incidents"
    logs = json.loads((folder / "expected.json").read_text())["samples"]["alert_logs"]
    for name, expected in logs.items():
        alerts, first = read(folder / name), expected["first_alert"]
        found = rows(alerts)
        without = sum(not source and not destination for _, _, source, _, destination, _ in found)
        assert (len(found), len(alerts.rule.names), without) == (
            expected["alerts"],
            expected["distinct_rules"],
            expected["alerts_without_addresses"],
        )
        time = first["time"] and round(datetime.fromisoformat(first["time"]).timestamp() * 10**6)
        ends = first["src_ip"], first["src_port"], first["dst_ip"], first["dst_port"]
        assert any(
            time in (None, row[0])
            and row[1] == first["rule"]
            and all(end in (None, cell) for end, cell in zip(ends, row[2:], strict=True))
            for row in found
        ), name


@pytest.mark.parametrize(
    "content",
    [
        LINE.strip(),
        LINE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINE.encode("utf-16"),
        gzip.compress(LINE.encode()),
        json.dumps([ALERT], indent=2),
        json.dumps(ALERT, indent=2),
        LINE + json.dumps(ALERT | {"event_type": "drop"}) + "\n",
        FAST,
        FAST.replace("  [**]", "  [Drop] [**]", 1),
        '03/12-10:00:00.000000 [**] [1:7:2] "Probe" [**] [Priority: 1] [AppID: HTTP] '
        "{TCP} 10.0.0.1:1234 -> 10.0.0.2:80\n47 45 54 20  GET\n\n",
        FAST.replace("03/12/2025", "03/12/25"),
        FAST.replace("03/12/2025", "25/03/12").replace("Probe", '"Probe"'),
        '{"seconds": 1741770000, "gid": 1, "sid": 7, "rev": 2, "src_addr": "10.0.0.1", '
        '"src_port": 1234, "dst_addr": "10.0.0.2", "dst_port": 80}',
        "Time;Rule;Source IP;Source Port;Dest IP;Dest Port\n"
        "2025-03-12 10:00;1:7:2;010.000.000.001;1234.0;::ffff:10.0.0.2;0x0050\n",
    ],
    ids=range(14),
)
def test_one_alert_is_the_same_however_it_is_written(write, content):
    alerts = read(write("log", content))
    assert rows(alerts) == [(1741770000 * 10**6, "1:7:2", "10.0.0.1", 1234, "10.0.0.2", 80)]
    assert not alerts.notes


@pytest.mark.parametrize("line", [LINE, FAST])
@pytest.mark.parametrize("kept", [20, -20, -4])
def test_a_last_line_that_is_cut_off_is_left_out_and_told(write, line, kept):
    alerts = read(write("log", line * 2 + line[:kept]))
    assert (len(alerts), [note.code for note in alerts.notes]) == (2, ["log-cut-off"])


def test_a_damaged_line_is_named_and_not_quoted(write):
    damaged = LINE[:-3] + ', "payload_printable": "secret\n'
    with pytest.raises(InputError, match="line 9001: the line is damaged") as refusal:
        read(write("log", LINE * 9000 + damaged + LINE))
    assert "secret" not in str(refusal.value)


def test_a_large_gzip_log_is_never_held_whole(write):
    noise = random.Random(0).randbytes
    flows = "".join(f'{{"event_type":"flow","x":"{noise(500).hex()}"}}\n' for _ in range(3000))
    source = open_source(write("log.gz", gzip.compress((LINE + flows + LINE).encode(), 1)))
    assert len(read_alerts([source], Clock())[0]) == 2
    assert source.provenance("log").sha256 == sha256((LINE + flows + LINE).encode()).hexdigest()
    assert "held" not in vars(source)


@pytest.mark.parametrize(
    ("column", "cells", "floors", "grades"),
    [
        ("priority", "3 1 2", ["priority 1 to 2", "priority 1"], [0, 2, 1]),
        ("level", "10 3 5", ["level 5 or above", "level 10 or above"], [2, 0, 1]),
        ("severity", "High low HIGH", ["severity high or above"], [1, 0, 1]),
        ("severity", "3 1 2", [], [0, 0, 0]),
    ],
)
def test_severities_are_settings_where_their_order_is_known(column, cells, floors, grades):
    alerts = read({"time": [1, 2, 3], column: cells.split()})
    assert (alerts.floors[1:], alerts.grade.tolist()) == (floors, grades)
    assert [note.code for note in alerts.notes] == ["severity-unordered"] * (not floors)


@pytest.mark.parametrize("other", ["score", "file"])
def test_scores_and_findings_with_times_are_no_alerts(other):
    assert log_format(open_source({"timestamp": ["2025-03-12"], other: ["0.5"]})) is None
