"""Places that are a URL and a parameter."""

from collections.abc import Collection
from urllib.parse import parse_qsl

from detectrank.methods.matching.where.places import CasesAt, Place, PlaceKind
from detectrank.model.locations import shown_url, url_host, url_path
from detectrank.model.scan import Case, Finding


class CasesAtUrl(CasesAt):
    __slots__ = ()

    narrowed_out = "other-parameter"

    def closest(self, fitting: list[int], finding: Finding, line: int | None) -> list[int]:
        cases, parameter = self._cases, finding.parameter
        if parameter:
            fitting = [index for index in fitting if cases[index].parameter in (None, parameter)]
        if len(fitting) < 2:
            return fitting
        likeness = [_likeness(cases[index], finding.url or "", parameter) for index in fitting]
        most = max(likeness)
        best = [index for index, each in zip(fitting, likeness, strict=True) if each == most]
        return best if len({cases[index].parameter for index in best}) == 1 else []


class Urls(PlaceKind):
    fields = ("url",)
    cases_at = CasesAtUrl

    @staticmethod
    def name_of(case: Case) -> str | None:
        return url_path(case.url) if case.url else None

    def find(self, shown: str) -> CasesAt | None:
        return self.places.get(url_path(shown))

    def locate(self, field: str, written: Collection[str]) -> dict[str, Place]:
        paths = {url: url_path(url) for url in written}
        return {
            url: Place(
                shown_url(url), self.project, self.places.get(path), (self.project, field, path)
            )
            for url, path in paths.items()
        }


def _likeness(case: Case, url: str, parameter: str | None) -> tuple[bool, bool, int]:
    """Return what picks among the cases at one path: the parameter, the host, then the query."""
    ours, theirs = (set(parse_qsl(each.partition("?")[2])) for each in (case.url or "", url))
    same_host = url_host(case.url or "") == url_host(url)
    return case.parameter == parameter, same_host, len(ours & theirs)
