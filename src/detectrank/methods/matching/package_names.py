"""When two names or versions mean one package, by the rules of its ecosystem."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from detectrank.methods.matching.npm_ranges import is_in_range
from detectrank.model.scan import Package

_SEPARATORS = re.compile(r"[-_.]+")
_BEFORE_VERSION = re.compile(r"^(?:\d+:|(?:v|go)(?=\d))")  # an epoch, or the v of a tag
_SIGNIFICANT = re.compile(r"[1-9]\d*")
_FEW = 8  # packages, among which it is quicker to compare than to look up

T = TypeVar("T")


@lru_cache(maxsize=65536)
def short_name(name: str) -> str:
    """Return what all spellings of a name share in any ecosystem: its last part, normalised."""
    return _SEPARATORS.sub("-", re.split("[:/]", name.casefold())[-1]) or name


@lru_cache(maxsize=65536)
def standard_name(name: str, ecosystem: str | None) -> str:
    name = name.casefold()
    if ecosystem == "pypi":
        return _SEPARATORS.sub("-", name)  # PEP 503
    if ecosystem == "cargo":
        return name.replace("_", "-")
    return name.replace("/", ":") if ecosystem == "maven" else name


@lru_cache(maxsize=65536)
def standard_version(version: str, ecosystem: str | None) -> str:
    version = _BEFORE_VERSION.sub("", version.casefold())
    if ecosystem == "pypi":
        from packaging.utils import canonicalize_version

        return canonicalize_version(version)  # PEP 440
    if ecosystem == "nuget":
        return re.sub(r"(\.0)+(?=$|-)", "", version)
    return version.removesuffix("+incompatible") if ecosystem == "golang" else version


def identity(package: Package) -> tuple[str, str]:
    """Return the name and version that a package has in every tool's report."""
    kind = package.ecosystem
    return standard_name(package.name, kind), standard_version(package.version or "", kind)


def same_name(one: Package, other: Package) -> bool:
    """Tell whether two packages differ at most in version. A Maven name may lack its group."""
    if one.ecosystem and other.ecosystem and one.ecosystem != other.ecosystem:
        return False
    kind = one.ecosystem or other.ecosystem
    first, second = standard_name(one.name, kind), standard_name(other.name, kind)
    return first in (second, second.rpartition(":")[2]) or second == first.rpartition(":")[2]


def has_version(found: Package, wanted: Package) -> bool:
    """Tell whether a finding is of a version. One that names none is of any in its range."""
    if not found.version:
        return is_in_range(wanted.version or "", found.version_range or "")
    kind = found.ecosystem or wanted.ecosystem
    return standard_version(found.version, kind) == standard_version(wanted.version or "", kind)


class PackageIndex(Generic[T]):
    """Values by package, so that a finding is not compared with every version and namesake."""

    __slots__ = ("_by_name", "_packages", "_values")

    def __init__(self, entries: Iterable[tuple[Package, T]]) -> None:
        pairs = list(entries)
        self._packages, self._values = [one for one, _ in pairs], [value for _, value in pairs]
        self._by_name: dict[Hashable, dict[Hashable, list[int]]] | None = None

    def like(self, package: Package) -> Sequence[T]:
        """Return those of the same name and of its version or none, and perhaps a few others."""
        if len(self._values) <= _FEW:
            return self._values
        found: set[int] = set()
        for versions in self._versions(package):
            own = (_rough_version(package.version), None) if package.version else versions
            found.update(*(versions.get(each, ()) for each in own))
        return [self._values[at] for at in sorted(found)]

    def has_name_of(self, package: Package) -> bool:
        """Tell whether any is that package, in whatever version."""
        every = (at for each in self._versions(package) for some in each.values() for at in some)
        return any(same_name(self._packages[at], package) for at in every)

    def _versions(self, package: Package) -> Iterable[dict[Hashable, list[int]]]:
        by_name, (whole, ends) = self._by_name or self._indexed(), _rough_names(package.name)
        names = [("end", whole), *(("whole", name) for name in (whole, *ends))]
        return filter(None, map(by_name.get, names))

    def _indexed(self) -> dict[Hashable, dict[Hashable, list[int]]]:
        self._by_name = defaultdict(lambda: defaultdict(list))
        for at, package in enumerate(self._packages):
            whole, ends = _rough_names(package.name)
            for name in (("whole", whole), *(("end", end) for end in ends)):
                self._by_name[name][_rough_version(package.version)].append(at)
        return self._by_name


@lru_cache(maxsize=65536)
def _rough_names(name: str) -> tuple[str, set[str]]:
    """Return a name as any ecosystem would normalise it, and what is left of it without a group."""
    normalised = _SEPARATORS.sub("-", name.casefold())
    whole = normalised.replace("/", ":")
    return whole, {whole.rpartition(":")[2], normalised.rpartition(":")[2].replace("/", ":")}


@lru_cache(maxsize=65536)
def _rough_version(version: str | None) -> tuple[str, ...] | None:
    """Return the numbers of a version that no ecosystem ignores."""
    return tuple(_SIGNIFICANT.findall(standard_version(version, None))) if version else None
