"""Wazuh's alerts.json. A rule's description may quote the event, and so is not kept."""

from typing import Any

import msgspec

from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import Cell, LogRows, Row, split_port


class _Rule(JsonObject):
    id: str | int
    level: int | None = None


class _Agent(JsonObject):
    name: str | None = None


class _Data(JsonObject):
    """What a decoder took from the event: under Wazuh's names, or Suricata's, and of any type."""

    protocol: Any = None
    srcip: Any = None
    srcport: Any = None
    dstip: Any = None
    dstport: Any = None
    proto: Any = None
    src_ip: Any = None
    src_port: Any = None
    dest_ip: Any = None
    dest_port: Any = None


class _Alert(JsonObject):
    timestamp: str
    rule: _Rule
    agent: _Agent = msgspec.field(default_factory=_Agent)
    data: _Data = msgspec.field(default_factory=_Data)


def read(input_file: InputFile) -> LogRows:
    lines = LogLines(input_file.source)
    return lines.log(map(_row, lines.json(_Alert)), "level")


def _row(alert: _Alert) -> Row:
    data = alert.data
    # The decoder of web logs calls the method a protocol.
    protocol = str(data.proto or data.protocol).lower()
    return Row(
        alert.timestamp,
        str(alert.rule.id),
        None,
        alert.rule.level,
        protocol if protocol in {"tcp", "udp", "icmp", "ipv6-icmp", "sctp"} else None,
        *_end(data.src_ip or data.srcip, data.src_port or data.srcport),
        *_end(data.dest_ip or data.dstip, data.dest_port or data.dstport),
        alert.agent.name,
    )


def _end(address: object, port: object) -> tuple[Cell, Cell]:
    if not isinstance(address, str):
        return None, None
    if address.count(":") in {1, 8}:  # as the decoder of fast.log leaves it
        return split_port(address)
    return address, None if port is None else str(port)
