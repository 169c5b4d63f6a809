"""Bytes to text."""

import codecs
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from math import inf
from pathlib import Path
from typing import IO

from detectrank import limits
from detectrank.readers.source import Source, cached_per_source

Content = Path | bytes  # UTF-8, in lines that end in LF or CRLF

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK_BYTES = limits.MIB


@cached_per_source
def utf8(source: Source) -> Content:
    """Return a source's text: the file itself, where all of it can be used as it is."""
    content = source.path or source.read()
    if all(map(_is_plain, blocks(content))):
        return content
    from charset_normalizer import from_bytes

    # Whatever reads as UTF-8 is UTF-8: left to judge, the library can prefer its garbled twin.
    matches = from_bytes(source.read(), cp_isolation=_ENCODINGS, threshold=inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise source.error("not text in UTF-8, UTF-16 or Windows-1252", "Save it as UTF-8")
    return str(match).replace("\r\n", "\n").replace("\r", "\n").encode()


def head_text(source: Source) -> str:
    """Return at least as many whole lines as the source's first bytes hold."""
    head = next(blocks(utf8(source), len(source.head)), b"")
    return head.decode().replace("\r\n", "\n")


def blocks(content: Content, size: int = _BLOCK_BYTES) -> Iterator[bytes]:
    """Yield the content in whole lines, about `size` bytes at a time, with no byte-order mark."""
    with _opened(content) as stream:
        while True:
            start = stream.tell()
            stream.seek(start + size)  # finding the end first spares a copy of each block
            length = size + len(stream.readline())
            stream.seek(start)
            if not (block := stream.read(length)):
                return
            yield block.removeprefix(codecs.BOM_UTF8)


def first_lines(content: Content, count: int) -> bytes:
    with _opened(content) as stream:
        return b"".join(islice(stream, count))


def _opened(content: Content) -> IO[bytes]:
    return content.open("rb") if isinstance(content, Path) else BytesIO(content)


def _is_plain(block: bytes) -> bool:
    try:
        if not block.isascii():
            block.decode()
    except UnicodeDecodeError:
        return False
    return b"\r" not in block or block.count(b"\r") == block.count(b"\r\n")
