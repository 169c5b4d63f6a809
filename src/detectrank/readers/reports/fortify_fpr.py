"""Fortify's FPR, a zip archive of the issues in audit.fvdl and their review in audit.xml."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import structs

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.scan import Finding, ToolRun
from detectrank.model.triage import Triage, status_of
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, line_number
from detectrank.readers.reports.fortify import VERDICTS, category_tags
from detectrank.readers.source import Source

_ANALYSIS_TAG = "87f2364f-dcd4-49e6-861d-f8d3f351686b"
_PRIORITIES = (("low", "medium"), ("high", "critical"))  # by impact, and then by likelihood
_SCALE = 5  # each figure runs from 0 to this
_UPPER_HALF = _SCALE / 2


def read(input_file: InputFile) -> list[ToolRun]:
    if input_file.opening == "<":
        return [_run(input_file, {})]
    with _archive(input_file.source) as archive:
        issues, audit = (
            _unpacked(input_file.source, archive, name) for name in ("audit.fvdl", "audit.xml")
        )
    if issues is None or issues.root.name != "FVDL":
        cause = "the audit.fvdl in this FPR is not Fortify's"
        raise input_file.source.error(cause, "Use the file as the tool wrote it")
    return [_run(issues, dict(_reviews(audit)) if audit else {})]


@contextmanager
def _archive(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with source.stream() as stream:
            yield zipfile.ZipFile(stream)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        cause = "Fortify's FPR is truncated, damaged or encrypted"
        raise source.error(cause, "Copy the whole file again") from None


def _path_of(name: str, archive: zipfile.ZipFile) -> str | None:
    paths = (path for path in archive.namelist() if path.rpartition("/")[2] == name)
    return min(paths, key=len, default=None)


def _unpacked(source: Source, archive: zipfile.ZipFile, name: str) -> InputFile | None:
    if (path := _path_of(name, archive)) is None:
        return None
    size = archive.getinfo(path).file_size
    limits.FILE_SIZE.check(size, source.label)
    limits.check_expansion(size, source.size, source.label)
    with archive.open(path) as stream:
        return InputFile(Source(f"{source.label}, {name}", content=stream.read(size)))


def _reviews(audit: InputFile) -> Iterator[tuple[str, Triage | None]]:
    for issue in audit.elements("Issue"):
        verdict = VERDICTS.get(issue.findtext(f"{{*}}Tag[@id='{_ANALYSIS_TAG}']/{{*}}Value"))
        is_suppressed = issue.get("suppressed") == "true"
        yield issue.get("instanceId"), verdict or ("dismissed" if is_suppressed else None)


def _run(fvdl: InputFile, reviews: dict[str, Triage | None]) -> ToolRun:
    issues, rules, facts, errors = [], {}, {}, 0
    names = "Vulnerability", "RuleInfo", "Errors", "EngineVersion", "NumberFiles"
    for each in fvdl.elements(*names):
        name = each.tag.rpartition("}")[2]
        if name == "Vulnerability":
            review = reviews.get(each.findtext("{*}InstanceInfo/{*}InstanceID"))
            own = _groups(each.find("{*}InstanceInfo"))
            own["Confidence"] = each.findtext("{*}InstanceInfo/{*}Confidence")
            issues.append((each.findtext("{*}ClassInfo/{*}ClassID"), own, _finding(each, review)))
        elif name == "RuleInfo":
            rules = {rule.get("id"): _groups(rule) for rule in each}
        elif name == "Errors":
            errors = len(each.findall("{*}Error"))
        else:
            facts[name] = each.text
    findings = [_graded(finding, rules.get(rule, {}) | own) for rule, own, finding in issues]
    failed = facts.get("NumberFiles") == "0"
    version = facts.get("EngineVersion")
    return ToolRun("Fortify", version, findings, failed, [None] * errors, scanned=not failed)


def _groups(holder: Any) -> dict[str, str]:
    groups = () if holder is None else holder.iterfind("{*}MetaInfo/{*}Group")
    wanted = ("altcategoryCWE", "Impact", "Accuracy", "Probability")
    return {group.get("name"): group.text or "" for group in groups if group.get("name") in wanted}


def _graded(finding: Finding, about: dict[str, str]) -> Finding:
    """Return a finding with its rule's CWEs, and its place in Fortify's priority order."""
    try:
        impact, accuracy, confidence, probability = (
            float(about[name]) for name in ("Impact", "Accuracy", "Confidence", "Probability")
        )
        likelihood = accuracy * confidence * probability / _SCALE**2
        priority = _PRIORITIES[impact >= _UPPER_HALF][likelihood >= _UPPER_HALF]
    except (KeyError, TypeError, ValueError):
        priority = None
    cwes = cwes_in(" ".join(about.get("altcategoryCWE", "").split()).replace(" ID ", "-"))
    return structs.replace(finding, cwes=cwes, severity=priority)


def _finding(issue: Any, triage: Triage | None) -> Finding:
    names = (issue.findtext(f"{{*}}ClassInfo/{{*}}{name}") for name in ("Type", "Subtype"))
    category = ": ".join(filter(None, names))
    tags = category_tags(category)
    if category == "Obsolete: Deprecated by ESAPI":  # which also covers weak random numbers
        calls = issue.iterfind(".//{*}Def[@key='PrimaryCall.name']")
        if any(call.get("value", "").startswith(("random()", "next")) for call in calls):
            tags = ("Insecure Randomness", *tags)
    trace = issue.findall(
        "{*}AnalysisInfo/{*}Unified/{*}Trace/{*}Primary/{*}Entry/{*}Node/*[@path]"
    )
    marked = [place for place in trace if place.getparent().get("isDefault") == "true"]
    function = issue.find(".//{*}FunctionDeclarationSourceLocation")
    home = None if function is None else function.get("path")
    place: Any = next(iter(marked or trace[-1:]), {"path": home})
    sink = None
    if home and home != place.get("path"):  # a flow that leaves the function's file
        sink = place.get("path"), line_number(place.get("line"))
        place = next((each for each in trace if each.get("path") == home), {"path": home})
    line, end = line_number(place.get("line")), line_number(place.get("lineEnd"))
    return Finding(
        category or None,
        tags=tags,
        status=status_of(triage),
        file=place.get("path"),
        line=line,
        sink=sink,
        triage=triage,
        end_line=None if end == line else end,
    )
