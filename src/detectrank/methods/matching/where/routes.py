"""The cases at one path of a site, told apart by their route, their parameter and their query.

Each step is a look-up, so that thousands of cases at one path cost no more than a few.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from detectrank.methods.matching.where.places import CasesAt, Fit, Labels, LineRule
from detectrank.model.matches import Match
from detectrank.model.scan import Case, Finding
from detectrank.model.urls import Pair, Url, may_name_a_page, parse_url

_Route = frozenset[Pair]
_TOKENS = "/"  # the name under which the tokens of a path are part of a route
_MOST_NEAR = 100  # cases that are tried as a finding's near misses


def varying_names(
    urls: Iterable[tuple[Url, str | None]], counts: Callable[[Pair], bool]
) -> set[str]:
    """Return the names that have several values that count, and are attacked in none of the URLs.

    Each URL comes with the parameter that is attacked there.
    """
    values, attacked = defaultdict(set), set()
    for url, parameter in urls:
        attacked.add(parameter)
        for name, value in filter(counts, url.query):
            values[name].add(value)
    return {name for name, some in values.items() if len(some) > 1 and name not in attacked}


class CasesAtUrl(CasesAt):
    __slots__ = ("_fitting", "_forms", "_names", "_of_parameter", "_routes", "_urls")

    if_ambiguous = "ambiguous-host"

    def __init__(self, members: list[int], cases: Sequence[Case], lines: LineRule) -> None:
        super().__init__(members, cases, lines)
        self._urls = {index: parse_url(cases[index].url or "") for index in members}
        attacks = [(url, cases[index].parameter) for index, url in self._urls.items()]
        varying = varying_names(attacks, may_name_a_page) if len(members) > 1 else ()
        self._routes: dict[_Route, list[int]] = {}
        self._of_parameter: dict[str | None, dict[_Route, list[int]]] = {}
        for index, (url, parameter) in zip(members, attacks, strict=True):
            route = frozenset((*url.route(varying, parameter), *_tokens(url)))
            self._routes.setdefault(route, []).append(index)
            self._of_parameter.setdefault(parameter, {}).setdefault(route, []).append(index)
        forms = {tuple(sorted({name for name, _ in route})) for route in self._routes}
        self._forms = sorted(sorted(forms), key=len, reverse=True)  # the names in each route
        self._names = {name for form in forms for name in form} - {_TOKENS}
        self._fitting: dict[Hashable, dict[str | None, _ByQuery]] = {}

    def by_host(self) -> dict[str, list[int]]:
        members = defaultdict(list)
        for index, url in self._urls.items():
            members[url.host].append(index)
        return members

    def only(self, members: list[int]) -> "CasesAtUrl":
        """Return some of the cases here."""
        is_all = len(members) == len(self.members)
        return self if is_all else CasesAtUrl(sorted(members), self._cases, LineRule())

    def near(self, match: Match) -> Sequence[int]:
        if len(self.members) <= _MOST_NEAR:
            return self.members
        alike = next(iter(self._of_parameter.get(match.parameter, {}).values()), self.members)
        return alike[:_MOST_NEAR]

    def fit(
        self, finding: Finding, line: int | None, accepted: frozenset[Hashable], labels: Labels
    ) -> Fit:
        url, parameter = parse_url(finding.url or ""), finding.parameter
        fate = "other-route"
        for route in self._routes_of(url, parameter):
            fitting = self._by_parameter(route, accepted, labels)
            named = fitting.get(parameter) or fitting.get(None)
            if not parameter and len(fitting) == 1:
                (named,) = fitting.values()
            if named:
                return "other-route", named.closest(url)
            fate = "other-parameter" if fitting else "other-cwe"
        return fate, ()

    def _routes_of(self, url: Url, parameter: str | None) -> list[_Route]:
        """Return the routes of the key that a URL may be on, the likeliest first."""
        pairs = {*url.query, *_tokens(url)}
        found = [self._route_with(pairs)]
        if parameter in self._names:  # whose value may be the attack, and not the route
            found.append(self._route_with({pair for pair in pairs if pair[0] != parameter}))
        elif found == [None] and parameter and not (url.query or url.tokens):
            having = self._of_parameter.get(parameter, {})  # some tools drop the query
            return list(having) if len(having) == 1 else []
        return [route for route in found if route is not None]

    def _route_with(self, pairs: set[Pair]) -> _Route | None:
        """Return the longest route that these pairs hold. Having none is a route of its own."""
        for form in self._forms:
            route = frozenset([pair for pair in pairs if pair[0] in form])
            if route in self._routes and len(route) >= len(form):
                is_another = not route and any(name in self._names for name, _ in pairs)
                return None if is_another else route
        return None

    def _by_parameter(
        self, route: _Route, accepted: frozenset[Hashable], labels: Labels
    ) -> dict[str | None, "_ByQuery"]:
        """Return a route's cases that have an accepted label."""
        if (route, accepted) not in self._fitting:
            queries: dict[str | None, dict[int, _Route]] = defaultdict(dict)
            for index in self._routes[route]:
                if not accepted.isdisjoint(labels[index]):
                    query = frozenset(self._urls[index].query)
                    queries[self._cases[index].parameter][index] = query
            self._fitting[route, accepted] = {p: _ByQuery(some) for p, some in queries.items()}
        return self._fitting[route, accepted]


class _ByQuery:
    """Cases that nothing but the rest of their queries can tell apart."""

    def __init__(self, queries: dict[int, frozenset[Pair]]) -> None:
        common = frozenset.intersection(*queries.values())
        cases = defaultdict(list)
        for index, query in queries.items():
            cases[query - common].append(index)
        self._cases = {query: tuple(some) for query, some in cases.items()}
        self._having = defaultdict(list)
        for query in cases:
            for pair in query:
                self._having[pair].append(query)

    def closest(self, url: Url) -> tuple[int, ...]:
        """Return the cases of the one query that agrees most with a URL's, if there is one."""
        shared = frozenset([pair for pair in url.query if pair in self._having])
        if shared not in self._cases and shared:
            likely = min((self._having[pair] for pair in sorted(shared)), key=len)
            most = max(len(query & shared) for query in likely)
            best = [query for query in likely if len(query & shared) == most]
            self._cases[shared] = self._cases[best[0]] if len(best) == 1 else ()
        return self._cases.get(shared, ())


def _tokens(url: Url) -> list[Pair]:
    return [(_TOKENS, "/".join(url.tokens))] if url.tokens else []
