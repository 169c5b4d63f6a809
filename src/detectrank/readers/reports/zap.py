"""ZAP's traditional XML and JSON reports, and the flat list of alerts that its API gives."""

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject, texts

_RISKS = {"0": "informational", "1": "low", "2": "medium", "3": "high"}
_CONFIDENCES = {"0": "False Positive", "1": "low", "2": "medium", "3": "high", "4": "confirmed"}


class _Instance(JsonObject):
    uri: str | None = None
    param: str | None = None


class _Alert(JsonObject):
    pluginid: str | int | None = None
    cweid: str | int | None = None
    riskcode: str | int | None = None
    confidence: str | int | None = None
    instances: tuple[_Instance, ...] = ()
    # The flat list's names:
    plugin: str | int | None = field(default=None, name="pluginId")
    risk: str | None = None
    url: str | None = None
    param: str | None = None


class _Site(JsonObject):
    alerts: tuple[_Alert, ...] = ()


class _Report(JsonObject):
    version: str | None = field(default=None, name="@version")
    site: tuple[_Site, ...] | _Site | None = None
    vulnerabilities: tuple[_Alert, ...] = ()
    alerts: tuple[_Alert, ...] = ()


def read(input_file: InputFile) -> list[ToolRun]:
    report = _from_xml(input_file) if input_file.opening == "<" else input_file.json(_Report)
    sites = [report.site] if isinstance(report.site, _Site) else report.site or ()
    alerts = (*report.vulnerabilities, *report.alerts, *(a for site in sites for a in site.alerts))
    findings = [finding for alert in alerts for finding in _findings(alert)]
    return [ToolRun("ZAP", report.version, findings, failed=report.site == ())]


def _from_xml(input_file: InputFile) -> _Report:
    alerts, sites = [], 0
    for item in input_file.elements("alertitem", "site"):
        if item.tag == "site":
            sites += 1
            continue
        text = texts(item)
        places = list(map(texts, item.iter("instance"))) or [text]
        instances = tuple(_Instance(place.get("uri"), place.get("param")) for place in places)
        plugin, cwe, risk, confidence = map(
            text.get, ("pluginid", "cweid", "riskcode", "confidence")
        )
        alerts.append(_Alert(plugin, cwe, risk, confidence, instances))
    return _Report(input_file.root.attributes.get("version"), _Site(tuple(alerts)) if sites else ())


def _findings(alert: _Alert) -> list[Finding]:
    confidence = _CONFIDENCES.get(str(alert.confidence), str(alert.confidence or ""))
    rule, cwes = str(alert.pluginid or alert.plugin or "") or None, cwes_in(alert.cweid)
    severity = alert.risk or _RISKS.get(str(alert.riskcode))
    status = "suppressed" if confidence == "False Positive" else None
    return [
        Finding(
            rule,
            cwes,
            severity=severity,
            confidence=confidence or None,
            status=status,
            triage="false positive" if status else None,
            url=each.uri,
            parameter=each.param or None,
        )
        for each in alert.instances or [_Instance(alert.url, alert.param)]
    ]
