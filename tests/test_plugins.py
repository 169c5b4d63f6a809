"""Packages with entry points are put in a folder, where the command finds them as installed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import Run
from tests.scanning import sarif
from tests.simulated import KEY, SCANNERS

PAGE = (Path(__file__).parents[1] / "docs/plugins.md").read_text()
DOCUMENTED = "\n".join(re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
REPORT = '{"acme_version": "2", "alarms": [{"check": "x", "cwe": 89, "path": "a.py", "line": 3}]}'
AUDIT = """<audit>
<flaw id="found" state="open" weakness="CWE-89" path="a.py" line="3"/>
<flaw id="missed" state="open" weakness="CWE-79" path="b.py" line="5"/>
<flaw id="safe" state="fixed" weakness="CWE-89" path="c.py" line="7"/></audit>"""
IMPORTS = "from detectrank.plugins import *\n"
BROKEN = {
    "lacks a dependency": "import a_module_that_is_not_there",
    "exits": "raise SystemExit('no licence')",
    "lacks the name": "",
    "is of the wrong type": "FORMAT = ToolRun('a', None, [])",
    "has no name": "FORMAT = ReportFormat(None, '', bool, list)",
    "raises on a report": "FORMAT = ReportFormat('a', '', lambda file: 1 / 0, list)",
    "raises on a key": "FORMAT = KeyFormat('a', '', lambda file: 1 / 0, list)",
    "refuses others' files": "FORMAT = ReportFormat('a', '', lambda file: file.json(list), list)",
}


@pytest.fixture
def install(write):
    def install(package, code, **entries):
        lines = "".join(f"{name} = {package}:{target}\n" for name, target in entries.items())
        write(f"site/{package}.py", code)
        write(f"site/{package}-1.dist-info/METADATA", f"Name: {package}\nVersion: 1\n")
        write(f"site/{package}-1.dist-info/entry_points.txt", f"[detectrank.readers]\n{lines}")

    return install


@pytest.fixture
def command(tmp_path):
    def command(*arguments):
        path = os.pathsep.join([str(tmp_path / "site"), *sys.path])
        done = subprocess.run(
            [sys.executable, "-m", "detectrank", *arguments],
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    return command


@pytest.fixture
def acme(install, write):
    """The arguments that score the documented report against the documented key."""
    install("acme", DOCUMENTED, report="REPORT", key="KEY")
    return write("r.json", REPORT), "--truth", write("audit.xml", AUDIT), "--json"


def test_the_documented_report_and_key_are_listed_and_read(acme, command):
    listed = {(each["kind"], each["name"]) for each in command("formats", "--json").json}
    assert {("report", "acme"), ("key", "acme"), ("report", "sarif"), ("key", "table")} <= listed
    run = command("compare", *acme)
    (tool,) = run.json["tools"]
    assert (tool["name"], run.err) == ("Acme", "")
    assert tool["counts"] == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_plugin_is_named_once_and_blocks_nothing(acme, install, command, write, fault):
    install("faulty", IMPORTS + BROKEN[fault], broken="FORMAT")
    run = command("compare", write("r.sarif", sarif(("a.py", 3, 89))), *acme)
    assert {tool["name"] for tool in run.json["tools"]} == {"Acme", "Scan"}
    (warning,) = run.err.splitlines()
    assert "warning: the plug-in 'broken' of the package 'faulty'" in warning


def test_a_damaged_file_is_not_blamed_on_a_plugin(acme, command, write):
    cut = write("cut.sarif", SCANNERS[0].read_bytes()[:900])
    assert "truncated or damaged" in command("compare", cut, "--truth", KEY).refusal


@pytest.mark.parametrize("kind", ["ReportFormat", "KeyFormat"])
@pytest.mark.parametrize("body", ["1 / 0", "[]"])
def test_a_plugin_that_fails_on_its_own_file_is_named(install, command, kind, body):
    code = f"FORMAT = {kind}('a', '', lambda file: True, lambda file: {body})"
    install("faulty", IMPORTS + code, broken="FORMAT")
    refusal = command("compare", SCANNERS[0], "--truth", KEY).refusal
    assert "'broken' of the package 'faulty' took this file for its own" in refusal


def test_a_plugins_key_gives_its_own_groups(install, command):
    code = """
def refuse(file, column):
    raise file.source.error(f"{column} was asked for")

FORMAT = KeyFormat("a", "", lambda file: True, list, read_grouped=refuse)
"""
    install("grouped", IMPORTS + code, key="FORMAT")
    refusal = command("compare", SCANNERS[0], "--truth", KEY, "--group", "team").refusal
    assert refusal.endswith("key.csv: team was asked for.\n")
