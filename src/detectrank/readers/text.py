"""Bytes to text."""

from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from detectrank.readers.source import Source, cached_per_source

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@cached_per_source
def head_text(source: Source) -> str:
    """Return the text of a small file, or the first whole lines of a large one."""
    return _decode(source, _whole_lines(source))[0]


def utf8(source: Source) -> Path | bytes:
    """Return the content as UTF-8: the file itself where its start already is."""
    if _decode(source, _whole_lines(source))[1] == "utf_8":
        return source.path or source.read()
    return _decode(source, source.read())[0].encode()


def _whole_lines(source: Source) -> bytes:
    head = source.head
    if source.size == len(head):
        return head
    end = max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
    return head[: end - end % 2] or head  # an even length never splits a UTF-16 unit


def _decode(source: Source, content: bytes) -> tuple[str, str]:
    # Whatever reads as UTF-8 is UTF-8: left to judge, the library can prefer its garbled twin.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise source.error("not text in UTF-8, UTF-16 or Windows-1252", "Save it as UTF-8")
    return str(match).removeprefix("\ufeff"), match.encoding
