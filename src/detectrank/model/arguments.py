"""The types of the Python functions' arguments. Naming them loads no heavy library."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class DataFrame(Protocol):
    """A pandas, Polars, Arrow, DuckDB or Spark frame."""

    @property
    def columns(self) -> object: ...


class SupportsArray(Protocol):
    """A NumPy array, a series, or whatever else NumPy can convert."""

    def __array__(self) -> Any: ...


FilePath = str | os.PathLike[str]
# An array, or lists that may be nested. Its reader checks the cells.
Array = SupportsArray | Sequence[object]
# A path or glob, a data frame, a mapping of columns, or a list of records.
TableInput = FilePath | DataFrame | Mapping[str, object] | Sequence[object]
# A data frame that was made from an array has numbers for names.
ColumnName = str | int
ColumnNames = str | Sequence[ColumnName]
Label = str | bool | float
Labels = Label | Sequence[Label]
