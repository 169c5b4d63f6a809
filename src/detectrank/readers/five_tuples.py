"""Protocols, addresses and ports, each brought to one spelling."""

import re
from collections.abc import Callable
from ipaddress import ip_address

import numpy as np
import polars as pl

from detectrank.model.alerts import NO_PORT, FiveTuples
from detectrank.model.events import Coded
from detectrank.readers.tables.cells import tidy

# What tables of alerts and of flows call the five columns.
COLUMNS = {
    "protocol": ("proto", "protocol", "transport", "network.transport", "pr"),
    "source": (
        *("src ip", "source ip", "src addr", "source address", "id.orig_h", "source.ip"),
        *("ipv4 src addr", "saddr", "src", "sa"),
    ),
    "source_port": (
        "src port",
        "source port",
        "sport",
        "id.orig_p",
        "source.port",
        "l4 src port",
        "sp",
    ),
    "destination": (
        *("dst ip", "dest ip", "destination ip", "dst addr", "destination address", "id.resp_h"),
        *("destination.ip", "ipv4 dst addr", "daddr", "dst", "dest", "da"),
    ),
    "destination_port": (
        *("dst port", "dest port", "destination port", "dport", "dsport", "id.resp_p"),
        *("destination.port", "l4 dst port", "dp"),
    ),
}
_PROTOCOLS = {
    **{"1": "icmp", "2": "igmp", "6": "tcp", "17": "udp", "47": "gre", "50": "esp", "51": "ah"},
    **{"89": "ospf", "132": "sctp"},
    **dict.fromkeys(("58", "icmp6", "icmpv6", "ipv6-icmp"), "icmp"),  # Zeek has one name for both
    **dict.fromkeys(("rtp", "rtcp", "udt"), "udp"),  # Argus names what the datagrams carry
    **dict.fromkeys(("0", "-", "ip", "unknown_transport"), ""),
}
_PLAIN_IPV4 = r"^(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})$"
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_THOUSANDS = r"^([1-9]\d?)[,.'\s](\d{3})\b"
_LAST_PORT = 65535


def coded(cells: pl.Series, spelled: Callable[[pl.Series], pl.Series] | None = None) -> Coded:
    """Return a column as codes, with "" for an empty cell. `spelled` rewrites the distinct ones."""
    if len(cells) and cells.null_count() == len(cells):  # as most of a log's optional fields are
        return Coded([""], np.zeros(len(cells), np.int32))
    cells = cells.alias("")
    if cells.dtype != pl.Categorical:
        cells = cells.cast(pl.String).cast(pl.Categorical(pl.Categories.random()))
    cells = cells.fill_null("")
    distinct = cells.unique()
    texts = tidy(distinct).fill_null("")
    texts = spelled(texts) if spelled else texts
    numbers = distinct.to_physical().to_numpy()
    code_of = np.zeros(int(numbers.max(initial=0)) + 1, np.int32)
    code_of[numbers] = texts.rank("dense").to_numpy() - 1
    return Coded(texts.unique().sort().to_list(), code_of[cells.to_physical().to_numpy()])


def five_tuples(rows: pl.DataFrame) -> FiveTuples:
    """Return the five-tuples in a frame with the `COLUMNS`."""
    ends = coded(pl.concat([rows["source"], rows["destination"]]), _addresses)
    return FiveTuples(
        protocol=coded(rows["protocol"], _protocols),
        addresses=ends.names,
        source=ends.codes[: rows.height],
        destination=ends.codes[rows.height :],
        source_port=port_numbers(rows["source_port"]).to_numpy(),
        destination_port=port_numbers(rows["destination_port"]).to_numpy(),
    )


def _protocols(names: pl.Series) -> pl.Series:
    plain = names.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
    return plain.str.replace(r"^0*(\d+)(\.0)?$", "$1").replace(_PROTOCOLS)


def _addresses(texts: pl.Series) -> pl.Series:
    others = (~texts.str.contains(_PLAIN_IPV4)).arg_true()
    return texts.scatter(
        others, pl.Series(map(plain_address, texts.gather(others)), dtype=pl.String)
    )


def plain_address(text: str) -> str:
    """Return an address as `ipaddress` writes it. Other text may be a payload, and goes."""
    try:
        address = ip_address(_LEADING_ZEROS.sub("", text.strip("[]").partition("%")[0]))
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)


def port_numbers(cells: pl.Series) -> pl.Series:
    """Read 80, pandas' 80.0, Argus's 0x0050 or a spreadsheet's 8,080. Anything else is no port."""
    ports = cells.alias("").cast(pl.Int32, strict=False)
    if ports.null_count() > cells.null_count():
        others = (ports.is_null() & cells.is_not_null()).arg_true()
        text = cells.gather(others).cast(pl.String).str.strip_chars()
        text = text.str.replace(_THOUSANDS, "${1}${2}").str.replace(r"[.,]0+$", "")
        in_hex = text.str.extract("^0x(.+)").str.to_integer(base=16, dtype=pl.Int32, strict=False)
        ports = ports.scatter(others, text.cast(pl.Int32, strict=False).fill_null(in_hex))
    return pl.select(
        pl.when(ports.is_between(0, _LAST_PORT)).then(ports).otherwise(NO_PORT)
    ).to_series()
