"""A result's main table as a data frame."""

import polars as pl

from detectrank.render.document import Document


def to_frame(document: Document) -> pl.DataFrame:
    """Return the rows of the CSV. A column that mixes numbers and words holds text."""
    names = dict.fromkeys(name for record in document.records for name in record)
    columns = {name: [record.get(name) for record in document.records] for name in names}
    return pl.DataFrame(columns, strict=False)
