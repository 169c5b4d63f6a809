"""Logs with a record on each line, read a block at a time so that memory follows the alerts."""

import codecs
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.notes import Note
from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.rows import LogRows, Row, Scale, frame_of
from detectrank.readers.source import Source
from detectrank.readers.times import DateOrder

T = TypeVar("T")

_BLOCK_BYTES = limits.MIB  # small enough to stay in the processor's cache while it is searched
_AS_WRITTEN = "Remove that line, or use the log as the tool wrote it"


@dataclass
class LogLines:
    """One file. Its last line may be cut off, as the tool may be writing it."""

    source: Source
    is_cut_off: bool = False

    def records(self, parse: Callable[[bytes], T], holding: bytes = b"") -> Iterator[T]:
        """Yield each line that holds some text, parsed. `parse` raises ValueError for a bad one."""
        passed = 0
        for block in self._blocks():
            for start, line in _lines_in(block, holding):
                try:
                    yield parse(line)
                except (ValueError, RecursionError) as error:
                    if not line.strip(b" \t\r\0"):
                        continue
                    if block.endswith(b"\n") and not self._is_last(passed + start + len(line)):
                        raise self._damaged(passed + start, error) from None
                    self.is_cut_off = True
            passed += len(block)

    def json(self, shape: type[T], holding: bytes = b"") -> Iterator[T]:
        """Yield the objects of JSON Lines, or of what jq makes of them: a list or indented ones."""
        file = InputFile(self.source)
        if file.opening == "[":
            return iter(file.json(list[shape]))  # type: ignore[valid-type]
        if file.head.lstrip().partition("\n")[0].strip() == "{":
            return iter(file.json_lines(shape))
        return self.records(msgspec.json.Decoder(shape, strict=False).decode, holding)

    def log(self, rows: Iterator[Row], scale: Scale, dates: DateOrder | None = None) -> LogRows:
        def error_at(row: int, cause: str, remedy: str) -> InputError:
            return self.source.error(cause, remedy, f"alert {row + 1}")

        frame = frame_of(rows)
        notes = [Note("log-cut-off", {"file": self.source.name})] if self.is_cut_off else []
        return LogRows(rows=frame, error_at=error_at, scale=scale, dates=dates, notes=notes)

    def _blocks(self) -> Iterator[bytes]:
        """Yield whole lines, and at last what follows the last line break."""
        source, encoding = self.source, json.detect_encoding(self.source.head)
        is_utf8 = encoding.startswith("utf-8")
        with source.unpacking() if is_utf8 else io.BytesIO(InputFile(source).content) as stream:
            stream.read(len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0)
            while block := stream.read(_BLOCK_BYTES):
                rest = stream.readline(limits.LOG_LINE.most + 1)
                limits.LOG_LINE.check(len(rest), source.label)
                source.check_expansion(stream.tell())
                block += rest
                block = block if b"\n" in source.head else block.replace(b"\r", b"\n")
                whole = block.rfind(b"\n") + 1
                yield from filter(None, (block[:whole], block[whole:]))

    def _is_last(self, end: int) -> bool:
        """Tell whether only blank lines follow a place."""
        for block in self._blocks():
            if block[max(end, 0) :].strip():
                return False
            end -= len(block)
        return True

    def _damaged(self, start: int, error: Exception) -> InputError:
        line = 1
        for block in self._blocks():
            line += block.count(b"\n", 0, start)
            if (start := start - len(block)) <= 0:
                break
        cause = "the line is damaged, or is not an alert as the others are"
        if isinstance(error, msgspec.ValidationError):  # which names types, and never values
            cause = f"not laid out as expected ({str(error).replace('`', '')})"
        return self.source.error(cause, _AS_WRITTEN, f"line {line}")


def _lines_in(block: bytes, holding: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the place and the text of each line that holds some text, and of a last part of one."""
    if not block.endswith(b"\n"):
        yield 0, block
        return
    end = -1
    while 0 <= (found := block.find(holding, end + 1)) < len(block):
        start, end = block.rfind(b"\n", 0, found) + 1, block.find(b"\n", found)
        yield start, block[start:end]
