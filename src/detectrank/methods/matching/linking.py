"""Groups of things that share a name, directly or through others."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence


def linked(names: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """Return the indexes in each group, given the names of each thing."""
    links = list(range(len(names)))

    def head(index: int) -> int:
        while links[index] != index:
            links[index] = links[links[index]]
            index = links[index]
        return index

    first: dict[Hashable, int] = {}
    for index, some in enumerate(names):
        for name in some:
            if (other := first.setdefault(name, index)) != index:
                links[head(index)] = head(other)
    groups = defaultdict(list)
    for index in range(len(names)):
        groups[head(index)].append(index)
    return list(groups.values())
