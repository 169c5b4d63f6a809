"""Rule maps: the CWE or the category of each rule, for tools whose reports carry none."""

import csv
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from detectrank.errors import InputError, quoted
from detectrank.model.scan import RuleEntry
from detectrank.readers.column_names import CWE, RULE
from detectrank.readers.cwes import cwes_in
from detectrank.readers.source import Source


def rule_maps(given: Sequence[Source]) -> list[RuleEntry]:
    """Return the rows of the built-in maps and of the user's."""
    return [*built_in_rules(), *(entry for source in given for entry in _read(source))]


@cache
def built_in_rules() -> list[RuleEntry]:
    """Return the rows of the maps in rule_maps/, each of which is named after its tool."""
    entries = []
    for path in sorted(Path(__file__).with_name("rule_maps").glob("*.csv")):
        lines = (line for line in path.read_text("utf-8").splitlines() if line[0] != "#")
        for row in csv.DictReader(lines):
            entries.append(RuleEntry(path.stem, row["rule"], cwes_in(row["cwe"]), built_in=True))
    return entries


def _read(source: Source) -> list[RuleEntry]:
    """Return the rows of a table with rule and cwe, or the items of a mapping of rules to CWEs."""
    from detectrank.readers.columns import cwe_column, optional_text
    from detectrank.readers.tables.header import has
    from detectrank.readers.tables.read import read_table

    if isinstance(source.frame, Mapping) and "rule" not in source.frame:
        entries = [RuleEntry("", str(rule), cwes_in(cwe)) for rule, cwe in source.frame.items()]
        for entry in entries:
            if not entry.cwes:
                raise InputError(f"the rule map has no CWE for {quoted(entry.rule)}", "Add one")
        return entries
    table = read_table(
        source, has(RULE, (*CWE, "category")), "the columns rule, and cwe or category"
    )
    rules = table.names(table.column(*RULE))
    categories = optional_text(table, "category")
    weaknesses = cwe_column(table, optional=table.find("category") is not None)
    rows = zip(optional_text(table, "tool"), rules, weaknesses, categories, strict=True)
    entries = [
        RuleEntry((tool or "").rstrip("."), rule, cwes, category=kind)
        for tool, rule, cwes, kind in rows
    ]
    for row, entry in enumerate(entries):
        if not (entry.cwes or entry.category):
            raise table.error("the rule has neither a CWE nor a category", "Add one", row)
    return entries
