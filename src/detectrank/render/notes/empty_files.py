"""The words for a report or an alert log that is an empty file."""

from collections.abc import Callable

_TAKEN = "the file was empty and was taken as a clean scan, but a crashed run leaves the same file"

WORDS: dict[str, Callable[..., str]] = {
    "empty-file": lambda: _TAKEN,
    "taken-as-clean": lambda name: f"{name}: {_TAKEN}.",
}
REMEDIES = {"empty-file": "Check that the tool ran"}
