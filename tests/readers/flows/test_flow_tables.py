from datetime import UTC, datetime

import pytest

from detectrank.errors import InputError
from detectrank.readers.flows.formats import table_of_flows
from detectrank.readers.flows.read import FlowColumns, read_flows
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.source import open_source
from detectrank.readers.times import Clock

CIC = "Source IP, Source Port, Destination IP, Destination Port, Protocol, Timestamp, "
CIC += "Flow Duration, Label\n"


def read(given, **labels):
    columns = FlowColumns(label="label", labelling=Labelling(**labels))
    return read_flows([table_of_flows(open_source(given))], columns, Clock())


def instant(text):
    return round(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp() * 10**6)


def labelled(*labels, **columns):
    ends = {"src_ip": "::1", "src_port": 1, "dst_ip": "::2", "dst_port": 2, "start": 5, "end": 6}
    return [ends | {"label": label} | columns for label in labels]


@pytest.mark.parametrize(
    ("name", "sizes", "start", "microseconds"),
    [
        ("zeek-conn.log.labeled", (766, 719, 44), "2023-02-22T00:00:03.714845", 37629),
        ("iot23-conn.log.labeled", (500, 382, 118), "2018-12-21T14:50:16.962094", 3139211),
        ("ctu-argus.binetflow", (149, 126, 0), "2018-05-10T10:52:47.283479", 45010),
        ("unsw-nb15.csv", (600, 32, 568), "2015-01-22T11:50:14", 0),
    ],
)
def test_published_tables_give_their_counts(shared, name, sizes, start, microseconds):
    flows = read(shared / "reference/incidents/samples" / name)
    assert (len(flows), flows.attack.sum(), flows.benign.sum()) == sizes
    assert (flows.start[0], flows.end[0]) == (instant(start), instant(start) + microseconds)


def test_cic_ids2017_has_afternoons_whole_minutes_and_attacks_by_name(write):
    rows = "1.1.1.1,1,2.2.2.2,2,6,5/7/2017 3:30,2000000,DDoS\n"
    rows += "1.1.1.1,1,2.2.2.2,2,6,5/7/2017 12:05,-1,BENIGN\n,,,,,,,\n"
    flows = read(write("friday.csv", CIC + rows))
    assert flows.start.tolist() == [instant("2017-07-05T15:30"), instant("2017-07-05T12:05")]
    assert ((flows.end - flows.start) / 10**6).tolist() == [62, 60]
    assert (flows.attack.tolist(), flows.category.names) == ([True, False], ["", "DDoS"])


def test_background_counts_for_nothing_unless_it_is_called_benign():
    words = "From-Botnet-V42-UDP-DNS From-Normal-V42-Jist Background-TCP To-Normal-V42-UDP"
    rows = labelled(*(f"flow={word}" for word in words.split()))
    assert read(rows).benign.tolist() == [False, True, False, False]
    flows = read(rows, negative=("background",))
    assert flows.benign.tolist() == [False, True, True, False]
    assert (flows.attack.sum(), flows.category.names) == (1, ["", "UDP-DNS"])


def test_labels_that_name_attacks_are_their_kinds_once_benign_is_named():
    rows = labelled("scan", "ok", "flood", "unknown")
    with pytest.raises(InputError, match="not clear which labels mean attack"):
        read(rows)
    flows = read(rows, negative=("ok",))
    assert [flows.category.names[code] for code in flows.category.codes] == [
        "scan",
        "",
        "flood",
        "",
    ]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (labelled("benign"), "no flow is labelled as an attack"),
        (labelled("attack", end=4), "row 1, column 'end': '4' is before"),
        (labelled("attack", start="noon", end="noon"), "row 1, column 'start': 'noon' is not a"),
    ],
)
def test_bad_flows_are_refused_by_their_place(rows, words):
    with pytest.raises(InputError, match=words):
        read(rows)


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_unsw_nb15_without_a_header_has_any_separator_and_quotes(write, separator, quote):
    figure = "0.5" if separator == "," and not quote else "0,5"
    start = ["10.0.0.1", "1390", "10.0.0.2", "53", "udp", *[figure] * 23, *["1421927414"] * 2]
    rows = [[*start, *["0"] * 17, *end] for end in (("", "0"), ("Exploits", "1"))]
    text = "".join(separator.join(quote + cell + quote for cell in row) + "\n" for row in rows)
    flows = read(write("flows.csv", text))
    assert (flows.attack.tolist(), flows.benign.tolist()) == ([False, True], [True, False])
    assert flows.start[0] == instant("2015-01-22T11:50:14")
