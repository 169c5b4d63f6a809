"""Text cells to numbers, in the ways that spreadsheets around the world write them."""

import polars as pl

_EXPONENT = r"(e[+-]?\d+)?$"
_FORMS = {
    ".": r"^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?" + _EXPONENT,
    ",": r"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?" + _EXPONENT,
}
_OTHER = {".": ",", ",": "."}
_IP_ADDRESS = r"^\d{3}(\.\d{3}){3}$"

# Quick patterns that spare most cells a full reading.
MAY_BE_NUMBER = r"^[\W\deE]*\d[\W\deE]*$"
MAY_PROVE = {".": r"\.|,.*,", ",": r",|\..*\."}
EITHER_MARK = r"\d[.,]\d{3}\b"


def named_column(name: str) -> pl.Expr:
    """Return the column of exactly this name, which `pl.col` might read as a pattern."""
    return pl.selectors.by_name(name).as_expr()


def nameless(cells: pl.Series) -> pl.Series:
    """Return cells without their heading, which Polars would take for a pattern if like ^a$."""
    return cells.alias("")


def tidy(cells: pl.Series) -> pl.Series:
    """Return cells as text with ordinary spaces, trimmed; an empty cell is null."""
    text = nameless(cells).cast(pl.String)
    if not text.str.len_bytes().equals(text.str.len_chars()):  # ASCII needs neither slow step
        text = text.str.replace_all("[\u00a0\u202f]", " ").str.normalize("NFC")
    return text.str.strip_chars().replace("", None)


def to_numbers(cells: pl.Series, mark: str | None) -> pl.Series:
    """Return the cells as floats, null where one is not a number.

    `mark` is the table's decimal mark. It matters only to a cell such as 1,234 that can be read
    both ways; without a mark, that is null too.
    """
    cells = nameless(cells)
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    if cells.dtype != pl.String:
        cells = cells.cast(pl.String)
    if mark == ".":
        plain = cells.cast(pl.Float64, strict=False)
        if plain.null_count() == cells.null_count():
            return plain
    text = _bare(cells)
    point, comma = (_read_with(text, each) for each in ".,")
    preferred = point if mark == "." else comma if mark else pl.when(point == comma).then(point)
    return pl.select(
        pl.when(point.is_not_null() & comma.is_not_null())
        .then(preferred)
        .otherwise(pl.coalesce(point, comma, text.cast(pl.Float64, strict=False)))
    ).to_series()


def decimal_marks(cells: pl.Series) -> set[str]:
    """Return the decimal marks that these cells prove: 12,5 and 1.234.567 prove a comma."""
    cells = nameless(cells)
    marked = cells.str.contains(r"\d[.,]|[.,]\d") & cells.str.contains(MAY_BE_NUMBER)
    text = _bare(cells.filter(marked & ~cells.str.contains(_IP_ADDRESS)))
    fits = {mark: text.str.contains(form) for mark, form in _FORMS.items()}
    return {mark for mark in fits if (fits[mark] & ~fits[_OTHER[mark]]).any()}


def reads_both_ways(cell: str) -> bool:
    """Tell whether a cell is one number with a decimal point and another with a decimal comma."""
    point, comma = (to_numbers(pl.Series([cell]), mark)[0] for mark in ".,")
    return point is not None and point != comma


def _bare(cells: pl.Series) -> pl.Series:
    """Return numbers without spaces between thousands, with a plain minus and % as an exponent."""
    text = cells.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.str.replace_all("\u2212", "-").str.replace_all("[ '\u2019](\\d{3})\\b", "$1")
    return text.str.replace(r"^([^e]*\d) ?%$", "${1}e-2")


def _read_with(text: pl.Series, mark: str) -> pl.Series:
    digits = text.str.replace_all(_OTHER[mark], "", literal=True).str.replace(",", ".")
    fits = text.str.contains(_FORMS[mark])
    return pl.select(pl.when(fits).then(digits.cast(pl.Float64, strict=False))).to_series()
