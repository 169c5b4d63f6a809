"""Places that are a package and a version."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence

from detectrank.methods.matching.advisories import names_of
from detectrank.methods.matching.package_names import (
    PackageIndex,
    has_version,
    identity,
    same_name,
    short_name,
)
from detectrank.methods.matching.where.places import (
    CasesAt,
    Fit,
    Labels,
    LineRule,
    Place,
    PlaceKind,
)
from detectrank.model.matches import Match
from detectrank.model.scan import ANY_PACKAGE, Case, Finding, Key, Package

_ANY = Package(ANY_PACKAGE)


def shown_package(shown: str) -> Package:
    """Return the package at a place as a result shows it."""
    name, _, version = shown.rpartition("@")
    return Package(name, version) if name else Package(shown)


class CasesOfPackage(CasesAt):
    """The cases of every package and version with one short name."""

    __slots__ = ("_by_advisory", "_versions", "of_any_package")

    def __init__(self, members: list[int], cases: Sequence[Case], lines: LineRule) -> None:
        super().__init__(members, cases, lines)
        self.of_any_package: CasesOfPackage | None = None
        self._by_advisory: dict[Hashable, list[int]] = defaultdict(list)
        self._versions: dict[Hashable, PackageIndex[int]] = {}
        for index in members:
            for name in names_of(cases[index].advisories + cases[index].reported_aliases):
                self._by_advisory[name].append(index)

    def near(self, match: Match) -> Sequence[int]:
        return sorted({index for some in self.near_lists(match) for index in some})

    def near_lists(self, match: Match) -> Sequence[Sequence[int]]:
        """Look them up by advisory, since a kernel's package may have thousands of cases."""
        own = [some for name in match.accepted if (some := self._by_advisory.get(name))]
        return [*own, *self.of_any_package.near_lists(match)] if self.of_any_package else own

    def fit(
        self, finding: Finding, line: int | None, accepted: frozenset[Hashable], labels: Labels
    ) -> Fit:
        """Return the cases of the finding's version, else of any version, else of any package."""
        if not finding.package or (named := self._like(finding.package, accepted)) is None:
            return "other-advisory", ()
        found, exact, any_version, any_package = finding.package, [], [], []
        for index in sorted(named):
            wanted = self._cases[index].package
            if wanted is None or wanted.name == ANY_PACKAGE:
                any_package.append(index)
            elif same_name(found, wanted):
                if not wanted.version:
                    any_version.append(index)
                elif has_version(found, wanted):
                    exact.append(index)
        return "other-version", tuple(exact or any_version or any_package)

    def _like(self, package: Package, names: frozenset[Hashable]) -> set[int] | None:
        """Return the cases that may be of a package's version, or None if none has the advisory."""
        found = self.of_any_package._like(package, names) if self.of_any_package else None
        for name in names:
            if some := self._by_advisory.get(name):
                found = found or set()
                found.update(some if len(some) == 1 else self._among(name, some, package))
        return found

    def _among(self, name: Hashable, some: list[int], package: Package) -> Sequence[int]:
        if name not in self._versions:
            packages = ((self._cases[index].package, index) for index in some)
            self._versions[name] = PackageIndex((each, at) for each, at in packages if each)
        versions = self._versions[name]
        return [*versions.like(package), *versions.like(_ANY)]


class Packages(PlaceKind):
    fields = ("package",)
    cases_at = CasesOfPackage

    def __init__(self, project: str | None, places: Mapping[str, CasesAt], key: Key) -> None:
        super().__init__(project, places, key)
        self._any = places.get(ANY_PACKAGE)
        for each in places.values():
            if isinstance(each, CasesOfPackage) and isinstance(self._any, CasesOfPackage):
                each.of_any_package = None if each is self._any else self._any

    @staticmethod
    def name_of(case: Case) -> str | None:
        return short_name(case.package.name) if case.package else None

    def find(self, shown: str) -> CasesAt | None:
        return self._named(shown_package(shown).name)

    def locate(self, field: str, written: Collection[Package]) -> dict[Package, Place]:
        if not self.places:
            return {}  # so that a key of files finds them in their manifests
        return {
            each: Place(
                str(each), self.project, self._named(each.name), (self.project, identity(each))
            )
            for each in written
        }

    def _named(self, name: str) -> CasesAt | None:
        return self.places.get(short_name(name), self._any)
