"""Figures as text. One that is undefined is a dash."""

from math import floor, log10

from detectrank.render.document import DASH

_SMALLEST_SHARE = 1e-10  # that is written out in full


def percent(share: float | None, places: int = 1) -> str:
    """Return a share as a percentage, never rounded to all or nothing when it is not.

    Unless it is to have no `places`, a small share keeps two significant digits.
    """
    if share is None:
        return DASH
    if places and _SMALLEST_SHARE <= share < 0.01:
        return f"{share:.{max(places, -floor(log10(float(f'{share:.2g}'))) - 1)}%}"
    text = f"{share:z.{places}%}"
    if float(text[:-1]) == 0 < share:
        return f"{100 * share:.2g}%" if places else "<1%"
    if float(text[:-1]) == 100 and share < 1:
        return f">{100 - 10**-places:.{places}f}%"
    return text


def decimal(value: float | None, places: int = 3) -> str:
    return DASH if value is None else f"{value:z.{places}f}"


def amount(value: float | None) -> str:
    """Return a count or a sum of money: whole numbers in full, others to about four figures."""
    if value is None:
        return DASH
    return f"{value:,.0f}" if value % 1 == 0 or abs(value) >= 1000 else f"{value:z.4g}"
