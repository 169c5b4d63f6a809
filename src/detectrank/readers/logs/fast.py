"""The one-line alerts of Suricata's fast.log and of Snort's alert_fast."""

import re

from detectrank.model.flows import WITH_PORTS
from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import LogRows, Row, split_port
from detectrank.readers.logs.snort_json import with_year_first

_START = re.compile(
    r"\s*(\d\d/\d\d\S*-\d\d:\d\d:\d\d\S*) .*?\[\*\*\] \[(\d+:\d+:\d+)\] (?: ?<\S+> )?"
)
_END = re.compile(
    r"\[Priority: (\d+)\] *(?:\[AppID: [^]]*\] *)?"
    r"(?:\{(?:PROTO:)?([^}]*)\} *(?:(\S*) +-> *(\S*))?|\[\*\*\] \[Raw pkt: .*|)\s*$"
)
_WITH_PORTS = {protocol.upper() for protocol in WITH_PORTS}


def read(input_file: InputFile) -> LogRows:
    lines = LogLines(input_file.source)
    is_suricata = bool(re.match(r"\s*\d\d/\d\d/\d{4}-", input_file.head))

    def parse(line: bytes) -> Row:
        text = " ".join(line.decode(errors="replace").split())
        start = _START.match(text)
        if (
            not start
            or text.count("[Priority: ") > 1
            or not (end := _END.match(text, text.rfind("[Priority: ")))
        ):
            raise ValueError("not an alert")
        priority, protocol, *ends = end.groups()
        # Suricata gives every protocol ports, and Snort only those that have them.
        has_ports = is_suricata or protocol in _WITH_PORTS
        source, destination = (split_port(each) if has_ports else (each, None) for each in ends)
        if protocol in _WITH_PORTS and not destination[1]:
            raise ValueError("cut off")
        message = text[start.end() : end.start()].partition(" [**]")[0].strip()
        is_snort_3 = not is_suricata and message.startswith('"')  # Snort 2 puts the year last
        time = with_year_first(start[1]) if is_snort_3 else start[1]
        return Row(time, start[2], message.strip('"'), priority, protocol, *source, *destination)

    # Snort may print the packet on the lines under its alert.
    return lines.log(lines.records(parse, holding=b"[**]"), "priority", "month-first")
