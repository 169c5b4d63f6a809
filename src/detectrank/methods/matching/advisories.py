"""Which ids of advisories name the same vulnerability."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from detectrank.methods.matching.linking import linked
from detectrank.methods.matching.package_names import short_name
from detectrank.model.scan import Case, Key, ToolRun

# Best first. Each id of these is one vulnerability, where a Debian DSA, say, covers several.
_SCHEMES = ("CVE-", "GHSA-", "PYSEC-", "GO-", "RUSTSEC-", "SNYK-")
_MOST_IDS = 20  # of one vulnerability; a longer chain has strayed to others
_COPY_OF_CVE = re.compile(r"[A-Z]+-(CVE-\d+-\d+)")  # as OSV names a distribution's record


def names_of(advisories: Iterable[str]) -> tuple[str, ...]:
    """Return ids as they are compared, without repeats."""
    names = dict.fromkeys(name.upper() for name in advisories)
    copied = [_COPY_OF_CVE.fullmatch(name) for name in names if "-CVE-" in name]
    return tuple(names | {found[1]: None for found in copied if found})


def identifying(names: Sequence[str]) -> list[str]:
    """Return an advisory's own id, which is the first, and the aliases that are not of a batch."""
    return [name for at, name in enumerate(names) if not at or name.startswith(_SCHEMES)]


def best_first(names: Iterable[str]) -> list[str]:
    """Return ids with the most widely known first."""

    def rank(name: str) -> tuple[int, str]:
        ranks = (at for at, scheme in enumerate(_SCHEMES) if name.upper().startswith(scheme))
        return next(ranks, len(_SCHEMES)), name

    return sorted(names, key=rank)


def count_cves(names: Iterable[str]) -> int:
    return sum([name.startswith("CVE-") for name in names])


def with_reported_aliases(key: Key, runs: Iterable[ToolRun], earlier: Iterable[Case]) -> Key:
    """Return a key whose cases have the other ids that reports, or a baseline's cases, give them.

    So a tool that says CVE is credited on a key that says GHSA, if any report links the two.
    Nothing is added where that would join two CVEs, or two cases of one package.
    """
    rows = key.cases + key.unmarked
    if not any(case.package for case in rows):
        return key
    stated = [{(f.rule, *f.aliases) for f in run.findings if f.rule and f.package} for run in runs]
    stated.append({c.advisories + c.reported_aliases for c in earlier if c.reported_aliases})
    named = [list(map(names_of, some)) for some in stated]
    rows = _extended(rows, _groups({each for some in named for each in some if len(each) > 1}))
    return replace(
        key,
        cases=rows[: len(key.cases)],
        unmarked=rows[len(key.cases) :],
        with_known_cve=frozenset().union(*map(_with_known_cve, named)),
    )


def _with_known_cve(report: Sequence[tuple[str, ...]]) -> set[str]:
    """Return a report's ids. One that names any CVE is taken to name each that there is."""
    cves = list(map(count_cves, report))
    single = (names for names, number in zip(report, cves, strict=True) if number <= 1)
    return {name for names in single for name in names} if any(cves) else set()


def _groups(known: Iterable[tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Return, for each id, those of its vulnerability that any tool might use."""
    stated = list(map(identifying, known))
    stated = [names for names in stated if count_cves(names) <= 1]
    groups: dict[str, tuple[str, ...]] = {}
    for members in linked(stated):
        names = {name for at in members for name in stated[at]}
        shared = [n for n in names if n.startswith(_SCHEMES[:-1])]  # Snyk has one per package
        if count_cves(shared) <= 1 and len(shared) <= _MOST_IDS:
            groups |= dict.fromkeys(names, tuple(best_first(shared)))
    return groups


def _extended(cases: Sequence[Case], groups: dict[str, tuple[str, ...]]) -> list[Case]:
    offered: dict[int, list[tuple[object, str]]] = defaultdict(list)
    for at, case in enumerate(cases):
        if case.package:
            own = names_of(case.advisories)
            place = case.project, short_name(case.package.name), case.package.version
            names = dict.fromkeys(n for name in own for n in (name, *groups.get(name, ())))
            offered[at] = [(place, name) for name in names]
    times = Counter(each for some in offered.values() for each in some)
    extended = list(cases)
    for at, some in offered.items():
        own = names_of(cases[at].advisories)
        if new := [name for place, name in some if name not in own and times[place, name] == 1]:
            extended[at] = structs.replace(cases[at], reported_aliases=tuple(new))
    return extended
