"""PMD's ``-f xml``."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, line_number

_PRIORITIES = {"1": "high", "2": "medium high", "3": "medium", "4": "medium low", "5": "low"}


def read(input_file: InputFile) -> list[ToolRun]:
    findings, errors = [], []
    for each in input_file.elements("violation", "suppressedviolation", "error", "configerror"):
        if each.tag.endswith("error"):
            errors.append(each.get("filename"))
        elif each.tag.endswith("suppressedviolation"):
            findings.append(Finding(status="suppressed", file=each.get("filename")))
        else:
            findings.append(
                Finding(
                    each.get("rule"),
                    severity=_PRIORITIES.get(each.get("priority")),
                    file=each.getparent().get("name"),
                    line=line_number(each.get("beginline")),
                    end_line=line_number(each.get("endline")),
                )
            )
    return [ToolRun("PMD", input_file.root.attributes.get("version"), findings, errors=errors)]
