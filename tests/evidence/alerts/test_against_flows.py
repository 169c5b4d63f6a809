import gzip
import json

import numpy as np
import polars as pl
import pytest
from msgspec.structs import asdict

import detectrank
from tests import flows as simulated

ENDS = ("src_ip", "src_port", "dst_ip", "dst_port")


@pytest.fixture
def flows():
    return simulated.traffic(np.random.default_rng(0), 20)


@pytest.fixture
def example(tmp_path):
    return detectrank.example(tmp_path / "examples") / "alerts"


def counted(*logs, **options):
    return detectrank.compare(*logs, intervals=False, **options)


@pytest.mark.parametrize("log", ["eve", "fast"])
@pytest.mark.parametrize("truth", range(3))
def test_suricatas_own_logs_give_the_counts_of_a_plain_join(shared, log, truth):
    folder = shared / "reference/incidents"
    expected = json.loads((folder / "expected.json").read_text())["simulated"]
    logs = {name: folder / each[log] for name, each in expected["detectors"].items()}
    result = counted(logs, truth=folder / expected["flows"][truth], zone="Europe/Berlin")
    for name, each in expected["detectors"].items():
        tool = result.tool(name)
        assert (asdict(tool.counts), tool.unjudged) == (each["per_flow"], 0)
        assert tool.findings["total"] == each["alerts"]
        if truth != 1:  # the Zeek log has no kinds of these names
            flagged = {part.name: part.counts.tp + part.counts.fp for part in tool.categories}
            assert flagged == {k: v["flagged"] for k, v in each["flagged_by_category"].items()}


def random_rows(draw, size):
    return [
        {
            "src_ip": f"10.0.0.{draw.integers(1, 3)}",
            "dst_ip": f"10.0.0.{draw.integers(1, 4)}",
            "src_port": int(draw.integers(1, 3)),
            "dst_port": int(draw.integers(1, 3)),
            "proto": str(draw.choice(["tcp", "udp", "icmp"])),
        }
        for _ in range(size)
    ]


def meets(alert, flow):
    def ends(row):
        ports = (0, 0) if row["proto"] == "icmp" else (row["src_port"], row["dst_port"])
        return row["proto"], sorted(zip((row["src_ip"], row["dst_ip"]), ports, strict=True))

    return ends(alert) == ends(flow) and flow["start"] - 1 <= alert["time"] <= flow["end"] + 1


@pytest.mark.parametrize("seed", range(8))
def test_counts_settings_and_fates_are_those_of_trying_every_pair(seed):
    draw = np.random.default_rng(seed)
    flows, alerts = random_rows(draw, 120), random_rows(draw, 80)
    for flow in flows:
        flow["start"] = int(draw.integers(0, 40))
        flow["end"] = flow["start"] + int(draw.integers(0, 6))
        flow["label"] = str(draw.choice(["attack", "benign", "unknown"]))
    for alert in alerts:
        alert |= {"time": int(draw.integers(0, 50)), "level": int(draw.integers(1, 4))}
    (tool,) = counted(alerts, truth=flows, accept_unmatched=True).tools

    def flagged(level, label):
        kept = [alert for alert in alerts if alert["level"] >= level]
        return sum(f["label"] == label and any(meets(a, f) for a in kept) for f in flows)

    levels = {"all alerts": 1, "level 2 or above": 2, "level 3 or above": 3}
    assert {each.name: (each.counts.tp, each.counts.fp) for each in tool.settings} == {
        name: (flagged(level, "attack"), flagged(level, "benign")) for name, level in levels.items()
    }
    labels = [{f["label"] for f in flows if meets(alert, f)} for alert in alerts]
    assert tool.findings["attack-flow"] == sum("attack" in each for each in labels)
    assert tool.unjudged == sum(each <= {"unknown"} for each in labels)
    assert sum(tool.findings.values()) == 2 * len(alerts)


def test_flows_with_many_alerts_and_with_few_know_their_rules():
    ends = {"src_ip": "::1", "src_port": 1, "dst_ip": "::2", "dst_port": 2}
    spans = {"few": (0, 0), "many": (10, 50), "none": (70, 80)}
    flows = [ends | {"id": n, "start": a, "end": b, "label": 1} for n, (a, b) in spans.items()]
    rules = {0: "a"} | dict.fromkeys(range(10, 40), "b") | {45: "c", 60: "d"}
    alerts = [ends | {"time": time, "rule": rule} for time, rule in rules.items()]
    (log,) = detectrank.explain(alerts, truth=flows, at="::1").logs
    assert {case.id: case.rules for case in log.cases} == {
        "few": ["a"],
        "many": ["b", "c"],
        "none": [],
    }


def test_the_order_of_rows_and_the_direction_of_flows_change_nothing(flows):
    draw = np.random.default_rng(1)
    logs = {name: simulated.by_unit(draw, flows, 0.7, 0.1) for name in "ab"}
    turned = flows.reverse().rename(dict(zip(ENDS, ENDS[2:] + ENDS[:2], strict=True)))
    one = detectrank.compare(logs, truth=flows)
    other = detectrank.compare({name: log.reverse() for name, log in logs.items()}, truth=turned)
    assert (one.tools, one.rankings) == (other.tools, other.rankings)


def test_one_large_scan_does_not_make_a_clear_winner(flows):
    scan = pl.DataFrame({"dst_ip": [f"10.9.{at // 256}.{at % 256}" for at in range(3000)]})
    scan = flows.head(1).drop("dst_ip").join(scan, how="cross").select(flows.columns)
    shared = simulated.by_unit(np.random.default_rng(1), flows.filter(pl.col("unit") > 0), 0.7, 0.1)
    logs = {"a": pl.concat([shared, simulated.alerts_on(scan, True)]), "b": shared}
    truth = pl.concat([flows, scan])
    result = detectrank.compare(logs, truth=truth)
    assert {each.verdict.outcome for each in result.rankings} == {"few"}
    assert any("20 attacks and 150 pairs of hosts" in note for note in result.notes)
    by_flow = detectrank.compare(logs, truth=truth.with_row_index("id"), group="id")
    assert by_flow.rankings[0].verdict.outcome == "clear"


def test_luck_with_a_few_large_groups_makes_no_clear_winner():
    draw = np.random.default_rng((511456392, 60))
    flows = simulated.traffic(draw, 60)
    logs = {name: simulated.by_unit(draw, flows, 0.7, 0.1) for name in "ab"}
    assert {r.verdict.outcome for r in detectrank.compare(logs, truth=flows).rankings} == {"close"}


def test_half_of_a_few_attacks_with_no_false_alarm_beats_guessing():
    flows = simulated.traffic(np.random.default_rng(0), 8)
    log = simulated.alerts_on(flows, pl.col("unit") < 4)
    assert detectrank.compare(log, truth=flows).rankings[0].order[0].above_chance


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (pl.col("time") + 7200, "none of its .* 2 hours earlier, .* wrong time zone"),
        (pl.col("time") - 19800, "5.5 hours later"),
        (pl.col("time") + 365 * 86400, "8,760 hours .* wrong year"),
        (pl.col("time") + 40, "(39|40) seconds earlier, .* a clock that is off"),
        (pl.col("src_ip").str.replace("10.1", "10.7"), "addresses and ports that no flow has"),
        (pl.lit(None).alias("src_port"), "lack an address or a port"),
    ],
)
def test_alerts_that_miss_the_flows_stop_the_work_with_the_likely_cause(flows, change, words):
    log = simulated.by_flow(np.random.default_rng(1), flows, 0.2).with_columns(change)
    with pytest.raises(detectrank.InputError, match=words):
        counted(log, truth=flows)
    (tool,) = counted(log, truth=flows, accept_unmatched=True).tools
    assert (tool.counts.tp, tool.unjudged, len(tool.problems)) == (0, log.height, 1)


def test_a_log_may_run_on_after_the_flows(flows):
    log = simulated.by_flow(np.random.default_rng(1), flows, 0.2)
    later = [log.with_columns(pl.col("time") + day * 86400) for day in range(20)]
    (tool,) = counted(pl.concat(later), truth=flows).tools
    assert (tool.findings["outside-period"], tool.problems) == (19 * log.height, [])


def test_rotated_files_are_one_log(example, write):
    lines = (example / "simulated-eve.json").read_bytes().splitlines(keepends=True)
    truth = example / "simulated-flows.csv"
    parts = [
        write("logs/eve.json", b""),
        write("logs/eve.json.1", b"".join(lines[90:])),
        write("logs/eve.json-20250310.gz", gzip.compress(b"".join(lines[:100]))),
    ]
    whole = counted(example / "simulated-eve.json", truth=truth).tools[0].counts
    for given in (parts, parts[0].parent / "eve*"):
        assert [tool.counts for tool in counted(given, truth=truth).tools] == [whole]


def test_tune_and_gate_work_on_flows(example, cli, write):
    log, truth = example / "simulated-eve.json", ("--truth", example / "simulated-flows.csv")
    assert "priority 1 to 2" in cli("tune", log, *truth, "--max-fpr", 0.05).out
    baseline = write("baseline.json", cli("compare", log, *truth, "--json").out)
    assert cli("gate", log, *truth, "--baseline", baseline).status == 0
    fewer = write("eve.json", "".join(log.read_text().splitlines(keepends=True)[::2]))
    assert cli("gate", fewer, *truth, "--baseline", baseline).status == 1


def test_explain_tells_why_each_flow_was_missed_and_holds_no_payload(cli, write):
    truth = write(
        "flows.csv",
        "id,start,end,src_ip,src_port,dst_ip,dst_port,label,category\n"
        "a,10,11,::1,1,::2,80,attack,scan\nb,10,11,::1,2,::2,80,attack,scan\n"
        "c,10,11,::3,1,::4,80,attack,probe\nd,10,11,::5,1,::6,80,attack,probe\n"
        "e,10,99,::7,1,::8,80,benign,\n",
    )
    record = {"event_type": "alert", "src_port": 1, "dest_port": 80, "payload_printable": "hunter2"}
    record["alert"] = {"signature_id": 7, "signature": "Probe"}
    alerts = [
        record | {"timestamp": f"1970-01-01T00:00:{at}Z", "src_ip": one, "dest_ip": other}
        for at, one, other in [(10, "::1", "::2"), (50, "::3", "::4"), (50, "::7", "::8")]
    ]
    log = write("eve.json", "".join(json.dumps(each) + "\n" for each in alerts))
    (account,) = detectrank.explain(log, truth=truth).logs
    assert {case.id: case.reason for case in account.cases} == {
        "b": "attack-flagged-elsewhere",
        "c": "alert-at-other-time",
        "d": "no-alert",
        "e": "flagged",
    }
    assert [alert.fate for alert in account.alerts] == ["other-time"]
    (asked,) = detectrank.explain(log, truth=truth, at="[::1]:1").logs
    assert [(case.id, case.rules) for case in asked.cases] == [("a", ["1:7:0"])]
    assert "1:7:0 (Probe)" in cli("explain", log, "--truth", truth, "--case", "a").out
    for command in ("explain", "compare"):
        run = cli(command, log, "--truth", truth, "--json")
        assert run.json and "hunter2" not in run.out and "No input needed" not in run.out


def test_counts_hold_where_groups_are_too_many_to_resample_apart():
    flows = simulated.traffic(np.random.default_rng(0), 20, pairs=3000)
    flows = flows.with_columns(flagged=pl.col("src_port") % 7 == 0)
    sizes = {(label, hit): n for label, hit, n in flows.group_by("label", "flagged").len().rows()}
    (tool,) = counted(simulated.alerts_on(flows, pl.col("flagged")), truth=flows).tools
    expected = [sizes[label, hit] for hit in (True, False) for label in ("attack", "benign")]
    assert list(asdict(tool.counts).values()) == expected
