"""Fortify's XML report. It has no CWEs, and its template may list only some of the issues."""

import re
from typing import Any

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.input_file import InputFile, line_number, texts

# The values of the tag Analysis that settle an issue.
VERDICTS: dict[str | None, Triage] = {"Exploitable": "confirmed", "Not an Issue": "false positive"}
_VERSION = re.compile(r"Engine\sversion:\s*([\d.]+)")
_PLACEHOLDER = re.compile(r"\$[A-Z_]+\$")


def read(input_file: InputFile) -> list[ToolRun]:
    findings: dict[object, Finding] = {}  # several sections may list one issue
    of_all: list[int] = []
    of_some = [0]
    for each in input_file.elements("Issue", "IssueListing"):
        if each.tag == "Issue":
            findings[each.get("iid") or len(findings)] = _finding(each)
        elif groups := each.findall("Chart/GroupingSection"):
            counts = of_some if (each.findtext("Refinement") or "").strip() else of_all
            counts.append(sum(line_number(group.get("count")) or 0 for group in groups))
    total = min(of_all, default=max(of_some))  # a chart by standard counts some issues twice
    if not findings and (total or _PLACEHOLDER.search(input_file.head)):
        cause = "this Fortify report is a summary or a template, which lists no issues"
        raise input_file.source.error(cause, "Give the scan's FPR file")
    version = _VERSION.search(input_file.head)
    return [ToolRun("Fortify", version[1] if version else None, [*findings.values()], total=total)]


def category_tags(category: str) -> tuple[str, ...]:
    """Return the names that a rule map may use for "Type: Subtype", the narrower first."""
    return category, category.partition(": ")[0]


def _finding(issue: Any) -> Finding:
    text = texts(issue)
    place = next(map(texts, issue.iterchildren("Primary")), {})
    tags = {tag.get("Name"): tag.get("Value") for tag in map(texts, issue.iterchildren("Tag"))}
    triage = VERDICTS.get(tags.get("Analysis"))
    return Finding(
        text.get("Category"),
        severity=text.get("Friority") or text.get("Folder"),
        tags=category_tags(text.get("Category", "")),
        status=status_of(triage),
        file=place.get("FilePath") or place.get("FileName"),
        line=line_number(place.get("LineStart")),
        triage=triage,
    )
