"""A CycloneDX document in JSON that lists vulnerabilities, as many scanners can write."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cyclonedx import Bom, Vulnerability
from detectrank.readers.input_file import InputFile

_TRIAGE: dict[str | None, Triage] = {
    "exploitable": "confirmed",
    "not_affected": "false positive",  # as it is when the document is a key
    "false_positive": "false positive",
    "resolved": "fixed",
    "resolved_with_pedigree": "fixed",
}


def read(input_file: InputFile) -> list[ToolRun]:
    bom = Bom(input_file)
    findings = []
    for flaw in bom.vulnerabilities:
        severity = _severity(flaw)
        triage = _TRIAGE.get(flaw.analysis.state) if flaw.analysis else None
        status = status_of(triage) if triage else None
        aliases = flaw.aliases if flaw.references else ()
        for each in flaw.affects or (None,):
            package = bom.package(each.ref) if each else None
            findings.append(
                Finding(
                    flaw.id,
                    (),
                    severity,
                    status=status,
                    package=package,
                    aliases=aliases,
                    triage=triage,
                )
            )
    return [ToolRun(bom.tool.name, bom.tool.version, findings)]


def _severity(flaw: Vulnerability) -> str | None:
    """Return the rating by the advisory's own source, or else the first."""
    first, own = None, flaw.source and flaw.source.name
    for rating in flaw.ratings:
        if own and rating.severity and rating.source and rating.source.name == own:
            return rating.severity
        first = first or rating.severity
    return first
