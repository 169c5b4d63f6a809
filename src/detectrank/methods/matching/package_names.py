"""When two names or versions mean one package, by the rules of its ecosystem."""

import operator
import re
from functools import lru_cache
from typing import Any

from detectrank.model.scan import Package

_SEPARATORS = re.compile(r"[-_.]+")
_BEFORE_VERSION = re.compile(r"^(?:\d+:|(?:v|go)(?=\d))")  # an epoch, or the v of a tag
_SEMVER = r"v?(\d{1,20})(?:\.(\d{1,20}))?(?:\.(\d{1,20}))?(?:-([0-9A-Za-z.-]+))?"
_COMPARISON = re.compile(rf"([<>]?=?)\s*({_SEMVER})")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@lru_cache(maxsize=65536)
def short_name(name: str) -> str:
    """Return what all spellings of a name share in any ecosystem: its last part, folded."""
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
        return _in_npm_range(wanted.version or "", found.version_range or "")
    kind = found.ecosystem or wanted.ecosystem
    return standard_version(found.version, kind) == standard_version(wanted.version or "", kind)


def _in_npm_range(version: str, versions: str) -> bool:
    """An advisory's range is comparisons that must all hold, with || between alternatives."""
    if not (ours := _precedence(version)):
        return True
    return any(
        all(
            _OPERATORS.get(sign, operator.eq)(ours, _precedence(bound))
            for sign, bound, *_ in _COMPARISON.findall(alternative)
        )
        for alternative in versions.split("||")
    )


def _precedence(version: str) -> tuple[Any, ...]:
    """Return what sorts versions as section 11 of Semantic Versioning 2.0.0 does."""
    if not (parts := re.match(_SEMVER, version)):
        return ()
    *numbers, early = parts.groups("")
    marks = [(0, len(m), m) if m.isdigit() else (1, 0, m) for m in early.split(".")]
    return *(int(number or 0) for number in numbers), not early, marks
