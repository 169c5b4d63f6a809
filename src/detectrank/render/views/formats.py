"""What `formats` says."""

from detectrank.model.formats import KnownFormat
from detectrank.render.document import Document, Section, Table, Text, series


def document(formats: list[KnownFormat]) -> Document:
    def table(kind: str) -> Table:
        rows = [(each.name, each.description) for each in formats if each.kind == kind]
        return Table(("Format", "What it is"), rows, left=(0, 1))

    mapped = series([each.name for each in formats if each.kind == "rule map"])
    maps = f"Rules with no CWE get one from a built-in map for {mapped}. --rule-map extends them."
    tables = (
        "Counts, rates, scores and every other table: CSV, TSV, xlsx, Parquet or JSON Lines. "
        "Any input may be gzipped, or come from standard input as -."
    )
    sections = [
        Section("Scanner reports, recognised by content", [table("report")]),
        Section("Answer keys", [table("key")]),
        Section("Alert logs", [table("log")]),
        Section("Labelled flows", [table("flows")]),
        Section("Also", [Text(maps), Text(tables)]),
    ]
    return Document("What detectrank reads", sections, [])
