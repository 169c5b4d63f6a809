"""Scoring a simulated eve.json against flows, beside a loop that only parses the log.

``python -m benchmarks.time_flows RECORDS`` runs it at another size.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import DETECTRANK, Row, process, python

RECORDS = 5_000_000
ALERTS, ATTACKS = 0.02, 0.05  # as shares of the records and of the flows
AT_ONCE = 250_000
BEGIN = 1_741_771_800 * 10**6

_COMMON = (
    '{{"timestamp":"{}","flow_id":{},"in_iface":"eth0","event_type":"%s","src_ip":"{}",'
    '"src_port":{},"dest_ip":"{}","dest_port":{},"proto":"TCP",%s}}'
)
_FLOW = (
    '"flow":{{"pkts_toserver":6,"pkts_toclient":4,"bytes_toserver":393,"bytes_toclient":292,'
    '"start":"2025-03-12T10:30:16.781713+0100","end":"2025-03-12T10:30:16.996973+0100","age":0,'
    '"state":"closed","reason":"timeout","alerted":false}}'
)
_TCP = (
    ',"tcp":{{"tcp_flags":"1b","tcp_flags_ts":"1b","tcp_flags_tc":"1b","syn":true,"fin":true,'
    '"psh":true,"ack":true,"state":"closed"}}'
)
_ALERT = (
    '"alert":{{"action":"allowed","gid":1,"signature_id":{},"rev":1,"signature":"Simulated rule",'
    '"category":"Misc Attack","severity":{}}},'
)


def run(folder, seed, records=RECORDS):
    log, flows = write(folder, records, ALERTS, seed)
    ours = process([*DETECTRANK, "compare", log, "--truth", flows], 2)
    theirs = python(f"import json\nfor line in open({str(log)!r}): json.loads(line)", 1)
    work = f"compare {records:,} eve.json records ({ALERTS:.0%} alerts) with as many flows"
    yield Row(work, ours, "a json.loads loop", theirs, 3, most_mib=2e9 / 2**20)
    few = folder / "few.csv"
    pl.scan_csv(flows).head(10_000).sink_csv(few)
    alone = process([*DETECTRANK, "compare", log, "--truth", few, "--accept-unmatched"], 1)
    yield Row(f"that log, {log.stat().st_size / 10**6:,.0f} MB, with 10,000 flows", alone)


def write(folder, records, alerts, seed):
    generator = np.random.default_rng(seed)
    log, flows = folder / "eve.json", folder / "flows.csv"
    with log.open("wb") as records_out, flows.open("wb") as flows_out:
        for first in range(0, records, AT_ONCE):
            some = _flows(generator, first, min(AT_ONCE, records - first))
            some.write_csv(flows_out, include_header=not first, datetime_format="%FT%T%.6fZ")
            lines = _records(generator, some, alerts)
            lines.write_csv(records_out, include_header=False, quote_style="never")
    return log, flows


def _flows(generator, first, size):
    def numbers(low, high):
        return pl.Series(generator.integers(low, high, size))

    start = BEGIN + (first + np.arange(size)) * 20_000
    attack = pl.Series(generator.random(size) < ATTACKS)
    attacker = numbers(1, 200)
    return pl.select(
        start=pl.Series(start).cast(pl.Datetime("us")),
        end=(numbers(0, 5 * 10**6) + start).cast(pl.Datetime("us")),
        src_ip=pl.when(attack)
        .then(pl.format("203.0.113.{}", attacker))
        .otherwise(pl.format("10.1.{}.{}", numbers(0, 8), numbers(1, 255))),
        src_port=numbers(1024, 65536),
        dst_ip=pl.format("10.2.{}.{}", numbers(0, 20), numbers(1, 255)),
        dst_port=pl.Series(generator.choice([22, 53, 80, 443, 8080], size)),
        proto=pl.lit("tcp"),
        label=pl.when(attack).then(pl.lit("attack")).otherwise(pl.lit("benign")),
        category=pl.when(attack).then(pl.format("kind {}", attacker % 12)),
    )


def _records(generator, flows, alerts):
    chance = np.where(flows["label"] == "attack", 0.8 / ATTACKS, 0.2 / (1 - ATTACKS)) * alerts
    rule = pl.Series(generator.integers(2_000_000, 2_000_300, flows.height))
    time = pl.col("start").dt.strftime("%FT%T%.6f+0000")
    common = time, pl.col("start").dt.epoch("us"), "src_ip", "src_port", "dst_ip", "dst_port"
    return flows.select(
        pl.when(pl.Series(generator.random(flows.height) < chance))
        .then(pl.format(_COMMON % ("alert", _ALERT + _FLOW), *common, rule, rule % 3 + 1))
        .otherwise(pl.format(_COMMON % ("flow", _FLOW + _TCP), *common))
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in run(Path(scratch), 0, int(sys.argv[1])):
            print(" | ".join(row.cells()))
