"""`report`: a result, fresh or saved, in any format."""

import os

from detectrank.api.argument_types import type_checked
from detectrank.model.arguments import FilePath
from detectrank.model.result import Result
from detectrank.readers.saved import blamed_on, read_saved
from detectrank.readers.source import open_source, paths_of
from detectrank.render.publish import document_of, publish


@type_checked
def report(
    result: Result | FilePath,
    *,
    json: FilePath | None = None,
    csv: FilePath | None = None,
    markdown: FilePath | None = None,
    latex: FilePath | None = None,
    html: FilePath | None = None,
    charts: FilePath | None = None,
) -> Result:
    """Write a result to the files given, and return it.

    Parameters
    ----------
    result
        A result, or the path of a saved one.
    json
        Where to save it, to be opened again later.
    csv
        Where to write its main table.
    markdown
        Where to write it as Markdown.
    latex
        Where to write its tables for LaTeX's booktabs.
    html
        Where to write a page that works offline.
    charts
        A folder for an SVG and a PNG of each chart.

    Examples
    --------
    >>> result = detectrank.compare([{"tool": "ids", "tp": 80, "fp": 10, "fn": 20, "tn": 890}])
    >>> _ = detectrank.report(result, json="saved.json")
    >>> detectrank.report("saved.json") == result
    True
    """
    targets = {"json": json, "csv": csv, "markdown": markdown, "latex": latex, "html": html}
    targets["charts"] = charts
    if isinstance(result, Result):
        publish(result, targets)
        return result
    with blamed_on(result):
        saved = read_saved(open_source(result))
        document_of(saved)  # so that damage shows now, whichever formats are asked for
        publish(saved, targets, paths_of(os.fspath(result)))
    return saved
