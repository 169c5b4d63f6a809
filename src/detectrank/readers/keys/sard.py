"""The manifests of NIST's Software Assurance Reference Dataset (SARD) and its Juliet suites."""

import re
from collections.abc import Iterator
from pathlib import Path

from detectrank.model.scan import Case, Key
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number
from detectrank.readers.reports.sarif import artifact_path
from detectrank.readers.reports.sarif_objects import Log, Region, Result
from detectrank.readers.reports.sarif_rules import RunRules

_Annotation = tuple[
    str, int | None, int | None, tuple[int, ...], bool
]  # file, lines, CWEs, vulnerable


def read(input_file: InputFile) -> Key:
    """Return a case for each flaw, and a safe one for each fix."""
    marks = dict.fromkeys(_xml(input_file) if input_file.opening == "<" else _sarif(input_file))
    cases: dict[str, Case] = {}
    for file, line, end, cwes, vulnerable in marks:
        if cwes:
            name = f"{file}:{line or 0}:CWE-{cwes[0]}{'' if vulnerable else ':fix'}"
            cases.setdefault(
                name,
                Case(name, vulnerable, f"CWE-{cwes[0]}", cwes, file, line, end, project="SARD"),
            )
    by_name = all("/" not in file for file, *_ in marks)
    return Key(input_file.source.name, list(cases.values()), by_file_name=by_name)


def _xml(input_file: InputFile) -> Iterator[_Annotation]:
    for test in input_file.elements("testcase"):
        marks = list(test.iter("flaw", "mixed", "fix"))
        of_test = cwes_in([mark.get("name") for mark in marks])  # a fix need not name its weakness
        for mark in marks:
            if file := mark.getparent().get("path"):
                line = line_number(mark.get("line"))
                yield file, line, None, cwes_in(mark.get("name")) or of_test, mark.tag != "fix"


def _sarif(input_file: InputFile) -> Iterator[_Annotation]:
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
            for place in (each.physical_location for each in result.locations or ()):
                if place and (file := artifact_path(run, place.artifact_location)):
                    lines = place.region or Region()
                    cwes = rules.finding_of(result).cwes
                    yield start + file, lines.start_line, lines.end_line, cwes, vulnerable
