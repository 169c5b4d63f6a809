"""Places that are a URL and a parameter."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache

from detectrank.methods.matching.where.hosts import resolve_hosts
from detectrank.methods.matching.where.places import CasesAt, Place, PlaceKind
from detectrank.methods.matching.where.routes import CasesAtUrl
from detectrank.model.scan import Case, Key
from detectrank.model.urls import Url, parse_url, shown_url

_MOST_OPTIONS = 20  # hosts that are named for an ambiguous URL, beyond which they count as one


class Urls(PlaceKind):
    fields = ("url",)
    cases_at = CasesAtUrl

    def __init__(self, project: str | None, places: Mapping[str, CasesAt], key: Key) -> None:
        super().__init__(project, places, key)
        self._pages = {page: at for page, at in places.items() if isinstance(at, CasesAtUrl)}
        self._hosts = {page: cases.by_host() for page, cases in self._pages.items()}
        self._pages_of = defaultdict(set)
        for page, hosts in self._hosts.items():
            for host in hosts:
                self._pages_of[host].add(page)
        self._on_host = cache(self._cases_on_host)

    @staticmethod
    def name_of(case: Case) -> str | None:
        return parse_url(case.url).page if case.url else None

    def find(self, shown: str) -> CasesAt | None:
        return self.places.get(parse_url(shown).page)

    def locate(self, field: str, written: Collection[str]) -> dict[str, Place]:
        urls = {each: parse_url(each) for each in written}
        pages = defaultdict(set)
        for url in urls.values():
            pages[url.host].add(url.page)
        hosts = resolve_hosts(pages, self._pages_of)
        return {each: self._place(url, hosts) for each, url in urls.items()}

    def _place(self, url: Url, hosts: dict[str, str | None]) -> Place:
        route, host = url.route(), hosts.get(url.host, url.host)
        shown, here = url.shown(route), self._hosts.get(url.page, {})
        if host is None and not url.host and (len(here) == 1 or "" in here):
            host = min(here)  # a path alone is on the only host that has it
        name = self.project, "url", url.host if host is None else host, url.page, route
        if url.host not in hosts or not here:
            return Place(shown, self.project, None, name)
        if host is not None:
            return Place(shown, self.project, self._on_host(url.page, host), name)
        if len(here) > _MOST_OPTIONS:
            options = [Place(url.page, self.project, self.places[url.page])]
        else:
            options = [
                Place(shown_url(each + url.page), self.project, self._on_host(url.page, each))
                for each in here
            ]
        return Place(shown, self.project, None, name, options, ambiguous=True)

    def _cases_on_host(self, page: str, host: str) -> CasesAt | None:
        """Return a page's cases that name this host, or none."""
        members = [index for each in {host, ""} for index in self._hosts[page].get(each, ())]
        return self._pages[page].only(members) if members else None
