"""Burp Suite's XML export of issues. The rule is the number of the issue's type."""

import re

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import named_cwes
from detectrank.readers.input_file import InputFile, texts

_PARAMETER = re.compile(r" \[(\S+) (?:\w+ )?(?:parameter|cookie|HTTP header)\]$")


def read(input_file: InputFile) -> list[ToolRun]:
    findings = []
    for issue in input_file.elements("issue"):
        text = texts(issue)
        named = _PARAMETER.search(text.get("location", ""))
        is_wrong = text.get("severity") == "False positive"
        findings.append(
            Finding(
                text.get("type"),
                named_cwes(text.get("vulnerabilityClassifications", "")),
                severity=text.get("severity"),
                confidence=text.get("confidence"),
                tags=(text.get("name", ""),),
                status="suppressed" if is_wrong else None,
                triage="false positive" if is_wrong else None,
                url=text.get("host", "") + text.get("path", "") or None,
                parameter=named[1] if named else None,
            )
        )
    return [ToolRun("Burp Suite", input_file.root.attributes.get("burpVersion"), findings)]
