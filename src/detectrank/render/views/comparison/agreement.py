"""What a comparison of scanners says when there is no key."""

from msgspec import structs

from detectrank.model.agreement import ScannerAgreement
from detectrank.model.draft import DraftRow
from detectrank.model.evaluation import Evaluation
from detectrank.model.triage import AND
from detectrank.render.document import Document, Section, Table, Text, series
from detectrank.render.numbers import amount, percent

_MOST_LISTED = 1000
_NO_WINNER = (
    "There is no answer key, so no winner is named: a finding that only one tool has may be a "
    "catch or a false alarm. To rank the tools, run detectrank key draft on these reports, mark "
    "its rows true or false, and give the file to --truth."
)


def document(result: Evaluation, found: ScannerAgreement) -> Document:
    names = [tool.name for tool in found.tools]
    total, everyone = len(found.rows), "Both" if len(names) == 2 else f"All {len(names)}"
    lead = f"{everyone} tools have {found.by_all:,} of the {total:,} distinct findings."
    if not found.by_all and all(row.check and not row.category for row in found.rows):
        lead = (
            "The tools name their checks differently, so it takes a rule map to tell which "
            "findings they share."
        )
    if found.resources:
        lead += (
            f" Each has some finding, alike or not, on {found.resources_by_all:,} of the "
            f"{found.resources:,} resources that any of them flags."
        )
    tools = [(tool.name, amount(tool.findings), amount(tool.only)) for tool in found.tools]
    pairs = [
        (
            pair.first,
            pair.second,
            *map(amount, (pair.both, pair.first_only, pair.second_only)),
            percent(pair.in_common, 0),
        )
        for pair in found.pairs
    ]
    headings = ("First", "Second", "Both", "First only", "Second only", "In common")
    sections = [
        Section(
            "Where the tools agree and differ",
            [
                Text(lead if total else "No tool has a finding that can be compared.", "lead"),
                Table(("Tool", "Findings", "In no other report"), tools),
                *([Table(headings, pairs, left=(0, 1))] if len(names) > 2 else []),
                Text(_NO_WINNER),
                *(Text(note, "warning") for note in result.notes),
            ],
        ),
        _differences(found),
    ]
    rows = [structs.asdict(row) for row in found.rows]
    used = [name for name in DraftRow.__struct_fields__ if any(row[name] for row in rows)]
    records = [{name: row[name] for name in used} for row in rows]
    return Document("Agreement between tools", sections, records, f"{series(names)}, with no key")


def _differences(found: ScannerAgreement) -> Section:
    everyone = AND.join(sorted(tool.name for tool in found.tools))
    rows = sorted((r for r in found.rows if r.found_by != everyone), key=lambda r: r.found_by)
    cells = [(row.found_by, _place(row), _subject(row)) for row in rows[:_MOST_LISTED]]
    blocks: list[Text | Table] = []
    if cells:
        blocks.append(Table(("Found by", "Where", "What"), cells, left=range(3)))
    if len(rows) > len(cells):
        more = f"These are the first {len(cells):,} of {len(rows):,}; --csv lists every finding."
        blocks.append(Text(more, "note"))
    return Section("Findings that some tool lacks", blocks, detail=True)


def _place(row: DraftRow) -> str:
    package = "@".join(filter(None, (row.package, row.version)))
    in_file = row.file and row.file + (f":{row.line}" if row.line else "")
    parts = (row.project, package, in_file, row.url, row.parameter, row.resource)
    return " ".join(filter(None, parts))


def _subject(row: DraftRow) -> str:
    subject = row.advisory or row.category or row.check or row.cwe
    return f"{subject} ({row.rules})" if row.rules else subject
