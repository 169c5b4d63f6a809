"""The cells of a DuckDB or Spark frame, through Narwhals."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import narwhals as nw
import polars as pl
from msgspec import Struct

from detectrank.readers.scores.cells import LocalCells
from detectrank.readers.scores.engine import fetch
from detectrank.readers.tables.table import InputTable

_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"


class EngineCells(Struct, frozen=True, dict=True):
    table: InputTable
    library = nw

    @cached_property
    def rows(self) -> nw.LazyFrame[Any]:
        """The frame with its columns numbered. An engine takes a dot in a name for a path."""
        native = self.table.engine_frame
        frame: nw.LazyFrame[Any] = nw.from_native(native)
        names = [f"c{position}" for position in range(len(native.columns))]
        if frame.implementation.is_duckdb():
            numbered = (f"#{position} AS {name}" for position, name in enumerate(names, 1))
            frame = nw.from_native(native.project(", ".join(numbered)))
        elif frame.implementation.is_spark_like():
            frame = nw.from_native(native.toDF(*names))
        else:
            frame = frame.rename(dict(zip(frame.collect_schema(), names, strict=True)))
        return frame

    def text(self, column: str) -> nw.Expr:
        return self.cell(column).cast(nw.String)

    def is_empty(self, column: str) -> nw.Expr:
        if self.table.schema[column] != pl.String:
            return self.cell(column).is_null()
        return self.cell(column).fill_null("") == ""

    def number(self, column: str) -> nw.Expr:
        kind = self.table.schema[column]
        if kind.is_numeric() or kind == pl.Boolean:
            return self.cell(column).cast(nw.Float64)
        text = self.text(column).str.strip_chars()
        return nw.when(text.str.contains(_NUMBER)).then(text).cast(nw.Float64)

    def fetch(self, query: nw.LazyFrame[Any]) -> pl.DataFrame:
        return fetch(query)

    def where(self, column: str, texts: list[str]) -> InputTable:
        kept = self.rows.filter(self.text(column).is_in(texts))
        return replace(LocalCells(self.table).where(column, texts), engine_frame=kept.to_native())

    def cell(self, column: str) -> nw.Expr:
        return nw.col(f"c{self.table.columns.index(column)}")
