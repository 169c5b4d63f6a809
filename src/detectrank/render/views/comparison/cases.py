"""The cases and findings behind the counts, in columns that pack small."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from detectrank.model.evaluation import Counts, Evaluation, Tool
from detectrank.model.scan import Case
from detectrank.render.case_words import location_of, topic_of
from detectrank.render.document import DASH, Control, Count, Section
from detectrank.render.fates import FATES, REASONS, reason_words
from detectrank.render.words import cells, shown_names, tally

_NOT_SAVED = "this result has no reasons: run detectrank explain"


def cases_section(result: Evaluation) -> Section:
    blocks = [Control("cases", lambda: _data(result))] if result.cases else []
    return Section("Cases and findings", blocks, detail=True)


def linked(count: float | None, tool: str, **filters: str) -> str:
    """Return a count that leads to a scanner's cases or findings."""
    return Count(tally(count), tool=tool, **filters) if count else tally(count)


def linked_cells(tool: Tool, counts: Counts, **filters: str) -> list[str]:
    """Return counts in the order of CELLS, each leading to its cases where they are known."""
    # A mean of runs, or an estimate from a draft's marks, is no number of rows.
    if not tool.lists_cases or tool.runs or tool.marked_counts:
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
    strays = [at in own for t in scanners for own in [set(t.strays)] for at in range(len(t.ledger))]
    return {
        "fates": FATES,
        "tools": [
            {
                "name": tool.name,
                "label": names[tool.name],
                "flags": _flags(rows, tool.flagged),
                "misses": [
                    (
                        rows[m.case],
                        reason_words(m.reason, cases[rows[m.case]], m.lines_apart),
                        m.finding,
                    )
                    for m in tool.misses or ()
                ],
                "unsavedStrays": _unsaved_strays(tool, cases),
                "otherMisses": _NOT_SAVED if tool.misses is None else REASONS["nothing"],
            }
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
            "categories": _column(_categories(cases, scanners)),
            "isStray": _column(strays),
        },
    }


def _unsaved_strays(tool: Tool, cases: list[Case]) -> float:
    """Return the number of false alarms on no case, where a result does not say which they are."""
    if tool.misses is not None or not tool.counts.fp:
        return 0
    return tool.counts.fp - len(
        {case.id for case in cases if not case.vulnerable} & {*tool.flagged}
    )


def _categories(cases: list[Case], scanners: list[Tool]) -> Iterator[tuple[str, ...]]:
    """Yield each finding's categories: its cases', or else its CWEs' and its near misses'."""
    of_case, of_cwe = {case.id: case.category for case in cases}, defaultdict(set)
    for case in cases:
        for cwe in case.cwes:
            of_cwe[cwe].add(case.category)
    for tool in scanners:
        nearly = defaultdict(set)
        for miss in tool.misses or ():
            nearly[miss.finding].add(of_case[miss.case])
        for at, entry in enumerate(tool.ledger):
            own = {of_case[case] for case in entry.cases if case in of_case}
            yield tuple(sorted(own or nearly[at].union(*(of_cwe[cwe] for cwe in entry.cwes))))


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
