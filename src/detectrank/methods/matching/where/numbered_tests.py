"""Places that are a test of an OWASP Benchmark, whose number is in a file's name or a URL."""

from collections.abc import Collection

from detectrank.methods.matching.where.places import CasesAt, Place, PlaceKind
from detectrank.model.locations import benchmark_test, shown_path, tidy_path
from detectrank.model.scan import Case
from detectrank.model.urls import shown_url, url_path


class NumberedTests(PlaceKind):
    fields = ("url", "file")

    @staticmethod
    def name_of(case: Case) -> str | None:
        by_name = benchmark_test(case.id) or benchmark_test(case.file or "")
        return by_name or (benchmark_test(url_path(case.url)) if case.url else None)

    def find(self, shown: str) -> CasesAt | None:
        return self._test_in(shown) or self._test_in(url_path(shown))

    def locate(self, field: str, written: Collection[str]) -> dict[str, Place]:
        return {
            each: self._at_url(each) if field == "url" else self._in_file(each) for each in written
        }

    def _at_url(self, url: str) -> Place:
        path = url_path(url)
        return Place(shown_url(url), self.project, self._test_in(path), (self.project, "url", path))

    def _in_file(self, path: str) -> Place:
        shown = shown_path(tidy_path(path))
        return Place(shown, self.project, self._test_in(shown), (self.project, shown))

    def _test_in(self, location: str) -> CasesAt | None:
        return self.places.get(benchmark_test(location) or "")
