"""The words for the problems and notes of alert logs and flows, by their codes."""

from collections.abc import Callable

from detectrank.errors import listed, quoted

WORDS: dict[str, Callable[..., str]] = {
    "log-cut-off": lambda file: f"The last line of {quoted(file)} is cut off, and is left out.",
    "log-rotated": lambda files: (
        f"Read as one rotated log: {listed(files, 4)}. To compare them, give each as NAME=PATH."
    ),
    "severity-unordered": lambda file: (
        f"The severities in {quoted(file)} are numbers that could run either way, so they are not "
        "settings. Call the column priority if 1 is the most severe, or level if it is the least."
    ),
}
