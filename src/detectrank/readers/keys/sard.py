"""The manifests of NIST's Software Assurance Reference Dataset (SARD) and its Juliet suites."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from detectrank.model.scan import Case, Key
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number
from detectrank.readers.reports.sarif import artifact_path
from detectrank.readers.reports.sarif_objects import Log, Region, Result
from detectrank.readers.reports.sarif_rules import RunRules
from detectrank.readers.source import Source

_JULIET_FILE = re.compile(r"(?:^|/)CWE\d+_[^/]*$")
_TOYOTA_FILE = re.compile(r"wo?_Defects")
_STRAY_END = re.compile(rb"(</testcase>\s*)</testcase>")


class _Place(NamedTuple):
    file: str
    line: int | None
    end_line: int | None = None


_Entry = tuple[list[_Place], tuple[int, ...], bool]  # a flaw or a fix: places, CWEs, vulnerable


def read(input_file: InputFile) -> Key:
    """Return a case for each flaw, named after its last place, and a safe one for each fix."""
    cases: dict[str, Case] = {}
    other_places: dict[Case, None] = {}
    by_name = True
    for places, cwes, vulnerable in (_xml if input_file.opening == "<" else _sarif)(input_file):
        by_name = by_name and all("/" not in place.file for place in places)
        if cwes and places:
            *others, last = dict.fromkeys(places)
            name = f"{last.file}:{last.line or 0}:CWE-{cwes[0]}{'' if vulnerable else ':fix'}"
            case = Case(name, vulnerable, f"CWE-{cwes[0]}", cwes, *last, project="SARD")
            cases.setdefault(name, case)
            other_places |= {structs.replace(case, **place._asdict()): None for place in others}
    return Key(
        input_file.source.name,
        list(cases.values()),
        by_file_name=by_name,
        other_places=list(other_places),
        one_line_each=True,
    )


def _xml(input_file: InputFile) -> Iterator[_Entry]:
    for test in _without_stray_ends(input_file).elements("testcase"):
        marks = list(test.iter("flaw", "mixed", "fix"))
        of_test = cwes_in([mark.get("name") for mark in marks])  # a fix need not name its weakness
        entries: dict[object, _Entry] = {}
        for mark in marks:
            if file := mark.getparent().get("path"):
                place = _Place(file, line_number(mark.get("line")))
                cwes = cwes_in(mark.get("name")) or of_test
                vulnerable = mark.tag != "fix"
                # Each of Juliet's test cases has one flaw.
                owner = cwes if vulnerable and _JULIET_FILE.search(file) else len(entries)
                entries.setdefault(owner, ([], cwes, vulnerable))[0].append(place)
        yield from entries.values()


def _without_stray_ends(input_file: InputFile) -> InputFile:
    """Juliet's Java manifest is reported to close a test case twice."""
    if not _STRAY_END.search(input_file.content):
        return input_file
    mended = _STRAY_END.sub(rb"\1", bytes(input_file.content))
    return InputFile(Source(input_file.source.label, content=codecs.BOM_UTF8 + mended))


def _sarif(input_file: InputFile) -> Iterator[_Entry]:
    # A suite has a manifest in each test's folder, and its paths start there.
    folder = Path(input_file.source.label).parent.name
    start = f"{folder}/" if re.fullmatch(r"\d+-v[\d.]+", folder) else ""
    for run in input_file.json(Log[Result]).runs or ():
        if run.properties is None or run.properties.state not in ("bad", "good", "mixed"):
            cause = "this SARIF is a scanner's report and not a SARD manifest"
            raise input_file.source.error(cause, "detectrank key draft makes a key from reports")
        rules = RunRules(run)
        for result in run.results or ():
            vulnerable = run.properties.state != "good" and result.kind != "pass"
            cwes, places = rules.finding_of(result).cwes, []
            for place in (each.physical_location for each in result.locations or ()):
                if place and (file := artifact_path(run, place.artifact_location)):
                    lines = place.region or Region()
                    places.append(_Place(start + file, lines.start_line, lines.end_line))
            if places and _is_one_flaw(places, run.properties.state):
                yield places, cwes, vulnerable
            else:
                yield from (([place], cwes, vulnerable) for place in places)


def _is_one_flaw(places: list[_Place], state: str | None) -> bool:
    """Tell a source and a sink from a list of separate flaws, as the Toyota suite writes them."""
    if _TOYOTA_FILE.search(places[0].file):
        return False
    return state == "mixed" or len(places) <= 2 or bool(_JULIET_FILE.search(places[0].file))
