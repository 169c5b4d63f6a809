"""Charts as SVG and PNG, drawn without a browser."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from detectrank.errors import InputError, one_line
from detectrank.files import Target
from detectrank.render.charts.theme import CONFIG, PAPER
from detectrank.render.document import Chart, Document

_PNG_SCALE = 3  # sharp across a slide
# Where a tag gives or uses an id. Users' text has no bare "<" or ">", and in a tag no bare quote.
_ID = re.compile(r'(<[^<>]*?(?: id="|="url\(#))(\w+)')


def charts_of(document: Document) -> list[Chart]:
    blocks = (block for section in document.sections for block in section.blocks)
    return [block for block in blocks if isinstance(block, Chart)]


def specification(chart: Chart) -> dict[str, Any]:
    """Return a chart's Vega-Lite in the shared theme. The tests check it against the schema."""
    return dict(_printable(chart.build() | {"config": CONFIG}))


def to_svg(chart: Chart, alone: bool = False) -> str:
    """Return a chart for a page or, with a title and on white, to stand `alone`."""
    import vl_convert

    look = {"background": "transparent"}
    if alone:
        look = {"background": PAPER, "title": one_line(chart.title)}
    svg = vl_convert.vegalite_to_svg(specification(chart) | look, allowed_base_urls=[])
    # Vega's ids depend on what it has drawn before, and the same result must give the same bytes.
    ids: dict[str, int] = {}
    return _ID.sub(lambda at: f"{at[1]}{chart.name}-{ids.setdefault(at[2], len(ids))}", svg)


def chart_files(document: Document, folder: Target) -> Iterator[tuple[Path, str | bytes]]:
    import vl_convert

    if not (charts := charts_of(document)):
        raise InputError("this result has no charts", "Leave out --charts")
    for chart in charts:
        svg = to_svg(chart, alone=True)
        yield Path(folder, f"{chart.name}.svg"), svg
        yield Path(folder, f"{chart.name}.png"), vl_convert.svg_to_png(svg, scale=_PNG_SCALE)


def _printable(part: Any) -> Any:
    """Spell out the control characters in users' text, which XML does not allow."""
    if isinstance(part, dict):
        return {name: _printable(value) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [_printable(value) for value in part]
    return one_line(part) if isinstance(part, str) else part
