"""Snort 3's alert_json, whose fields are those that its configuration lists."""

from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import LogRows, Row, split_port


class _Alert(JsonObject):
    timestamp: str | None = None
    seconds: int | None = None
    rule: str | None = None
    gid: int = 1
    sid: int | None = None
    rev: int = 0
    msg: str | None = None
    priority: int | None = None
    proto: str | None = None
    src_ap: str | None = None
    dst_ap: str | None = None
    src_addr: str | None = None
    src_port: int | None = None
    dst_addr: str | None = None
    dst_port: int | None = None


def read(input_file: InputFile) -> LogRows:
    lines = LogLines(input_file.source)
    return lines.log(map(_row, lines.json(_Alert)), "priority", "month-first")


def with_year_first(time: str) -> str:
    """Return a time of Snort 3's with the century, where ``-y`` has it written as YY/MM/DD."""
    return f"20{time}" if time.count("/") == 2 and time.index("/") == 2 else time


def _row(alert: _Alert) -> Row:
    time = alert.timestamp and with_year_first(alert.timestamp)
    if alert.seconds is not None:  # which needs neither a year nor a zone
        time = f"{alert.seconds}.{(time or '').partition('.')[2] or 0}"
    source, source_port = split_port(alert.src_ap)
    destination, destination_port = split_port(alert.dst_ap)
    return Row(
        time,
        alert.rule or (alert.sid and f"{alert.gid}:{alert.sid}:{alert.rev}"),
        alert.msg,
        alert.priority,
        alert.proto,
        source or alert.src_addr,
        source_port or alert.src_port,
        destination or alert.dst_addr,
        destination_port or alert.dst_port,
    )
