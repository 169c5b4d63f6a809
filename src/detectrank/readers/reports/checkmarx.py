"""Checkmarx CxSAST's XML. A result is a flow, which matches a case at its start or its end."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number, texts

_NOT_EXPLOITABLE = "1"
_STATES: dict[str, Triage] = {"2": "confirmed", "3": "confirmed"}  # 3 is urgent


def read(input_file: InputFile) -> list[ToolRun]:
    findings = []
    for result in input_file.elements("Result"):
        query, sink = result.getparent(), None
        for last in map(texts, list(result.iter("PathNode"))[-1:]):
            if last.get("FileName"):
                sink = last["FileName"], line_number(last.get("Line"))
        dismissed = result.get("FalsePositive") == "True" or result.get("state") == _NOT_EXPLOITABLE
        findings.append(
            Finding(
                query.get("name"),
                cwes_in(query.get("cweId")),
                severity=result.get("Severity") or query.get("Severity"),
                status="suppressed" if dismissed else None,
                file=result.get("FileName"),
                line=line_number(result.get("Line")),
                sink=sink,
                triage="false positive" if dismissed else _STATES.get(result.get("state")),
            )
        )
    scan = input_file.root.attributes
    return [
        ToolRun(
            "Checkmarx", scan.get("CheckmarxVersion"), findings, scan.get("FilesScanned") == "0"
        )
    ]
