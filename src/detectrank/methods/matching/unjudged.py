"""The rows that a person could still mark, to judge what the key does not."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property

from detectrank.methods.matching.pooling import linked_groups
from detectrank.methods.matching.where.resources import declared_name
from detectrank.model.matches import Grade, Match, MatchTable

_Cwes = tuple[int, ...]


class RowsToMark:
    """Gives several tools' unjudged findings one row where a draft would merge them."""

    def __init__(self, tables: Sequence[MatchTable]) -> None:
        self._tables = tables

    def of(self, table: MatchTable, keeps: Callable[[Grade], bool]) -> frozenset[Hashable]:
        """Return the unmarked rows of the key that findings flag, and the rows that they add."""
        rows: set[Hashable] = set()
        for match in table.rows:
            if match.counts_as == "unjudged" and keeps(match.grade):
                rows.update(match.cases)
                if place := _draft_place(match):
                    cwes = () if match.topic else match.cwes
                    rows.add((place, self._merged.get((place, cwes), cwes)))
        return frozenset(rows)

    @cached_property
    def _merged(self) -> dict[tuple[Hashable, _Cwes], _Cwes]:
        """The CWEs that stand for a finding's row, where they are not its own."""
        reported = defaultdict(set)
        for table in self._tables:
            for match in table.rows:
                if match.counts_as == "unjudged" and (place := _draft_place(match)):
                    reported[place].add(match.cwes)
        merges = cache(_merges)
        return {
            (place, cwes): into
            for place, here in reported.items()
            if len(here) > 1
            for cwes, into in merges(frozenset(here))
        }


def _draft_place(match: Match) -> Hashable:
    """Return where a draft would add a row for a finding, if it would."""
    if match.topic and match.draft_place and not match.cases:
        return match.draft_place, declared_name(match.resource or "") or match.line, match.topic
    if match.cases or not (match.cwes and match.draft_place):
        return None
    return match.draft_place, match.draft_line or None, match.parameter


def _merges(at_one_place: frozenset[_Cwes]) -> list[tuple[_Cwes, _Cwes]]:
    here = sorted(at_one_place)
    groups = linked_groups([(0, cwes) for cwes in here], 0)
    return [(here[index], here[first]) for first, *others in groups for index in others]
