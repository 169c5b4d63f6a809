"""Write the simulated alert logs, flows and incidents of ``examples/alerts``.

No detector ran and no packet was sent: each log is drawn at random, in its tool's own layout.
Run it from the root of the checkout, as ``python scripts/alerts_example.py``.
"""

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

FOLDER = Path("src/detectrank/examples/alerts")
BEGIN, LENGTH = datetime(2025, 3, 10, tzinfo=UTC), timedelta(days=3)
LOCAL = ZoneInfo("Europe/Berlin")
ATTACKS_OF_EACH_KIND, BENIGN_FLOWS = 6, 900
SERVICES = [("udp", 53), ("tcp", 80), ("tcp", 443), ("tcp", 22)]
# Each kind's protocol and port, its rule's priority, and the share of such attacks that
# Suricata's and Snort's rules know.
KINDS = {
    "port scan": ("tcp", None, 2, 0.9, 0.9),
    "password guessing": ("tcp", 22, 2, 0.9, 0.3),
    "web probe": ("tcp", 80, 1, 0.9, 0.7),
    "DNS tunnel": ("udp", 53, 1, 0.8, 0.2),
    "beacon": ("tcp", 443, 1, 0.6, 0.3),
}
FALSE_ALARMS = (0.06, 0.01)  # the share of benign flows with an alert


@dataclass(frozen=True, order=True)
class Flow:
    start: datetime
    end: datetime
    source: str
    source_port: int
    destination: str
    destination_port: int
    protocol: str
    kind: str = ""
    attack: int = 0


def flow(draw, start, source, destination, service, kind="", attack=0):
    protocol, port = service
    end = start + timedelta(seconds=round(draw.expovariate(1), 3))
    ends = source, draw.randrange(32768, 61000), destination, port or draw.randrange(1, 1024)
    return Flow(start, end, *ends, protocol, kind, attack)


def flows(draw):
    for _ in range(BENIGN_FLOWS):
        start = BEGIN + timedelta(seconds=draw.randrange(int(LENGTH.total_seconds())))
        hosts = f"10.0.1.{draw.randrange(10, 40)}", f"10.0.2.{draw.randrange(10, 16)}"
        yield flow(draw, start, *hosts, draw.choice(SERVICES))
    kinds = draw.sample(list(KINDS) * ATTACKS_OF_EACH_KIND, len(KINDS) * ATTACKS_OF_EACH_KIND)
    for number, kind in enumerate(kinds, 1):
        start = BEGIN + LENGTH * number / (len(kinds) + 1)
        start = start.replace(microsecond=0) + timedelta(seconds=draw.randrange(900))
        hosts = f"203.0.113.{number}", f"10.0.2.{draw.randrange(10, 16)}"
        for _ in range(draw.randrange(5, 16)):
            start += timedelta(seconds=draw.randrange(20, 120))
            yield flow(draw, start, *hosts, KINDS[kind][:2], kind, number)


def alerts(draw, traffic, tool):
    """Yield each alert's flow, rule number, message and priority."""
    knows = {}
    for each in traffic:
        if not each.attack:
            if draw.random() < FALSE_ALARMS[tool]:
                priority = 3 if draw.random() < 0.85 else 2
                yield each, 10 + priority, "Simulated unusual traffic", priority
            continue
        _, _, priority, *shares = KINDS[each.kind]
        if knows.setdefault(each.attack, draw.random() < shares[tool]) and draw.random() < 0.85:
            yield each, 1 + list(KINDS).index(each.kind), f"Simulated {each.kind}", priority


def eve_line(each, rule, message, priority):
    alert = {"gid": 1, "signature_id": 9000000 + rule, "rev": 1, "signature": message}
    record = {
        "timestamp": f"{each.start.astimezone(LOCAL):%Y-%m-%dT%H:%M:%S.%f%z}",
        "event_type": "alert",
        "src_ip": each.source,
        "src_port": each.source_port,
        "dest_ip": each.destination,
        "dest_port": each.destination_port,
        "proto": each.protocol.upper(),
        "alert": alert | {"severity": priority},
    }
    return json.dumps(record, separators=(",", ":"))


def snort_line(each, rule, message, priority):
    record = {
        "seconds": int(each.start.timestamp()),
        "proto": each.protocol.upper(),
        "src_ap": f"{each.source}:{each.source_port}",
        "dst_ap": f"{each.destination}:{each.destination_port}",
        "rule": f"1:{8000000 + rule}:1",
        "msg": message,
        "priority": priority,
    }
    return json.dumps(record)


def iso(time):
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def flow_lines(traffic):
    yield "id,start,end,src_ip,src_port,dst_ip,dst_port,proto,label,category"
    for number, each in enumerate(traffic, 1):
        ends = f"{each.source},{each.source_port},{each.destination},{each.destination_port}"
        label = f"attack,{each.kind}" if each.attack else "benign,"
        yield f"f{number},{iso(each.start)},{iso(each.end)},{ends},{each.protocol},{label}"


def incident_lines(traffic):
    yield "start,end,name,category"
    for number in sorted({each.attack for each in traffic} - {0}):
        own = [each for each in traffic if each.attack == number]
        yield f"{iso(own[0].start)},{iso(own[-1].end)},attack {number},{own[0].kind}"


def main():
    draw = random.Random(17)
    traffic = sorted(flows(draw))
    files = {
        "simulated-flows.csv": flow_lines(traffic),
        "simulated-incidents.csv": incident_lines(traffic),
        "simulated-eve.json": [eve_line(*each) for each in alerts(draw, traffic, 0)],
        "simulated-snort.json": [snort_line(*each) for each in alerts(draw, traffic, 1)],
    }
    FOLDER.mkdir(exist_ok=True)
    for name, lines in files.items():
        (FOLDER / name).write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
