"""Exports from platforms that hold the findings of many repositories."""

from detectrank.errors import listed
from detectrank.readers.input_file import InputFile


def check_one_repository(input_file: InputFile, names: set[str | None]) -> None:
    """Refuse several, since the same path in two of them would be taken for one file."""
    if len(known := sorted(filter(None, names))) > 1:
        cause = f"it has the findings of several repositories ({listed(known, 3)})"
        raise input_file.source.error(cause, "Export each one apart, and give it as @PROJECT=PATH")
