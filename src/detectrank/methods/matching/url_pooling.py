"""The URLs of several tools' findings, as the rows of a draft key write them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from detectrank.methods.matching.where.hosts import resolve_hosts
from detectrank.methods.matching.where.routes import varying_names
from detectrank.model.urls import Url, could_be_route, parse_url

Attack = tuple[str, str | None]  # a URL, and the parameter that is attacked there


def shared_urls(
    reports: Sequence[Collection[Attack]], in_key: Collection[Attack] = ()
) -> list[dict[Attack, str]]:
    """Return, for each report, a URL that may be shown for each of its own: one for a route in all.

    A report of one host is put on the host of the key or of the others, where that is beyond doubt.
    """
    reports = [in_key, *reports]
    parsed = [{attack: parse_url(attack[0]) for attack in sorted(r, key=str)} for r in reports]
    names = _route_names(parsed)
    known: dict[str, set[str]] = defaultdict(set)
    origins: dict[str, str] = {}
    shared: list[dict[Attack, str]] = [{} for _ in reports]
    sites = [sorted({url.host for url in urls.values()} - {""}) for urls in parsed]
    for index in sorted(range(len(reports)), key=lambda i: (i > 0, -len(sites[i]), sites[i])):
        pages = defaultdict(set)
        for url in parsed[index].values():
            pages[url.host].add(url.page)
        hosts = resolve_hosts(pages, known) if len(sites[index]) <= 1 else {}
        for attack, url in parsed[index].items():
            host = hosts.get(url.host) or url.host
            known[host].add(url.page)
            if host and url.page.startswith("/"):
                path = url.path if url.path.startswith("/") else f"/{url.path}"
                url = url._replace(origin=origins.setdefault(host, url.origin), path=path)
            shared[index][attack] = url.shown(url.route(names[url.page], attack[1]))
    return shared[1:]


def is_same_route(in_key: str, drafted: str, parameter: str | None) -> bool:
    """Tell whether a key's URL has the host and the route of a drafted one at its path."""
    ours, theirs = parse_url(in_key), parse_url(drafted)
    route = ours.route(dict(theirs.query), parameter)
    return ours.host in ("", theirs.host) and set(route) == set(theirs.query)


def _route_names(reports: Sequence[dict[Attack, Url]]) -> dict[str, set[str]]:
    """Return, by page, the names under whose several words one tool attacks the same parameter."""
    names: dict[str, set[str]] = defaultdict(set)
    attacked = defaultdict(set)
    for urls in reports:
        alike = defaultdict(list)
        for (_, parameter), url in urls.items():
            if parameter:
                attacked[url.page].add(parameter)
                alike[url.page, parameter].append((url, parameter))
        for (page, _), some in alike.items():
            names[page] |= varying_names(some, could_be_route)
    return defaultdict(set, {page: some - attacked[page] for page, some in names.items()})
