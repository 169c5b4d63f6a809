"""Places that are a resource of a configuration, such as ``aws_s3_bucket.logs``."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from detectrank.methods.matching.where.places import CasesAt, Place, PlaceKind
from detectrank.model.scan import Case

_INSTANCE = re.compile(r"\[[^\]]*\]")
_MODULES = re.compile(r"^(?:module\.[^.]+(?:\.|$))+")


@lru_cache(maxsize=65536)
def declared_name(resource: str) -> str:
    """Return a resource's name in its own file: with no module before it and no index after it.

    That leaves nothing of a module's name, which Trivy and tfsec give for all that is in it.
    """
    return _MODULES.sub("", _INSTANCE.sub("", resource))


class ByResource:
    """Some cases by the resource that they name."""

    def __init__(self, members: Iterable[int], cases: Sequence[Case]) -> None:
        self._cases: dict[str, list[int]] = defaultdict(list)
        for index in members:
            if resource := cases[index].resource:
                self._cases[resource].append(index)

    def of(self, resource: str) -> Sequence[int]:
        return next(filter(None, map(self._cases.get, _spellings(resource))), ())


def _spellings(resource: str) -> tuple[str, ...]:
    """Return the names that a key may have for a finding's resource, the fullest first."""
    return resource, _INSTANCE.sub("", resource), declared_name(resource)


class Resources(PlaceKind):
    """The cases that name a resource and no file. Those with a file are found in it."""

    fields = ("resource",)

    @staticmethod
    def name_of(case: Case) -> str | None:
        return None if case.file else case.resource

    def find(self, shown: str) -> CasesAt | None:
        return self.places.get(shown)

    def locate(self, field: str, written: Collection[str]) -> dict[str, Place]:
        known = {one: next(filter(self.places.get, _spellings(one)), None) for one in written}
        return {
            one: Place(name, self.project, self.places[name], (self.project, field, name))
            for one, name in known.items()
            if name
        }
