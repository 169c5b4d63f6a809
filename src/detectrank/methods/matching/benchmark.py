"""Whether a report is of the same OWASP Benchmark as the key. They all number their tests alike."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from detectrank.model.locations import benchmark_test
from detectrank.model.matches import Match
from detectrank.model.notes import Note
from detectrank.model.scan import Case, ToolRun

_FOLDER = re.compile(r"/([a-z]+)-\d\d/BenchmarkTest")
_LANGUAGES = {".java": "Java", ".py": "Python"}
_OWN_CATEGORIES = {"crypto": "Java", "codeinj": "Python", "deserialization": "Python"}
_MOST_BEYOND = 0.05  # the share of a report's tests that the key may lack
_LARGEST_PART = 1000  # tests; every whole benchmark has more
_FEWEST_CWES, _FEWEST_FINDINGS = 5, 100  # for agreement by chance to tell anything
_DEVIATIONS = 4  # of a Poisson count, by which agreement must exceed chance


def other_benchmark(
    runs: Sequence[ToolRun], matches: Sequence[Match], tests: dict[str, Case]
) -> Note | None:
    """Return what shows that a report is of another benchmark or version, if anything does."""
    for run in runs:
        if run.cases is not None and (sign := _other_key(run.cases, tests)):
            return sign
    named = {where: benchmark_test(where) for where in {m.location or "" for m in matches}}
    found = {where: test for where, test in named.items() if test}
    ours = {_OWN_CATEGORIES.get(case.category) for case in tests.values()} - {None}
    theirs = {name for end, name in _LANGUAGES.items() if any(w.endswith(end) for w in found)}
    if len(ours) == 1 and theirs and ours.isdisjoint(theirs):
        return Note("other-language", {"theirs": min(theirs), "ours": ours.pop()})
    if not ours or not _is_whole(tests):
        return None  # a part of a key, or one of the user's own making
    folders = [(_FOLDER.search(where), tests.get(test)) for where, test in found.items()]
    agree = [folder[1] == case.category for folder, case in folders if folder and case]
    if 2 * sum(agree) < len(agree):
        return Note("other-categories")
    beyond = sorted(set(found.values()) - set(tests))
    if len(beyond) > _MOST_BEYOND * len(set(found.values())):
        return Note("tests-beyond-key", {"test": beyond[-1]})
    last = max(found.values(), default="")
    if 2 * sum(test > last for test in tests) > len(tests) and agrees_by_chance(matches, tests):
        return Note("stops-early", {"test": last})
    return None


def agrees_by_chance(matches: Sequence[Match], tests: dict[str, Case]) -> bool:
    """Tell whether many findings name their tests' weaknesses no more often than chance would."""
    shares = Counter(case.cwes[0] for case in tests.values() if case.cwes)
    pairs = {(match.location, match.cwes[0]) for match in matches if match.cwes}
    named = {(benchmark_test(where or "") or "", cwe) for where, cwe in pairs if cwe in shares}
    reported = Counter(cwe for test, cwe in named if test in tests)
    right = Counter(cwe for test, cwe in named if test in tests and cwe in tests[test].cwes)
    expected = {cwe: times * shares[cwe] / len(tests) for cwe, times in reported.items()}
    telling = len(shares) >= _FEWEST_CWES and reported.total() >= _FEWEST_FINDINGS
    return telling and all(
        right[cwe] < mean + _DEVIATIONS * sqrt(mean) for cwe, mean in expected.items()
    )


def _is_whole(tests: dict[str, Case]) -> bool:
    return len(tests) > _LARGEST_PART and max(tests) == benchmark_test(f"BenchmarkTest{len(tests)}")


def _other_key(repeated: Sequence[Case], tests: dict[str, Case]) -> Note | None:
    theirs = {benchmark_test(case.id): case for case in repeated}
    for test, case in tests.items():
        if test not in theirs:
            return Note("test-missing", {"test": test})
        if (theirs[test].vulnerable, theirs[test].cwes) != (case.vulnerable, case.cwes):
            return Note("test-differs", {"test": test})
    return None
