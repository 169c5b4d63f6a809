"""The formats of alert logs: how each is recognised, and which module reads it."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from msgspec import Struct

from detectrank.readers.empty_outputs import is_empty_log
from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.rows import LogRows
from detectrank.readers.source import Source, cached_per_source

_START = 1 << 16  # characters, within which a log shows what it is
_FAST = r"\s*{date}-\d\d:\d\d:\d\d\S* .*?\[\*\*\] \[\d+:\d+:\d+\]"


class LogFormat(Struct, frozen=True):
    name: str
    description: str
    tool: str | None  # that writes it
    module: str
    recognises: Callable[[InputFile], object]

    def read(self, source: Source) -> LogRows:
        log: LogRows = import_module(f"{__package__}.{self.module}").read(InputFile(source))
        return log


def _first_record(file: InputFile) -> dict[str, Any]:
    """Return the first object of a JSON file, whose later ones may be cut off."""
    with suppress(ValueError, RecursionError):
        start = file.head.lstrip("[ \t\r\n") if file.opening in {"{", "["} else ""
        record, _ = json.JSONDecoder().raw_decode(start)
        return record if isinstance(record, dict) else {}
    return {}


def _has(*fields: str | tuple[str, ...]) -> Callable[[InputFile], bool]:
    """Return a test for JSON records with all these fields, each given as one name or several."""
    wanted = [{each} if isinstance(each, str) else set(each) for each in fields]

    def test(file: InputFile) -> bool:
        start = file.head[:_START]
        return all(any(f'"{name}"' in start for name in names) for names in wanted) and all(
            not names.isdisjoint(_first_record(file)) for names in wanted
        )

    return test


def _is_fast(date: str) -> Callable[[InputFile], object]:
    return lambda file: re.match(_FAST.format(date=date), file.head[:_START])


def _is_notices(file: InputFile) -> object:
    fields = re.search(r"(?m)^#fields\tts\t.*\tnote\t", file.head[:_START])
    return fields or _has("ts", "note", ("actions", "msg"))(file)


def _is_table(file: InputFile) -> object:
    return import_module(f"{__package__}.alerts_table").table_of_alerts(file)


TABLE = LogFormat(
    "alerts-table",
    "A table with a time, and optionally tool, rule, severity, stream and the five-tuple",
    None,
    "alerts_table",
    _is_table,
)
# A file has the first format that recognises it.
BUILT_IN = (
    LogFormat(
        "suricata-eve",
        "Suricata's eve.json",
        "Suricata",
        "suricata_eve",
        _has("timestamp", "event_type"),
    ),
    LogFormat(
        "suricata-fast", "Suricata's fast.log", "Suricata", "fast", _is_fast(r"\d\d/\d\d/\d{4}")
    ),
    LogFormat(
        "snort-json",
        "Snort 3's alert_json",
        "Snort",
        "snort_json",
        _has(("timestamp", "seconds"), ("rule", "sid"), ("src_ap", "src_addr", "pkt_num")),
    ),
    LogFormat("snort-fast", "Snort's alert_fast", "Snort", "fast", _is_fast(r"(\d\d/){1,2}\d\d")),
    LogFormat(
        "zeek-notice", "Zeek's notice.log, as TSV or JSON", "Zeek", "zeek_notice", _is_notices
    ),
    LogFormat(
        "wazuh",
        "Wazuh's alerts.json",
        "Wazuh",
        "wazuh",
        _has("timestamp", "rule", "agent", "manager"),
    ),
    TABLE,
)


@cached_per_source
def log_format(source: Source) -> LogFormat | None:
    """Return the format of an alert log, or None for any other input."""
    if is_empty_log(source):
        return LogFormat("empty", "An empty log", source.left_empty_by, "empty", lambda _: True)
    file = InputFile(source)
    return next((each for each in BUILT_IN if each.recognises(file)), None)
