"""A document as one page that needs nothing else. Only its controls need a script."""

import base64
import gzip
import hashlib
import re
from collections.abc import Mapping
from typing import Any

import msgspec
from markupsafe import Markup

from detectrank.render.charts.draw import to_svg
from detectrank.render.document import Chart, Control, Document, Section, Table
from detectrank.render.html.templating import assets, fill

_MOST_ROWS = 1000
_SIZE = re.compile(r'width="([\d.]+)"')
_NARROW = 450  # pixels: two such charts fit side by side
_MOST_ROWS_PRINTED = 45  # of a collapsed section: about one sheet


def to_html(document: Document) -> str:
    sections = [section for section in document.sections if section.blocks]
    blocks = (block for section in sections for block in section.blocks)
    controls = [block.name for block in blocks if isinstance(block, Control)]
    style = assets("page.css", "charts.css", "controls.css")
    scripts = ["page", *(["controls", "arithmetic", *controls] if controls else [])]
    script = assets(*(f"{name}.js" for name in scripts))
    return fill(
        "page.html",
        document=document,
        sections=sections,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        most_rows=_MOST_ROWS,
        drawing=_drawing,
        packed=_packed,
        is_lengthy=_is_lengthy,
    )


def _is_lengthy(section: Section) -> bool:
    tables = (block for block in section.blocks if isinstance(block, Table))
    return sum(len(table.rows) + 2 for table in tables) > _MOST_ROWS_PRINTED


def _drawing(chart: Chart) -> tuple[Markup, bool]:
    """Return a chart's SVG, and whether it is wide."""
    svg = to_svg(chart)
    return Markup(svg), float(_SIZE.findall(svg)[0]) > _NARROW


def _packed(data: Mapping[str, Any]) -> str:
    """Return data as gzipped JSON in base64: small, and with nothing in it to escape."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(data), 6, mtime=0)).decode()


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
