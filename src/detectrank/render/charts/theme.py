"""The look of every chart. html/templates/charts.css has these colours' dark counterparts."""

from typing import Any

INK, MUTED, LINE, GRID, PAPER = "#1c2430", "#5b6675", "#a9b2bf", "#e8ebf0", "#ffffff"
BLUE, ORANGE = "#0072b2", "#d55e00"
# Okabe and Ito's palette, which colour-blind readers can tell apart, without its pale yellow.
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", MUTED)
LINE_BREAK = "↵"  # in a label; control characters would be spelled out

_LABELS = {"labelColor": MUTED, "labelFontSize": 12}
_TITLES = {"titleColor": MUTED, "titleFontSize": 12, "titleFontWeight": "normal"}

# Text is measured in the Liberation Sans that vl-convert carries. The others have its widths.
CONFIG: dict[str, Any] = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "padding": 6,
    "lineBreak": LINE_BREAK,
    "view": {"stroke": None},
    "mark": {"color": BLUE},
    "rule": {"color": INK},
    "text": {"color": INK, "fontSize": 12},
    "axis": {
        **_LABELS,
        **_TITLES,
        "domainColor": LINE,
        "tickColor": LINE,
        "gridColor": GRID,
        "labelPadding": 5,
        "titlePadding": 10,
        "aria": False,
    },
    "axisDiscrete": {"domain": False, "ticks": False, "labelColor": INK},
    "legend": {**_LABELS, **_TITLES, "labelColor": INK, "symbolOpacity": 1},
    "header": {**_LABELS, **_TITLES, "labelColor": INK, "labelFontWeight": "bold"},
    "title": {"color": INK, "fontSize": 14, "anchor": "start", "offset": 12},
    "range": {"category": COLOURS},
}
