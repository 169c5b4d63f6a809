"""The error that users see."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """Bad input or usage. It prints as one line: ``file, place: cause. Remedy.``"""

    def __init__(
        self, cause: str, remedy: str = "", *, file: str | None = None, place: str | None = None
    ) -> None:
        self.cause, self.remedy, self.file, self.place = cause, remedy, file, place
        where = ", ".join(part for part in (file, place) if part)
        sentences = " ".join(f"{part.rstrip('.')}." for part in (cause, remedy) if part)
        super().__init__(one_line(f"{where}: {sentences}" if where else sentences))


def one_line(text: str) -> str:
    """Return `text` with line breaks as spaces and other control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() else " " if char.isspace() else ascii(char)[1:-1]
        for char in text
    )


def quoted(value: object) -> str:
    """Return a user's value in quotes, cut to a length that suits a message."""
    text = str(value)
    return f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'"


def counted(number: float, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as "1 alert" or "2,000 alerts"."""
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"


def listed(values: Iterable[object], most: int = 8) -> str:
    """Return the first few of a user's values, quoted, for a message."""
    first = list(islice(values, most + 1))
    return ", ".join(map(quoted, first[:most])) + (", ..." if len(first) > most else "")
