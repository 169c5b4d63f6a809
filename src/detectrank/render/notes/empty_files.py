"""The words for a report or an alert log that is an empty file."""

from collections.abc import Callable

WORDS: dict[str, Callable[..., str]] = {
    "empty-file": lambda: (
        "the file was empty and was taken as a clean scan, but a crashed run leaves the same file"
    ),
    "taken-as-clean": lambda name: (
        f"{name}: the file was empty and was taken as a clean scan, but a crashed run leaves the "
        "same file."
    ),
}
REMEDIES = {"empty-file": "Check that the tool ran"}
