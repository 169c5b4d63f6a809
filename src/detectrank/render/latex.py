"""A document's main tables for LaTeX's booktabs."""

from collections.abc import Iterable

from detectrank.errors import one_line
from detectrank.render.document import Document, Table

_MOST_ROWS_IN_A_FLOAT = 40
# About how many letters fit across an article's page, and how many a column takes.
_SIZES = {"small": 80, "footnotesize": 86, "scriptsize": 92}
_GAP, _LONG, _WRAPPED = 2, 32, 24
_LEAST_SHARE, _PADDING_SHARE = 0.1, 0.03  # of the line, for a column that wraps
_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "#$%&_{}"},
        # These mean something after a line break, as ligatures, or to babel.
        **{char: f"{{{char}}}" for char in "[]*`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "{''}",
    }
)


def to_latex(document: Document) -> str:
    """Return the tables outside the detail sections, to be read with ``\\input``."""
    tables = [
        (block, ": ".join(filter(None, (section.title, block.title))))
        for section in document.sections
        for block in section.blocks
        if isinstance(block, Table) and not section.detail
    ]
    packages = "booktabs,longtable" if any(_is_long(table) for table, _ in tables) else "booktabs"
    parts = [f"% Needs \\usepackage{{{packages}}}", *(_table(*each) for each in tables)]
    return "\n\n".join(parts) + "\n"


def _is_long(table: Table) -> bool:
    return len(table.rows) > _MOST_ROWS_IN_A_FLOAT


def _table(table: Table, title: str) -> str:
    caption, (setup, columns) = rf"\caption{{{_escape(title)}}}", _layout(table)
    head = [r"\toprule", _row(table.columns), r"\midrule"]
    body = [*map(_row, table.rows), r"\bottomrule"]
    if _is_long(table):
        start = [rf"{{{setup}\begin{{longtable}}{{{columns}}}", rf"{caption} \\"]
        lines = [*start, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}}"]
    else:
        start = [r"\begin{table}[htbp]", rf"\centering{setup}", rf"{caption}\smallskip"]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
        lines = [*start, *tabular, r"\end{table}"]
    return "\n".join(lines)


def _layout(table: Table) -> tuple[str, str]:
    """Return a type size and column types that fit a page. Long words share what is left."""
    columns = zip(table.columns, *table.rows, strict=True)
    widths = [max(map(len, column)) + _GAP for column in columns]
    long = [at for at in table.left if at < len(widths) and widths[at] > _LONG]
    fixed = sum(width for at, width in enumerate(widths) if at not in long)
    needed = fixed + _WRAPPED * len(long)
    size = next((size for size, line in _SIZES.items() if needed <= line), "scriptsize")
    share = max(_LEAST_SHARE, (1 - fixed / _SIZES[size]) / max(len(long), 1) - _PADDING_SHARE)
    kinds = dict.fromkeys(table.left, "l") | dict.fromkeys(long, rf"p{{{share:.2f}\linewidth}}")
    setup = rf"\{size}\setlength{{\tabcolsep}}{{4pt}}"
    return setup, "".join(kinds.get(at, "r") for at in range(len(widths)))


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escape, cells)) + r" \\"


def _escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES).replace("--", "-{}-{}")
