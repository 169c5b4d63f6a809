"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase
from typing import IO

import fastexcel
import polars as pl

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.model.names import normalise
from detectrank.readers.source import Source, cached_per_source
from detectrank.readers.tables.delimited import table_under
from detectrank.readers.tables.header import IsHeader, find_header
from detectrank.readers.tables.lines import Dialect
from detectrank.readers.tables.quotes import strictly_quoted
from detectrank.readers.tables.table import InputTable

_FILLED_CELL = re.compile(rb'[<:]c (?:[^>]*? )??r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_BLOCK_BYTES = 4 * limits.MIB
_MOSTLY_EMPTY = 10  # cells of the grid for each that is filled


def read_workbook(source: Source, is_header: IsHeader) -> InputTable | None:
    """Return the table on the named sheet, or on the only sheet that has such a header."""
    sheets = _sheets(source)
    headers = {name: find_header(cells.iter_rows(), is_header) for name, cells in sheets.items()}
    found = {name: index for name, index in headers.items() if index is not None}
    if len(found) > 1:
        raise source.error(f"several sheets fit: {listed(found)}", "Choose one with --sheet")
    for name, index in found.items():
        text = sheets[name].write_csv(include_header=False).replace("\r", "").encode()
        *titles, header = map(list, sheets[name].head(index + 1).fill_null("").rows())
        table = table_under(source, strictly_quoted(source, text, ","), Dialect(","), header, index)
        return replace(table, titles=titles)
    return None


@cached_per_source
def _sheets(source: Source) -> dict[str, pl.DataFrame]:
    try:
        with source.stream() as stream, zipfile.ZipFile(stream) as archive:
            _check_size(source, archive)
        book = fastexcel.read_excel(source.read())
        return {name: _cells(book, name) for name in _candidates(source, book.sheet_names)}
    except InputError:
        raise
    except Exception as error:  # a damaged archive raises almost anything
        raise source.error("not a readable workbook", "Save it again as xlsx or CSV") from error


def _check_size(source: Source, archive: zipfile.ZipFile) -> None:
    """Refuse before unpacking. A sheet is held as a full grid, however few cells are used."""
    limits.WORKBOOK_SIZE.check(sum(member.file_size for member in archive.infolist()), source.label)
    for name in archive.namelist():
        filled = width = height = 0
        with archive.open(name) as member:
            for cells in _filled_cells(member):
                letters, numbers = zip(*cells, strict=True)
                width = max(width, *(_column_number(each.decode()) for each in set(letters)))
                height = max(height, *map(int, set(numbers)))
                filled += len(cells)
                limits.CELLS.check(width * height, source.label)
        if width * height > filled * _MOSTLY_EMPTY:
            limits.SPARSE_CELLS.check(width * height, source.label)


def _filled_cells(sheet: IO[bytes]) -> Iterator[list[tuple[bytes, bytes]]]:
    """Yield column letters and row numbers. The extent that a sheet states is often wrong."""
    rest = b""
    while block := sheet.read(_BLOCK_BYTES):
        whole, _, rest = (rest[-_BLOCK_BYTES:] + block).rpartition(b">")
        if cells := _FILLED_CELL.findall(whole + b">"):
            yield cells


def _column_number(letters: str) -> int:
    """Return 1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number


def _candidates(source: Source, names: list[str]) -> list[str]:
    if source.sheet is None:
        return names
    chosen = [name for name in names if normalise(name) == normalise(source.sheet)]
    if not chosen:
        cause = f"there is no sheet {quoted(source.sheet)}"
        raise source.error(cause, f"The sheets are {listed(names)}")
    return [source.sheet] if source.sheet in chosen else chosen


def _cells(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    """Return a sheet as text. fastexcel rounds numbers as text, so they are read as floats too."""
    text, exact = (
        pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind))
        for kind in ("string", "float")
    )
    return text.select(
        pl.when(cells.cast(pl.Float64, strict=False) != numbers)
        .then(numbers.cast(pl.String))
        .otherwise(cells)
        .alias(cells.name)
        for cells, numbers in zip(text, exact, strict=True)
    )
