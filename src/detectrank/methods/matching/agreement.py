"""Where tools agree and differ, which needs no key and says nothing of who is right."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from detectrank.model.agreement import PairAgreement, ScannerAgreement, ToolAgreement
from detectrank.model.draft import DraftRow
from detectrank.model.triage import AND


def agreement_of(rows: list[DraftRow], tools: Sequence[str]) -> ScannerAgreement:
    """Return the counts of a draft's rows, by the tools that raised them."""
    # A tool's own name may have a plus sign, so the cell cannot be split.
    finders = {
        cell: frozenset(tool for tool in tools if AND + tool + AND in AND + cell + AND)
        for cell in {row.found_by for row in rows}
    }
    sets = Counter([finders[row.found_by] for row in rows])
    resources: dict[object, set[str]] = defaultdict(set)
    for row in rows:
        if row.resource:
            resources[row.project, row.file, row.resource] |= finders[row.found_by]

    def raised(*by: str) -> int:
        return sum(n for some, n in sets.items() if some.issuperset(by))

    totals = {tool: raised(tool) for tool in tools}
    pairs = []
    for first, second in combinations(tools, 2):
        both = raised(first, second)
        pairs.append(
            PairAgreement(first, second, both, totals[first] - both, totals[second] - both)
        )
    return ScannerAgreement(
        by_all=sets[frozenset(tools)],
        resources=len(resources),
        resources_by_all=sum(len(some) == len(tools) for some in resources.values()),
        tools=[ToolAgreement(tool, totals[tool], sets[frozenset([tool])]) for tool in tools],
        pairs=pairs,
        rows=rows,
    )
