"""Suricata's eve.json. Most of its records are of flows and protocols, and are never parsed."""

from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import LogRows, Row


class _Alert(JsonObject):
    signature_id: int
    gid: int = 1
    rev: int = 0
    signature: str | None = None
    severity: int | None = None


class _Record(JsonObject):
    timestamp: str | None = None
    event_type: str = "alert"
    alert: _Alert | None = None  # a record of a dropped packet repeats its alert
    proto: str | None = None
    src_ip: str | None = None
    src_port: int | None = None
    dest_ip: str | None = None
    dest_port: int | None = None
    host: str | None = None  # the sensor's name


def read(input_file: InputFile) -> LogRows:
    lines = LogLines(input_file.source)
    rows = (
        Row(
            each.timestamp,
            f"{alert.gid}:{alert.signature_id}:{alert.rev}",
            alert.signature,
            alert.severity,
            each.proto,
            each.src_ip,
            each.src_port,
            each.dest_ip,
            each.dest_port,
            each.host,
        )
        for each in lines.json(_Record, holding=b'"signature_id"')
        if each.event_type != "drop" and (alert := each.alert)
    )
    return lines.log(rows, "priority")
