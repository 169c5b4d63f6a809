"""JSON readers beside json.load: Coverity, Checkmarx One, and dependency and other scanners.

Each report is a real one from the reference data, grown to 100,000 findings on new packages and
files. It keeps every field of the original, with long texts and lists cut short.
"""

import gzip
import json
import random
import time

from benchmarks.harness import SHARED, Cost, Row
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import open_source

FINDINGS = 100_000
EACH = 10  # findings in one package or file

# For each report, the path to the list that is grown, and the texts in an item that must differ
# between packages or files.
REPORTS = {
    "Coverity": ("scanners/more-formats/coverity.json", ["issues"], "QeCQIf"),
    "Checkmarx One": ("scanners/more-formats/checkmarx-one.json", ["results"], "Lesson3"),
    "Grype": ("packages/simulated/grype.json", ["matches"], "example-mail"),
    "Trivy, packages": (
        "packages/formats/trivy.json",
        ["Results", 0, "Vulnerabilities"],
        "catalina",
    ),
    "OSV-Scanner": ("packages/formats/osv-scanner.json.gz", ["results", 0, "packages"], "guzzle"),
    "pip-audit": ("packages/formats/pip-audit.json", ["dependencies"], "aiohttp"),
    "npm audit 6": ("packages/formats/npm-audit-6.json", ["advisories"], "negotiator"),
    "npm audit 7": ("packages/formats/npm-audit-7.json", ["vulnerabilities"], "undici-"),
    "Snyk": ("packages/formats/snyk-all-projects.json", [0, "vulnerabilities"], "guava"),
    "CycloneDX": ("packages/formats/cyclonedx-trivy.json.gz", ["vulnerabilities"], "login@"),
    "Dependency-Check": (None, ["dependencies"], "log4j"),
    "TruffleHog": ("secrets/formats/trufflehog-git.jsonl", [], "keys"),
    "detect-secrets": ("secrets/planted/detect-secrets.json", ["results"], "billing"),
    "ggshield": ("secrets/formats/ggshield.json", ["scans"], "settings"),
    "Checkov": ("infrastructure/formats/checkov.json", ["results", "failed_checks"], "gcs"),
    "KICS": ("infrastructure/formats/kics.json", ["queries", 1, "files"], "terraform"),
    "tfsec": ("infrastructure/formats/tfsec.json", ["results"], "modules"),
    "Trivy, configuration": (
        "infrastructure/formats/trivy-config.json",
        ["Results", 0, "Misconfigurations"],
        "credentials",
    ),
}
# The reference data has Dependency-Check only in XML, so this follows the template of its JSON.
_FLAW = {
    "source": "NVD",
    "name": "CVE-2099-1",
    "severity": "LOW",
    "cvssv3": {"baseScore": 3.7, "attackVector": "NETWORK", "attackComplexity": "HIGH"},
    "cwes": ["CWE-295"],
    "description": "A simulated advisory. " * 5,
    "references": [{"source": "MISC", "url": "https://example.test/1", "name": "A reference"}],
    "vulnerableSoftware": [{"software": {"id": "cpe:2.3:a:example:log4j:*:*:*:*:*:*:*:*"}}],
}
_JAR = {"fileName": "log4j.jar", "packages": [{"id": "pkg:maven/example/log4j@2.1"}]}
_DEPENDENCY_CHECK = {
    "reportSchema": "1.1",
    "scanInfo": {},
    "dependencies": [_JAR | {"vulnerabilities": [_FLAW] * EACH}],
}


def run(folder, seed, findings=FINDINGS):
    if not (SHARED / "reference").is_dir():
        return
    for name, (sample, path, word) in REPORTS.items():
        report = folder / "report.json"
        found = _write(report, _sample(sample), path, word, findings, random.Random(seed))

        def load(report=report, is_lines=not path):
            with report.open() as file:
                return [json.loads(line) for line in file] if is_lines else json.load(file)

        ours = _cpu(lambda report=report: read_report(open_source(report)))
        work = f"read {found:,} findings of {name}, {report.stat().st_size / 10**6:.0f} MB"
        yield Row(work, ours, "json.load", _cpu(load), 1)


def _cpu(work):
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return Cost(min(times))


def _sample(name):
    if name is None:
        return json.loads(json.dumps(_DEPENDENCY_CHECK))
    content = (SHARED / "reference" / name).read_bytes()
    content = gzip.decompress(content) if name.endswith(".gz") else content
    return json.loads(content.splitlines()[0] if name.endswith(".jsonl") else content)


def _write(report, document, path, word, findings, rng):
    """Write the document with one of its items repeated, and return how many findings it has."""
    holder = document
    for step in path[:-1]:
        holder = holder[step]
    items = holder[path[-1]] if path else [document]
    is_map = isinstance(items, dict)
    texts = [json.dumps({k: _short(v)})[1:-1] for k, v in items.items()] if is_map else []
    texts = texts or [json.dumps(_short(each)) for each in items]
    item = next(each for each in texts if word.rstrip("-") in each and '"via": ["' not in each)
    if path:
        holder[path[-1]] = "GROWN"
    around = "{%s}" if is_map else "[%s]"

    def write(times, share):
        names = [f"p{rng.getrandbits(40):x}-{word}" for _ in range(times // share + 1)]
        made = (item.replace(word.rstrip("-"), names[n // share]) for n in range(times))
        made = (each.replace("CVE-20", f"CVE-{n % 9973}") for n, each in enumerate(made))
        if is_map:
            made = (f'"{n}-{each[1:]}' for n, each in enumerate(made))
        body = around % ",\n".join(made) if path else "\n".join(made)
        report.write_text(json.dumps(document).replace('"GROWN"', body) if path else body)
        return len(read_report(open_source(report))[0].findings)

    in_each = write(2, 1) - write(1, 1)
    return write(findings // in_each, max(EACH // in_each, 1))


def _short(value):
    if isinstance(value, dict):
        kept = {"vulnerabilities", "vulns", "groups"}
        return {k: list(map(_short, v)) if k in kept else _short(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_short(each) for each in value[:3]]
    return value[:200] if isinstance(value, str) else value
