"""Small reports and keys for the tests of the scanner side."""

import json
from collections import Counter
from pathlib import Path

import detectrank
from detectrank.api.inputs import refuse_blocking, sentences
from detectrank.evidence.scans.matched import match_reports
from detectrank.evidence.scans.reports import open_reports
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import open_source

EXAMPLE = Path(detectrank.__file__).parent / "examples/scanners"
KEY_HEADER = "id,file,line,cwe,vulnerable\n"


def result(file, line, cwe, **more):
    place = {"artifactLocation": {"uri": file}, "region": {"startLine": line}}
    about = {"properties": {"cwe": cwe}} if cwe else {}
    return {"ruleId": f"R{cwe}", "locations": [{"physicalLocation": place}], **about, **more}


def sarif(*results, tool="Scan", version=None, rules=(), **run):
    """Return a SARIF log. A result is given whole, or as (file, line, CWE)."""
    driver = {"name": tool, "version": version, "rules": rules}
    results = [each if isinstance(each, dict) else result(*each) for each in results]
    return json.dumps(
        {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results, **run}]}
    )


def read(path):
    (run,) = read_report(open_source(path))
    return run


def score(reports, truth, group=None, **options):
    scored, _, _ = match_reports(open_reports(reports, None), {"truth": truth, **options}, group)
    if not options.get("accept_unmatched"):
        refuse_blocking(problem for scan in scored.scans for problem in scan.problems)
    return scored


def problems(scan):
    return sentences(scan.problems)


def flagged(scored, tool=0, setting=0):
    flags = scored.scans[tool].settings[setting].flagged
    return [case.id for case, flag in zip(scored.cases, flags, strict=True) if flag]


def fates(scored):
    return [entry.fate for entry in scored.scans[0].ledger]


def counts(scored, tool=0):
    setting = scored.scans[tool].settings[0]
    cells = Counter(zip((case.vulnerable for case in scored.cases), setting.flagged, strict=True))
    return {
        "tp": cells[True, True],
        "fp": cells[False, True] + setting.stray_alarms,
        "fn": cells[True, False],
        "tn": cells[False, False],
    }
