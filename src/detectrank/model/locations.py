"""Paths and rule names: how they are compared, and how much of them a result may show."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from urllib.parse import unquote

_DRIVE = re.compile(r"/?[A-Za-z]:/")
_SHARE = re.compile(r"\\\\[^\\]+\\[^\\]+(?=\\)")  # \\server\share, which is like a drive
_PRIVATE = re.compile(r"(/mnt/\w)?/((home|Users|builds)/[^/]+|root)/")
# Semgrep starts a rule's name with the folders of its file, joined by dots.
_FROM_THE_ROOT = re.compile(
    r"\.*([A-Z]:?|home|Users|root|builds?|tmp|var|opt|mnt|srv|usr|private|Volumes|workspaces?"
    r"|github\.workspace|runner|jenkins|__w)\.[^.]+\.+(?=[^.\d])"
)
_RULES_FOLDER = re.compile(r".*\.([\w-]*[_-])?(rules|semgrep)\.(?=.)")
_TEST = re.compile(r"BenchmarkTest(\d{1,9})[^/\\]*/?$")


def tidy_path(path: str) -> str:
    """Return a path with forward slashes and no dots. An absolute one starts with a slash."""
    if path.startswith("file:"):
        path = unquote(path[5:])
    elif share := _SHARE.match(path):
        path = path[share.end() :]
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    if drive := _DRIVE.match(path):
        path = path[drive.end() - 1 :]
    return posixpath.normpath(path).replace("//", "/")


def is_windows_path(path: str) -> bool:
    return "\\" in path or bool(_DRIVE.match(path))


def shown_path(path: str) -> str:
    """Return a tidy path without anything that tells of the machine on which it was scanned."""
    if path.startswith(("/", "../", "~")) or ":/" in path:
        return posixpath.basename(path.partition("?")[0])
    return path


def under_root(paths: Collection[str], root: str = "") -> dict[str, str]:
    """Return tidy paths as relative to `root`, or else to the folder that holds them all.

    Where only some are in a user's or a build's own folder, those start at the one that holds them.
    """
    if not root or not all(path.startswith(root) for path in paths):
        root = _common_folder(paths)
    by_owner = defaultdict(list)
    for path in paths:
        by_owner[private[0] if (private := _PRIVATE.match(path)) else ""].append(path)
    relative: dict[str, str] = {}
    for private_folder, some in by_owner.items():
        start = _common_folder(some) if len(private_folder) > len(root) else root
        relative |= {path: shown_path(path[len(start) :]) for path in some}
    return relative


def shown_rule(rule: str) -> str:
    """Return a rule's name without the folders in which its file was kept."""
    if rule.startswith(("/", "~/", "\\")) or _DRIVE.match(rule.replace("\\", "/")):
        return posixpath.basename(tidy_path(rule)) or rule
    if _FROM_THE_ROOT.match(rule):
        return rule.rstrip(".").rpartition(".")[2]
    return rule[folders.end() :] if (folders := _RULES_FOLDER.match(rule)) else rule


def benchmark_test(location: str) -> str | None:
    """Return the OWASP Benchmark test that a file, a class or a URL's path is named after."""
    found = _TEST.search(location)
    return f"BenchmarkTest{int(found[1]):05}" if found else None


def _common_folder(paths: Collection[str]) -> str:
    start = posixpath.commonprefix(list(paths))
    return start[: start.rfind("/") + 1]
