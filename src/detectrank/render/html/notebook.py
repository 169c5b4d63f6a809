"""A document's main sections for a notebook: small, with no script and no style that leaks."""

import base64

from detectrank.render.charts.draw import charts_of, to_svg
from detectrank.render.document import Chart, Document, Section
from detectrank.render.html.templating import assets, fill

_MOST_ROWS, _MOST_CHARTS = 30, 6


def to_notebook(document: Document) -> str:
    main = [section for section in document.sections if not section.detail]
    drawn = charts_of(Document(document.title, main, []))[:_MOST_CHARTS]
    sections = [
        Section(each.title, [*each.written(), *(chart for chart in drawn if chart in each.blocks)])
        for each in main
    ]
    return fill(
        "notebook.html",
        sections=[section for section in sections if section.blocks],
        style=assets("notebook.css"),
        most_rows=_MOST_ROWS,
        image=_image,
    )


def _image(chart: Chart) -> str:
    svg = to_svg(chart, alone=True).encode()
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
