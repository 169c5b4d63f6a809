"""A JSON or XML file: enough of it to tell its format, and then the fields that a reader wants."""

import codecs
import io
import json
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO, Any, NamedTuple, TypeVar
from xml.parsers import expat

import msgspec

from detectrank import limits
from detectrank.errors import InputError
from detectrank.readers.signatures import seems_to_be
from detectrank.readers.source import ZIP_START, Source

T = TypeVar("T")

_AGAIN = "Run the tool again, or copy the whole file"
_DIGITS = re.compile(r"\s*(\d{1,9})")
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*(?=\{)")
_START = re.compile(r'\s*(?:(<)[?!\w]|(\{)\s*(?:["}]|$)|(\[)\s*(?:[][{]|$))')


class JsonObject(msgspec.Struct, gc=False):
    """The fields that are wanted of a JSON object. The others are skipped, and never held."""


class CamelCaseObject(JsonObject, rename="camel"):
    """An object whose fields are in camelCase in the file."""


class XmlRoot(NamedTuple):
    name: str
    attributes: dict[str, str]


@dataclass(frozen=True)
class InputFile:
    """A report or a key, as the tests that recognise it and the function that reads it see it."""

    source: Source

    @cached_property
    def tables(self) -> dict[object, Any]:
        """The tables that were found in it, by the columns that were sought."""
        return {}

    @cached_property
    def head(self) -> str:
        """The first text of the file; none for a data frame."""
        return self.source.head.decode(self._encoding, "replace")

    @cached_property
    def opening(self) -> str:
        """``<``, ``{`` or ``[``; nothing for what is neither XML nor JSON."""
        start = _START.match(self.head)
        return start[start.lastindex or 0] if start else ""

    @cached_property
    def first_line(self) -> dict[str, Any] | None:
        """The first line's object, if it holds a whole one."""
        if "\n" not in self.head and self.source.size > len(self.source.head):
            return None
        with suppress(msgspec.DecodeError, RecursionError):
            line = self.head.lstrip().partition("\n")[0]
            return msgspec.json.decode(line, type=dict[str, Any])
        return None

    @cached_property
    def is_json_lines(self) -> bool:
        return self.opening == "{" and "\n" in self.head.strip() and self.first_line is not None

    @cached_property
    def may_be_table(self) -> bool:
        """Whether this is neither XML nor JSON, or is JSON Lines: several rows, or a flat one."""
        row = self.first_line if self.opening == "{" else None
        flat = row is not None and not any(isinstance(cell, dict | list) for cell in row.values())
        return not (self.opening or self.is_fpr) or flat or self.is_json_lines

    @cached_property
    def is_fpr(self) -> bool:
        """Whether this is the zip archive of a Fortify scan, and so no workbook."""
        if not self.source.head.startswith(ZIP_START):
            return False
        import zipfile

        try:
            with self.source.stream() as stream:
                return any(n.endswith("audit.fvdl") for n in zipfile.ZipFile(stream).namelist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            return b"audit.fvdl" in self.source.head  # so that it is refused under its own name

    @cached_property
    def fields(self) -> frozenset[str]:
        """The names in a JSON object, or in the first one of a list or of JSON Lines."""
        if self.is_json_lines:
            return frozenset(self.first_line or ())
        if self.opening == "{":
            return frozenset(self.json(dict[str, msgspec.Raw]))
        if self.opening != "[":
            return frozenset()
        if start := _LIST_OF_OBJECTS.match(self.head):
            with suppress(ValueError, RecursionError):  # nearly always, the head holds the first
                return frozenset(json.JSONDecoder().raw_decode(self.head, start.end())[0])
        items = self.json(list[msgspec.Raw])
        if not items or memoryview(items[0])[0] != ord("{"):
            return frozenset()
        with self.parsing():
            return frozenset(msgspec.json.decode(items[0], type=dict[str, msgspec.Raw]))

    def has(self, *fields: str) -> bool:
        return self.fields.issuperset(fields)

    def json(self, shape: type[T]) -> T:
        """Return the JSON as `shape`, which is made of `JsonObject`s."""
        with self.parsing():
            return msgspec.json.decode(self.content, type=shape, strict=False)

    def json_objects(self, shape: type[T]) -> list[T]:
        """Return the objects in a JSON list, or the one object that the file is."""
        if self.opening == "[":
            return self.json(list[shape])  # type: ignore[valid-type]
        return [self.json(shape)]

    def json_lines(self, shape: type[T]) -> list[T]:
        with self.parsing():
            return msgspec.json.Decoder(shape, strict=False).decode_lines(self.content)

    @cached_property
    def content(self) -> memoryview:
        """The file as UTF-8. A large one is mapped, which spares a copy."""
        source = self.source
        limits.FILE_SIZE.check(source.size, source.label)
        if not self._encoding.startswith("utf-8"):
            with self.parsing():
                return memoryview(source.read().decode(self._encoding).encode())
        mark = len(codecs.BOM_UTF8) if self._encoding == "utf-8-sig" else 0
        if source.path is None or source.size == len(source.head):
            return memoryview(source.held or source.head)[mark:]
        with source.stream() as stream:
            return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))[mark:]

    @cached_property
    def root(self) -> XmlRoot:
        """The name and attributes of an XML file's root. A file with entities is refused."""
        found = []

        def refuse(*_: object) -> None:
            cause = "the XML declares entities, which are never expanded"
            raise self.source.error(cause, "Remove its <!ENTITY> declarations")

        def stop(name: str, attributes: dict[str, str]) -> None:
            found.append(XmlRoot(name.rpartition(":")[2], attributes))
            raise StopIteration

        if self.opening != "<":
            return XmlRoot("", {})
        parser = expat.ParserCreate()
        parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop
        with suppress(StopIteration, expat.ExpatError):
            parser.Parse(self.head, True)
        if not found:
            raise self._damaged("XML", f"line {parser.CurrentLineNumber}")
        return found[0]

    def elements(self, *names: str) -> Iterator[Any]:
        """Yield the lxml elements with these names, each as it ends, and then forget it."""
        from lxml import etree

        limits.FILE_SIZE.check(self.source.size, self.source.label)
        _ = self.root  # which refuses entities
        is_plain = self._encoding == "utf-8"
        stream: IO[bytes] = self.source.stream() if is_plain else io.BytesIO(self.content)
        events = etree.iterparse(
            stream,
            tag=[f"{{*}}{name}" for name in names],
            encoding=None if is_plain else "utf-8",  # PowerShell leaves the old declaration
            resolve_entities=False,
            no_network=True,
            huge_tree=True,  # web scanners quote whole responses
        )
        try:
            with stream:
                for _, element in events:
                    yield element
                    element.clear()
        except etree.XMLSyntaxError as error:
            if "depth" in error.msg:
                raise self._too_deep("XML") from None
            raise self._damaged("XML", f"line {error.lineno}") from None  # it may quote a secret

    @cached_property
    def _encoding(self) -> str:
        return json.detect_encoding(self.source.head)

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Turn a failure of msgspec into a refusal that quotes nothing of the file."""
        try:
            yield
        except msgspec.ValidationError as error:
            cause, _, place = str(error).replace("`", "").partition(" - at ")
            remedy = "Use the file as the tool wrote it"
            cause = f"not laid out as expected ({cause}){seems_to_be(self.head)}"
            raise self.source.error(cause, remedy, place) from None
        except (msgspec.DecodeError, UnicodeError) as error:
            byte = re.search(r"byte \d+", str(error))
            raise self._damaged("JSON", byte[0] if byte else "at its end") from None
        except RecursionError:
            raise self._too_deep("JSON") from None

    def _damaged(self, kind: str, place: str) -> InputError:
        cause = f"the {kind} is truncated or damaged{seems_to_be(self.head)}"
        return self.source.error(cause, _AGAIN, place)

    def _too_deep(self, kind: str) -> InputError:
        return self.source.error(f"the {kind} is nested too deeply to be a report or a key", _AGAIN)


def line_number(value: object) -> int | None:
    """Return the first line of 12, "12" or "12-14". Tools write 0 or -1 for none."""
    return _first_line(str(value))


@lru_cache(maxsize=1 << 14)
def _first_line(text: str) -> int | None:
    digits = _DIGITS.match(text)
    return int(digits[1]) or None if digits else None


def last_line(line: int | None, column: int | None) -> int | None:
    """Return the last line of a range that stops just before this line and column, from 1."""
    return line - 1 if line and column == 1 else line


def texts(element: Any) -> dict[str, str]:
    """Return the text of each child of an XML element, which is quicker than finding each."""
    return {child.tag: (child.text or "").strip() for child in element}
