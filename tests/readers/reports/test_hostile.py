"""Damaged and hostile files give a result or one clear line."""

import json
import random

import pytest

from detectrank import InputError, limits
from tests.readers.keys.samples import JULIET
from tests.readers.reports.damage import mutated, outcome
from tests.readers.reports.samples import KEY, SAMPLES
from tests.scanning import EXAMPLE, read, result, sarif

OWASP = "test name,real vulnerability,cwe,identified by tool\nBenchmarkTest00001,true,89,true\n"
ENTRY = {"id": "1", "is_vulnerable": True, "file": "a.py", "acceptable_cwes": ["CWE-89"]}
KEYS = {
    "table": KEY,
    "owasp": OWASP,
    "juliet": JULIET,
    "sard": sarif(result("a.py", 7, 89), properties={"state": "bad"}),
    "realvuln": json.dumps({"findings": [ENTRY | {"location": {"start_line": 7, "end_line": 9}}]}),
}
REPORTS = {name: sample[0] for name, sample in SAMPLES.items()}
REPORTS |= {"scorecard": OWASP, "real sarif": (EXAMPLE / "bandit.sarif").read_text()}


@pytest.mark.parametrize("name", REPORTS)
def test_a_mutated_report_is_read_or_refused(write, name, rounds=25):
    pick, key = random.Random(name), write("key.csv", OWASP if name == "scorecard" else KEY)
    for _ in range(rounds):
        said = outcome(write("report", mutated(REPORTS[name], pick)), key)
        assert "\n" not in said.strip()
        assert "hunter2" not in said or name == "findings-table"  # whose cells may slip a column


@pytest.mark.parametrize("name", KEYS)
def test_a_mutated_key_is_read_or_refused(write, name, rounds=40):
    pick, report = random.Random(name), write("report", REPORTS["sarif"])
    for _ in range(rounds):
        assert "\n" not in outcome(report, write("key", mutated(KEYS[name], pick))).strip()


@pytest.mark.parametrize(
    "declaration",
    ['<!ENTITY e SYSTEM "{uri}">', '<!ENTITY % p SYSTEM "{uri}">%p;', '<!ENTITY e "hunter2">'],
)
def test_xml_entities_are_refused(write, declaration):
    doctype = declaration.format(uri=write("secret.txt", "hunter2").as_uri())
    with pytest.raises(InputError, match="declares entities"):
        read(write("r", f'<!DOCTYPE pmd [{doctype}]><pmd version="&e;">&e;</pmd>'))


def test_an_external_dtd_is_never_loaded(write):
    dtd = write("rules.dtd", '<!ENTITY e "hunter2">').as_uri()
    report = f'<!DOCTYPE issues SYSTEM "{dtd}">' + REPORTS["burp"].replace("1049088", "&e;")
    assert "hunter2" not in repr(read(write("r", report)))


@pytest.mark.parametrize(
    "report",
    ['{"runs": [], "x": ' + "[" * 10**5 + "]" * 10**5 + "}", "[" * 10**5, "<pmd>" + "<a>" * 10**5],
    ids=["sarif", "list", "xml"],
)
def test_deep_nesting_is_refused(write, report):
    with pytest.raises(InputError, match="nested too deeply"):
        read(write("r", report))


@pytest.mark.parametrize("name", ["sarif", "pmd"])
def test_a_report_past_the_size_limit_is_refused(write, name):
    path = write("r", REPORTS[name])
    with path.open("ab") as stream:
        stream.truncate(limits.FILE_SIZE.most + 1)
    with pytest.raises(InputError, match="more than the limit"):
        read(path)
