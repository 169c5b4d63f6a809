"""SpotBugs' and FindBugs' XML, with or without the Find Security Bugs plug-in."""

from typing import Any

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number

_PRIORITIES = {"1": "high", "2": "medium", "3": "low", "4": "experimental"}  # its confidence
_PRIORITIES |= {"High": "high", "Normal": "medium", "Medium": "medium", "Low": "low"}
_RANKS = ((4, "scariest"), (9, "scary"), (14, "troubling"), (20, "of concern"))


def read(input_file: InputFile) -> list[ToolRun]:
    tool, findings, errors, classes = "SpotBugs", [], 0, None
    for each in input_file.elements("BugInstance", "Plugin", "Errors", "FindBugsSummary"):
        if each.tag == "BugInstance":
            findings.append(_finding(each))
        elif each.tag == "Errors":
            errors = len(each.findall("Error"))
        elif each.tag == "FindBugsSummary":
            classes = each.get("total_classes")
        elif each.get("id", "").endswith("findsecbugs") and each.get("enabled") != "false":
            tool = "SpotBugs with FindSecBugs"
    version, failed = input_file.root.attributes.get("version"), classes == "0" and not findings
    scanned = classes not in (None, "0")
    return [ToolRun(tool, version, findings, failed, [None] * errors, scanned=scanned)]


def _finding(bug: Any) -> Finding:
    # The bug's own line, else its method's or its class's. One of several is marked primary.
    lines = list(bug.iterchildren("SourceLine")) or bug.findall("Method/SourceLine")
    lines = lines or bug.findall("Class/SourceLine") or [{}]
    place = next((each for each in lines if each.get("primary") == "true"), lines[0])
    file = place.get("sourcepath")
    # The Maven plug-in's own layout has the class around the bug, and the line on it.
    if not file and (owner := next(iter(bug.findall("Class")), bug.getparent())).get("classname"):
        file = owner.get("classname", "").partition("$")[0].replace(".", "/") + ".java"
    rank = line_number(bug.get("rank"))
    return Finding(
        bug.get("type"),
        cwes_in(bug.get("cweid")),
        severity=next((word for most, word in _RANKS if rank and rank <= most), None),
        confidence=_PRIORITIES.get(bug.get("priority")),
        tags=(bug.get("category", ""), bug.get("abbrev", "")),
        file=file,
        line=line_number(place.get("start") or bug.get("lineNumber")),
        end_line=line_number(end) if (end := place.get("end")) != place.get("start") else None,
    )
