"""The findings that a scan has and an earlier one had not.

A ledger holds no code, so a finding is known by its rule and place. One at another line is taken
to have moved only where other findings moved with it.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from detectrank.methods.matching.how_many import alarm_of
from detectrank.model.locations import shown_rule
from detectrank.model.matches import Match
from detectrank.model.scan import LEFT_OUT, LedgerEntry
from detectrank.model.urls import parse_url, url_path


class _Place(NamedTuple):
    project: str | None
    name: str  # of a file, a package or a page
    route: Hashable
    parameter: str | None


_Spot = tuple[int, str]  # a line, or 0 for none, and a rule
_Spots = Counter[_Spot]


def new_findings(
    before: Sequence[LedgerEntry], now: Sequence[LedgerEntry], by_line: bool, by_route: bool
) -> list[int]:
    """Return the positions in `now` of the live findings that `before` does not account for."""
    old, new = (_by_place(ledger, by_line, by_route) for ledger in (before, now))
    then, current = (
        {place: Counter({spot: len(rows) for spot, rows in spots.items()}) for place, spots in each}
        for each in (old.items(), new.items())
    )
    then |= _renamed(then, current)
    gained = {
        place: extra
        for place, spots in current.items()
        if spots != then.get(place) and (extra := spots - then.get(place, Counter()))
    }
    shifts = {place: _shift(then[place], current[place]) for place in gained if place in then}
    files = Counter(shift for shift, _ in filter(None, shifts.values()))
    found = []
    for place, extra in gained.items():
        shift, together = shifts.get(place) or (0, 0)
        if together > 1 or files[shift] > max(1, len(gained) / 2):
            continue
        moved = set(_moved_in_pairs(then.get(place, Counter()) - current[place], extra))
        for spot in extra.keys() - moved:
            found += new[place][spot][-extra[spot] :]
    return sorted(found)


def new_strays(matches: Sequence[Match], new: Container[int]) -> int:
    """Return how many false alarms on no case only the `new` rows raise. Copies are one."""
    alarms: dict[bool, set[Hashable]] = {True: set(), False: set()}
    for row, match in enumerate(matches):
        if match.counts_as == "stray":
            alarms[row in new].add(alarm_of(match))
    return len(alarms[True] - alarms[False])


def _by_place(
    ledger: Sequence[LedgerEntry], by_line: bool, by_route: bool
) -> dict[_Place, dict[_Spot, list[int]]]:
    urls = {each: parse_url(each) for each in {e.location or "" for e in ledger} if "://" in each}
    has_hosts = len({url.host for url in urls.values()}) > 1  # a single one may have changed
    pages = {
        location: (url_path(location), by_route and (has_hosts and url.host, url.page, url.query))
        for location, url in urls.items()
    }
    # An older baseline may have more of a rule's folders in its name.
    rules = {rule: shown_rule(rule or "") for rule in {entry.rule for entry in ledger}}
    places: dict[_Place, dict[_Spot, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, entry in enumerate(ledger):
        if entry.fate not in LEFT_OUT:
            name, route = pages.get(location := entry.location or "") or (location, None)
            spot = entry.line or 0 if by_line else 0, rules[entry.rule]
            places[_Place(entry.project, name, route, entry.parameter)][spot].append(row)
    return places


def _renamed(then: Mapping[_Place, _Spots], now: Mapping[_Place, _Spots]) -> dict[_Place, _Spots]:
    """Return the new files that have just the findings of one that is gone, at the same lines."""

    def likeness(place: _Place, spots: _Spots) -> Hashable:
        name = posixpath.basename(place.name) if len(spots) == 1 else ""  # one line says too little
        return place.project, name, frozenset(spots.items())

    gone = Counter(likeness(place, spots) for place, spots in then.items() if place not in now)
    renamed = {}
    for place, spots in now.items() if gone else ():
        if place not in then and min(spots)[0] and gone[alike := likeness(place, spots)]:
            gone[alike] -= 1
            renamed[place] = spots
    return renamed


def _shift(then: _Spots, now: _Spots) -> tuple[int, int] | None:
    """Return how far a file's findings moved and how many did, if one edit explains it all."""
    if len(then) != len(now):
        return None
    shifts: list[int] = []
    for old, new in zip(sorted(then), sorted(now), strict=True):
        if old[1] != new[1] or then[old] < now[new]:
            return None
        if shifts or old != new:
            shifts.append(new[0] - old[0])
    return (shifts[0], len(shifts)) if len(set(shifts)) == 1 else None


def _moved_in_pairs(gone: _Spots, come: _Spots) -> Iterator[_Spot]:
    """Yield the neighbours that are as far apart as two findings of their rules used to be."""

    def pairs(spots: _Spots) -> Iterator[tuple[Hashable, tuple[_Spot, _Spot]]]:
        for one, other in pairwise(sorted(spots)):
            yield (other[0] - one[0], one[1], other[1], spots[one], spots[other]), (one, other)

    earlier = Counter(shape for shape, _ in pairs(gone))
    for shape, pair in pairs(come):
        if earlier[shape]:
            earlier[shape] -= 1
            yield from pair
