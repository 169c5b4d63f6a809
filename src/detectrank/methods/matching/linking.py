"""Groups of things that share a name, directly or through others."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence


def linked(names: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """Return the indexes in each group, given the names of each thing."""
    first: dict[Hashable, int] = {}
    pairs = [
        (index, other)
        for index, some in enumerate(names)
        for name in some
        if (other := first.setdefault(name, index)) != index
    ]
    return connected(len(names), pairs)


def connected(size: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Return the indexes up to `size` in groups, given the pairs that belong together."""
    links = list(range(size))

    def head(index: int) -> int:
        while links[index] != index:
            links[index] = links[links[index]]
            index = links[index]
        return index

    for one, other in pairs:
        links[head(one)] = head(other)
    groups = defaultdict(list)
    for index in range(size):
        groups[head(index)].append(index)
    return list(groups.values())
