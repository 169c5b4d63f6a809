"""The key formats: how each is recognised, and which module reads it."""

import re
from collections.abc import Callable
from importlib import import_module

from detectrank.model.scan import Key
from detectrank.readers.input_file import InputFile
from detectrank.readers.registry import KeyFormat

_OWASP_HEADER = re.compile(r"(?i)\W*test name\W+category\W+real vulnerability")


def _reader(module: str) -> Callable[..., Key]:
    """Return the function `read` of a module here, which is loaded only when it is called."""
    return lambda *given: import_module(f"{__package__}.{module}").read(*given)


def _is_realvuln(file: InputFile) -> bool:
    return file.has("findings") and '"is_vulnerable"' in file.head


def _is_creddata(file: InputFile) -> bool:
    header = file.head[:1024].partition("\n")[0]
    return not file.opening and "GroundTruth" in header and "LineStart" in header


def _is_sard(file: InputFile) -> bool:
    return file.root.name == "container" or file.has("runs")


BUILT_IN = (
    KeyFormat("realvuln", "RealVuln ground-truth.json", _is_realvuln, _reader("realvuln")),
    KeyFormat(
        "ossf",
        "OpenSSF CVE Benchmark CVEs/*.json, before and after each patch",
        lambda file: file.has("CVE", "state"),
        _reader("ossf"),
    ),
    KeyFormat(
        "openvex", "OpenVEX", lambda file: file.has("@context", "statements"), _reader("openvex")
    ),
    KeyFormat(
        "cyclonedx-vex",
        "CycloneDX VEX in JSON",
        lambda file: file.has("bomFormat"),
        _reader("cyclonedx_vex"),
    ),
    KeyFormat("creddata", "CredData meta/*.csv", _is_creddata, _reader("creddata")),
    KeyFormat("sard", "NIST SARD and Juliet manifests, XML or SARIF", _is_sard, _reader("sard")),
    KeyFormat(
        "owasp",
        "OWASP Benchmark expectedresults-*.csv, for Java or Python",
        lambda file: _OWASP_HEADER.match(file.head),
        _reader("table"),
        read_grouped=_reader("table"),
    ),
    KeyFormat(  # the last, since it takes any table in order to say which columns are missing
        "table",
        "id, file, line, cwe and vulnerable; or url, advisory or resource; or a marked draft",
        lambda file: file.may_be_table,
        _reader("table"),
        read_grouped=_reader("table"),
    ),
)
