"""The criteria or scenarios that a questionnaire is to ask about, and what each means."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from detectrank.errors import InputError, quoted
from detectrank.model.judgments import Topic
from detectrank.model.names import normalise
from detectrank.readers.source import open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table

_FILE_NAME = re.compile(r"-|[^,]*\.[a-z]{2,7}", re.IGNORECASE)


def is_file(given: Any) -> bool:
    """Tell a path from names with commas between."""
    if isinstance(given, str):
        return os.path.isfile(given) or bool(_FILE_NAME.fullmatch(given))  # noqa: PTH113
    return isinstance(given, os.PathLike)


def read_topics(
    given: Any, kind: str, our_name: Callable[[str], str], sheet: str | None
) -> dict[str, Topic]:
    """Return the topics by our names for them: from a table, a mapping or just names."""
    if is_file(given) or hasattr(given, "columns"):
        headings = (kind, "name", "criteria", "metric")
        table = read_table(open_source(given, sheet), has(headings), f"{kind} and meaning")
        names = table.names(table.column(*headings))
        column = table.find("meaning", "description")
        meanings = table.text(column) if column else [""] * len(names)
    else:
        names = [str(name) for name in (given.split(",") if isinstance(given, str) else given)]
        meanings = list(given.values()) if isinstance(given, Mapping) else [""] * len(names)
    topics: dict[str, tuple[str, Topic]] = {}
    for typed, meaning in zip(names, meanings, strict=True):
        name = our_name(typed)
        if not normalise(name) or normalise(name) in topics:
            file = os.fspath(given) if is_file(given) else None
            cause = f"the {kind} {quoted(name)} is {'repeated' if normalise(name) else 'nameless'}"
            raise InputError(cause, f"Give each {kind} a name of its own", file=file)
        topics[normalise(name)] = name, Topic(typed.strip(), meaning)
    return dict(topics.values())
