"""The metadata of Samsung's CredData, meta/*.csv."""

import numpy as np

from detectrank.model.scan import NO_CATEGORY, Case, Key
from detectrank.readers.columns import line_column, optional_text
from detectrank.readers.input_file import InputFile
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table

_HEADER = has("FilePath", "LineStart", "GroundTruth")
_MARKS = {"T": True, "F": False, "X": False, "TEMPLATE": False}


def read(input_file: InputFile) -> Key:
    """Return a case for each range of lines, which is vulnerable if any value on it is."""
    table = read_table(input_file.source, _HEADER, "CredData's columns")
    truth = table.column("GroundTruth")
    marks = [_MARKS.get(cell.upper()) for cell in table.text(truth)]
    table.refuse(np.array([mark is None for mark in marks]), truth, "is no mark", "Write T, F or X")
    places: dict[tuple[str, int | None, int | None], Case] = {}
    for name, mark, category, file, (line, _), (end, _) in zip(
        table.names(table.column("Id")),
        marks,
        optional_text(table, "Category"),
        table.names(table.column("FilePath")),
        line_column(table, "LineStart"),
        line_column(table, "LineEnd"),
        strict=True,
    ):
        before = places.get((file, line, end))
        if before is None or (mark and not before.vulnerable):
            kind = category or NO_CATEGORY
            # One scan covers the files of all its repositories, so they are one project.
            case = Case(name, bool(mark), kind, (), file, line, end, project="CredData")
            places[file, line, end] = case
    return Key(input_file.source.name, list(places.values()))
