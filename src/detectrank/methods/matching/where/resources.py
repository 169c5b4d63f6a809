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
        self._instances: dict[tuple[str, int], set[str]] = defaultdict(set)
        for resource in self._cases:
            for part, value in enumerate(_instance(resource)):
                self._instances[declared_name(resource), part].add(value)

    def of(self, resource: str) -> Sequence[int]:
        return next(filter(None, map(self._cases.get, _spellings(resource))), ())

    def tells_apart(self, resource: str) -> bool:
        """Tell whether the cases are of single instances of a resource, and not all of this one."""
        for part, own in enumerate(_instance(resource)):
            listed = self._instances.get((declared_name(resource), part)) if own else None
            if listed and "" not in listed and (own not in listed or len(listed) > 1):
                return own not in listed or bool(self.of(resource))
        return False


@lru_cache(maxsize=65536)
def _instance(resource: str) -> tuple[str, str]:
    """Return the modules before a resource's name, and the index after it."""
    modules = _MODULES.match(_INSTANCE.sub("", resource))
    index = resource.rpartition("[")[2].strip("]\"'") if resource.endswith("]") else ""
    return modules[0] if modules else "", index


@lru_cache(maxsize=65536)
def _spellings(resource: str) -> tuple[str, ...]:
    """Return the names that a key may have for a finding's resource, the fullest first."""
    declared = declared_name(resource)
    index = resource[resource.rfind("[") :] if declared and resource.endswith("]") else ""
    return resource, _INSTANCE.sub("", resource), declared + index, declared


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
