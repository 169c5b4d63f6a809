"""A CVE of the OpenSSF CVE Benchmark: a flaw before its patch, and its files after it."""

from msgspec import field, structs

from detectrank.model.scan import NO_CATEGORY, Case, Key
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import CamelCaseObject, InputFile


class _Location(CamelCaseObject):
    file: str
    line: int


class _Weakness(CamelCaseObject):
    location: _Location


class _Commit(CamelCaseObject):
    weaknesses: tuple[_Weakness, ...] = ()


class _Cve(CamelCaseObject):
    name: str = field(name="CVE")
    cwes: tuple[str, ...] = field(default=(), name="CWEs")
    state: str = ""
    pre_patch: _Commit | None = None
    post_patch: _Commit | None = None


def read(input_file: InputFile) -> Key:
    """Return the projects CVE-pre and CVE-post. The benchmark gives no lines for the second."""
    cve = input_file.json(_Cve)
    places = [each.location for each in (cve.pre_patch or _Commit()).weaknesses]
    if not (cve.state == "PUBLISHED" and places and cve.post_patch) or cve.post_patch.weaknesses:
        cause = "the CVE is not complete: published, with a weakness that its patch removes"
        raise input_file.source.error(cause, "Leave it out, as the benchmark's own tools do")
    cwes = cwes_in(cve.cwes)
    kind = f"CWE-{cwes[0]}" if cwes else NO_CATEGORY
    flaw = Case(cve.name, True, kind, cwes, project=f"{cve.name}-pre")
    fix = Case(f"{cve.name}:fix", False, kind, cwes, project=f"{cve.name}-post")
    before = [structs.replace(flaw, file=at.file, line=at.line) for at in places]
    after = [structs.replace(fix, file=file) for file in dict.fromkeys(at.file for at in places)]
    return Key(input_file.source.name, [before[0], after[0]], other_places=before[1:] + after[1:])
