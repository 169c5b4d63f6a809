"""Which new file each file that is gone has become."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import chain

_ALIKE = 0.5  # the share of lines that a renamed file keeps, as in git's default
_TELLING = 20  # a line or a name that more files have does not point to any of them
_TRIED = 5  # of the files that a new one points to


def renamed_files(
    gone: Mapping[str, list[bytes]], added: Iterable[tuple[str, list[bytes]]]
) -> dict[str, str]:
    """Return the new path of each file that has one: the most alike, then the nearest in name."""
    texts = {path: set(lines) - {b""} for path, lines in gone.items()}
    having: dict[Hashable, list[str]] = defaultdict(list)
    for path, text in texts.items():
        for feature in chain(text, _names(path, text)):
            having[feature].append(path)
    telling = {feature: paths for feature, paths in having.items() if len(paths) <= _TELLING}
    candidates = []
    for path, lines in added:
        text, endings = set(lines) - {b""}, set(_endings(path))
        votes = Counter(old for line in text & telling.keys() for old in telling[line])
        tried = set(sorted(votes, key=lambda old: (-votes[old], old))[:_TRIED])
        tried.update(*(telling.get(feature, ()) for feature in _names(path, text)))
        for old in tried:
            alike = len(text & texts[old]) / max(len(text), len(texts[old]), 1)
            if alike >= _ALIKE:
                candidates.append((-alike, -len(endings.intersection(_endings(old))), old, path))
    renamed: dict[str, str] = {}
    taken = set()
    for *_, old, path in sorted(candidates):
        if old not in renamed and path not in taken:
            renamed[old] = path
            taken.add(path)
    return renamed


def _names(path: str, text: set[bytes]) -> list[Hashable]:
    """Return what may name a file as a whole: the ends of its path, and all its text."""
    return [*_endings(path), frozenset(text)]


def _endings(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))
