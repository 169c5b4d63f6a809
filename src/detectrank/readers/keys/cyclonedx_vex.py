"""A CycloneDX document in JSON whose vulnerabilities have been analysed."""

from collections.abc import Iterator

from msgspec import structs

from detectrank.errors import quoted
from detectrank.model.scan import ANY_PACKAGE, Key, Package
from detectrank.readers.cyclonedx import Bom, Vulnerability
from detectrank.readers.input_file import InputFile
from detectrank.readers.keys.vex import Statement, key_of
from detectrank.readers.source import Source

_VERDICTS: dict[str | None, bool] = {
    "exploitable": True,
    **dict.fromkeys(
        ("not_affected", "false_positive", "resolved", "resolved_with_pedigree"), False
    ),
}


def read(input_file: InputFile) -> Key:
    bom, source = Bom(input_file), input_file.source
    return key_of(
        (one for each in bom.vulnerabilities for one in _statements(each, bom, source)), source
    )


def _statements(flaw: Vulnerability, bom: Bom, source: Source) -> Iterator[Statement]:
    names = (flaw.id, *flaw.aliases)
    verdict = _VERDICTS.get(flaw.analysis.state) if flaw.analysis else None
    if not flaw.affects:
        raise source.error(f"{quoted(flaw.id)} names no component", "Add what it affects")
    for each in flaw.affects:
        if bom.is_image(each.ref):
            yield Statement(Package(ANY_PACKAGE), names, verdict)
            continue
        package = bom.package(each.ref)
        if package.version or not each.versions:
            own = [one.status for one in each.versions if one.version == package.version]
            yield Statement(package, names, False if "unaffected" in own else verdict)
            continue
        for one in each.versions:
            if one.version is None:
                cause = (
                    f"{quoted(flaw.id)} is given for a range of versions of {quoted(package.name)}"
                )
                raise source.error(cause, "Give that component the version that was scanned")
            said = {"affected": verdict, "unaffected": False}.get(one.status)
            yield Statement(structs.replace(package, version=one.version), names, said)
