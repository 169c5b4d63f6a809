"""Veracode's detailed XML report: static, dynamic and manual flaws, and vulnerable components."""

from collections.abc import Iterator
from typing import Any

from detectrank.model.scan import BESIDE_CODE, Finding, Package, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number
from detectrank.readers.packages import ecosystem_of

_SEVERITIES = dict(
    zip("012345", ("informational", "very low", "low", "medium", "high", "very high"), strict=True)
)
_GONE: dict[str, Triage] = {"Fixed": "fixed", "Cannot Reproduce": "removed"}
_FALSE_POSITIVE = "Potential False Positive"


def read(input_file: InputFile) -> list[ToolRun]:
    findings, version = [], None
    for each in input_file.elements("flaw", "component", "static-analysis"):
        if each.tag.endswith("flaw"):
            findings.append(_flaw(each))
        elif each.tag.endswith("component"):
            findings += _advisories(each)
        else:
            version = each.get("engine_version")
    return [ToolRun("Veracode", version, findings)]


def _flaw(flaw: Any) -> Finding:
    triage = _GONE.get(flaw.get("remediation_status"))
    if not triage and flaw.get("mitigation_status") == "accepted":  # others are only proposed
        triage = _mitigation(flaw)
    name = flaw.get("sourcefile")
    return Finding(
        flaw.get("categoryname"),
        cwes_in(flaw.get("cweid")),
        severity=_SEVERITIES.get(flaw.get("severity")),
        status=status_of(triage),
        file=flaw.get("sourcefilepath", "") + name if name else None,
        line=line_number(flaw.get("line")),
        url=flaw.get("url") or None,
        parameter=flaw.get("vuln_parameter") or None,
        triage=triage,
    )


def _mitigation(flaw: Any) -> Triage:
    """Return what an accepted mitigation says: its status, or else the last proposal."""
    steps = sorted(flaw.iter("{*}mitigation"), key=lambda step: step.get("date", ""))
    actions = (step.get("action", "") for step in reversed(steps))
    proposals = (each for each in actions if each.startswith(("Mitigate", _FALSE_POSITIVE)))
    said = flaw.get("remediation_status"), next(proposals, None)
    return "false positive" if _FALSE_POSITIVE in said else "dismissed"


def _advisories(component: Any) -> Iterator[Finding]:
    package = _package(component)
    for each in component.iter("{*}vulnerability"):
        triage = _mitigation(each) if each.get("mitigation") == "true" else None
        yield Finding(
            each.get("cve_id"),
            cwes_in(each.get("cwe_id")),
            severity=_SEVERITIES.get(each.get("severity")),
            tags=(BESIDE_CODE,),
            status=status_of(triage),
            package=package,
            triage=triage,
        )


def _package(component: Any) -> Package:
    kind, group, name = f"{component.get('library_id', '')}::".split(":")[:3]
    version, library = component.get("version") or None, component.get("library", "")
    if kind == "maven" and name:
        return Package(f"{group}:{name}", version, "maven")
    return Package(library or component.get("file_name", ""), version, ecosystem_of(kind))
