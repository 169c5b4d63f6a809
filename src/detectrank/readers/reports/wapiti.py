"""Wapiti's JSON and XML. Its anomalies and additionals are not claims of a weakness."""

import re

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import named_cwes
from detectrank.readers.input_file import InputFile, JsonObject, texts

_LEVELS = {"0": "info", "1": "low", "2": "medium", "3": "high", "4": "critical"}
_OLD_LEVELS = {"1": "high", "2": "medium", "3": "low"}
_OLD_VERSION = re.compile(r"[12]\.|3\.0\.[0-3](?!\d)")


class _Entry(JsonObject):
    path: str | None = None
    parameter: str | None = None
    level: int | str | None = None


class _Classification(JsonObject):
    ref: dict[str, str] | None = None


class _Infos(JsonObject):
    version: str = ""
    crawled_pages_nbr: int | None = None


class _Report(JsonObject):
    classifications: dict[str, _Classification]
    vulnerabilities: dict[str, list[_Entry]]
    infos: _Infos


def read(input_file: InputFile) -> list[ToolRun]:
    report = _from_xml(input_file) if input_file.opening == "<" else input_file.json(_Report)
    version = report.infos.version.removeprefix("Wapiti ") or None
    levels = _OLD_LEVELS if _OLD_VERSION.match(version or "") else _LEVELS
    findings = []
    for name, entries in report.vulnerabilities.items():
        cwes = named_cwes(" ".join(report.classifications.get(name, _Classification()).ref or ()))
        findings += [
            Finding(
                name,
                cwes,
                severity=levels.get(str(e.level)),
                url=e.path,
                parameter=e.parameter or None,
            )
            for e in entries
        ]
    return [ToolRun("Wapiti", version, findings, failed=report.infos.crawled_pages_nbr == 0)]


def _from_xml(input_file: InputFile) -> _Report:
    report = _Report({}, {}, _Infos())
    for each in input_file.elements("report_infos", "vulnerability"):
        if each.tag == "report_infos":
            infos = {info.get("name"): info.text or "" for info in each}
            pages = 0 if infos.get("crawledPages") == "0" else None
            report.infos = _Infos(infos.get("generatorVersion", ""), pages)
            continue
        titles = (title.text or "" for title in each.iterfind("references/reference/title"))
        report.classifications[each.get("name")] = _Classification(dict.fromkeys(titles, ""))
        report.vulnerabilities.setdefault(each.get("name"), []).extend(
            _Entry(entry.get("path"), entry.get("parameter"), entry.get("level"))
            for entry in map(texts, each.iterfind("entries/entry"))
        )
    return report
