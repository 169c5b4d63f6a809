"""Ranges of versions in the grammar of node-semver. As in an audit, pre-releases are included."""

import operator
import re
from functools import lru_cache
from typing import NamedTuple

_NUMBER = r"(\d{1,20}|[xX*])"
_VERSION = rf"v?{_NUMBER}(?:\.{_NUMBER})?(?:\.{_NUMBER})?(?:-([0-9A-Za-z.-]+))?(?:\+\S*)?"
_CONDITION = re.compile(rf"([<>]=?|~>?|\^|=?)\s*({_VERSION})")
_FROM_TO = re.compile(r"(\S+)\s+-\s+")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Version(NamedTuple):
    """What sorts as section 11 of Semantic Versioning 2.0.0 says."""

    numbers: tuple[int, ...]  # those before any wildcard
    is_release: bool
    marks: tuple[tuple[int, int, str], ...]


def is_in_range(version: str, versions: str) -> bool:
    """Tell whether a version meets all the conditions of any alternative, or cannot be read."""
    if not (given := _parsed(version)) or not given.numbers:
        return True
    ours = given._replace(numbers=(*given.numbers, 0, 0)[:3])
    return any(all(_meets(ours, *each) for each in some) for some in _alternatives(versions))


@lru_cache(maxsize=4096)
def _alternatives(versions: str) -> list[list[tuple[str, _Version]]]:
    return [
        [(sign, bound) for sign, text, *_ in _CONDITION.findall(each) if (bound := _parsed(text))]
        for each in _FROM_TO.sub(_as_conditions, versions.replace("||", " || ")).split("||")
    ]


def _as_conditions(start: re.Match[str]) -> str:
    """Return the "A - " of "A - B" in signs. Such a range starts at A's first pre-release."""
    return f">={start[1]}{'' if '-' in start[1] else '-0'} <="


def _meets(ours: _Version, sign: str, bound: _Version) -> bool:
    numbers, stated = bound.numbers, len(bound.numbers)
    if sign.startswith(("^", "~")):
        first_not_zero = next((at + 1 for at, each in enumerate(numbers) if each), stated)
        fixed = first_not_zero if sign == "^" else min(stated, 2)
        return ours.numbers[:fixed] == numbers[:fixed] and _meets(ours, ">=", bound)
    holds = _OPERATORS.get(sign, operator.eq)
    return bool(holds(ours, bound) if stated == 3 else holds(ours.numbers[:stated], numbers))


@lru_cache(maxsize=65536)
def _parsed(version: str) -> _Version | None:
    if not (parts := re.match(_VERSION, version)):
        return None
    *given, early = parts.groups("")
    stated = next((at for at, each in enumerate(given) if not each.isdigit()), 3)
    marks = [(0, len(m), m) if m.isdigit() else (1, 0, m) for m in early.split(".")]
    return _Version(tuple(map(int, given[:stated])), not early, tuple(marks))
