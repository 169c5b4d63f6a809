"""Every command and snippet in the docs runs, a page's in order, beside a copy of the examples."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import detectrank

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Return a page's blocks. Those that install the project are run by .ci/run instead."""
    return [(kind, code) for kind, code in BLOCK.findall(page.read_text()) if ".venv" not in code]


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "page", list(filter(blocks, PAGES)), ids=lambda page: str(page.relative_to(ROOT))
)
def test_each_block_runs(page, tmp_path):
    detectrank.example(tmp_path / "examples")
    shell = (
        "import subprocess; subprocess.run(['bash', '-euo', 'pipefail', '-c', {!r}], check=True)\n"
    )
    script = "".join(shell.format(code) if kind == "sh" else code for kind, code in blocks(page))
    run([sys.executable, "-c", script], tmp_path)


def test_the_examples_own_commands_run(tmp_path):
    folder = detectrank.example(tmp_path / "examples")
    commands = re.findall(r"`(detectrank .*?)`", (folder / "README.md").read_text())
    assert commands
    run(["bash", "-ec", "\n".join(commands)], folder)


def test_the_python_reference_has_todays_signatures():
    page = runpy.run_path(str(ROOT / "scripts/python_reference.py"))["page"]()
    assert (ROOT / "docs/python.md").read_text() == page, "Run python scripts/python_reference.py"


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
