"""The cases and findings behind the counts, in columns that pack small."""

from collections.abc import Hashable, Iterable
from typing import Any

from detectrank.model.evaluation import Counts, Evaluation, Tool
from detectrank.model.locations import benchmark_test
from detectrank.model.scan import Case, LedgerEntry
from detectrank.render.case_words import location_of, topic_of
from detectrank.render.document import DASH, Control, Count, Section
from detectrank.render.fates import FATES
from detectrank.render.words import cells, shown_names, tally


def cases_section(result: Evaluation) -> Section:
    blocks = [Control("cases", lambda: _data(result))] if result.cases else []
    return Section("Cases and findings", blocks, detail=True)


def linked(count: float | None, tool: str, **filters: str) -> str:
    """Return a count that leads to a scanner's cases or findings."""
    return Count(tally(count), tool=tool, **filters) if count else tally(count)


def linked_cells(tool: Tool, counts: Counts, **filters: str) -> list[str]:
    """Return counts in the order of CELLS, each leading to its cases where they are known."""
    if not tool.lists_cases:
        return cells(counts)
    return [
        linked(getattr(counts, outcome), tool.name, show=outcome, **filters)
        for outcome in ("tp", "fn", "fp", "tn")
    ]


def _data(result: Evaluation) -> dict[str, Any]:
    cases, names = result.cases, shown_names(result.tools)
    scanners = [tool for tool in result.tools if tool.lists_cases]
    found = [(at, entry) for at, tool in enumerate(scanners) for entry in tool.ledger]
    ledger = [entry for _, entry in found]
    rows = {case.id: at for at, case in enumerate(cases)}
    # A site is a file or page. It ties a case to the findings near it that did not match.
    sites: dict[tuple[str | None, str | None], int] = {}
    case_sites = [
        sites.setdefault(
            (case.project, case.file or case.url or case.resource or case.id), len(sites)
        )
        for case in cases
    ]

    def site(entry: LedgerEntry) -> int | None:
        own = sites.get((entry.project, entry.location))
        if own is None and entry.location:
            return sites.get((entry.project, benchmark_test(entry.location)))
        return own

    return {
        "fates": FATES,
        "tools": [
            {"name": tool.name, "label": names[tool.name], "flags": _flags(rows, tool.flagged)}
            for tool in scanners
        ],
        "cases": {
            "id": _column(case.id for case in cases),
            "vulnerable": _column(case.vulnerable for case in cases),
            "category": _column(case.category for case in cases),
            "project": _column(case.project for case in cases),
            "cwes": _column(case.cwes for case in cases),
            "location": _column(map(location_of, cases)),
            "topic": _column(_detail(case) for case in cases),
            "line": _column(case.line for case in cases),
            "site": _column(case_sites),
        },
        "findings": {
            "tool": _column(at for at, _ in found),
            "fate": _column(entry.fate for entry in ledger),
            "rule": _column(entry.rule or DASH for entry in ledger),
            "project": _column(entry.project for entry in ledger),
            "cwes": _column(entry.cwes for entry in ledger),
            "location": _column(entry.location for entry in ledger),
            "line": _column(entry.line for entry in ledger),
            "cases": _column(tuple(rows[c] for c in entry.cases if c in rows) for entry in ledger),
            "site": _column(map(site, ledger)),
        },
    }


def _detail(case: Case) -> str:
    """Return what the case is about, and its resource, where the other columns do not say."""
    topic = topic_of(case)
    is_shown = topic == case.category or topic in case.id
    return " ".join(filter(None, (case.file and case.resource, None if is_shown else topic)))


def _flags(cases: Iterable[str], flagged: Iterable[str]) -> str:
    ids = set(flagged)
    return "".join("01"[case in ids] for case in cases)


def _column(values: Iterable[Hashable]) -> tuple[list[Hashable], list[int]]:
    """Return the distinct values, and for each row how far its value is from the last row's."""
    distinct: dict[Hashable, int] = {}
    places = [distinct.setdefault(value, len(distinct)) for value in values]
    return list(distinct), [now - last for last, now in zip([0, *places], places, strict=False)]
