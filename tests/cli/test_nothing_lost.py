import os
import signal
import subprocess
import sys

import pytest

import detectrank
from detectrank import InputError

COUNTS = "tool,tp,fp,fn,tn\na,80,10,20,890\n"
COMMAND = [sys.executable, "-m", "detectrank"]


@pytest.fixture
def shell(tmp_path, write):
    """Run a shell's line, in which "$@" is the command, beside a.csv."""
    write("a.csv", COUNTS)

    def shell(line):
        words = ["sh", "-c", line, "sh", *COMMAND]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)

    return shell


@pytest.mark.parametrize(("option", "name"), [("csv", "a.csv"), ("markdown", "a.txt")])
def test_an_input_taken_for_an_output_is_kept(cli, write, option, name):
    first, second = write(name, COUNTS), write("b.csv", COUNTS.replace("a,", "b,"))
    assert "would overwrite data" in cli("compare", f"--{option}", first, second).refusal
    assert first.read_text() == COUNTS


@pytest.mark.parametrize("form", ["csv", "json", "markdown", "latex", "html"])
def test_python_writes_over_an_earlier_output_and_never_over_an_input(write, tmp_path, form):
    counts, out = write("a.csv", COUNTS), tmp_path / "out"
    result = detectrank.compare(counts, intervals=False)
    with pytest.raises(InputError, match="would overwrite an input"):
        detectrank.report(result, **{form: counts})
    assert counts.read_text() == COUNTS
    detectrank.report(result, **{form: out})
    other = write("b.csv", COUNTS.replace("a,", "another,"))
    detectrank.report(detectrank.compare(other, intervals=False), **{form: out})
    assert "another" in out.read_text()


def test_the_file_behind_standard_input_is_kept(shell, tmp_path):
    assert "would overwrite an input" in shell('"$@" compare - --csv a.csv < a.csv').stderr
    assert (tmp_path / "a.csv").read_text() == COUNTS


def test_standard_output_is_added_to(shell, write):
    log = write("log", "earlier, first\nearlier, second\n")
    assert shell('"$@" compare a.csv --markdown /dev/stdout --json >> log').returncode == 0
    text = log.read_text()
    assert 0 == text.index("earlier") < text.index("Made by detectrank") < text.index('"command"')


def test_closed_streams_change_no_exit_status(shell):
    assert shell('"$@" gate a.csv --floor recall=0.5 2>&- >&-').returncode == 0
    closed = shell('"$@" compare - <&-')
    assert (closed.returncode, closed.stderr.count("\n")) == (2, 1)


def test_a_latin_1_file_name_is_read(cli, write):
    path = write(os.fsdecode(b"caf\xe9.csv"), COUNTS)
    assert cli("compare", path, "--json").json["inputs"][0]["name"] == "café.csv"


def _after_it_says_ready(code, number, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes, **options) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        process.send_signal(number)
        return process.wait(20)


def test_ctrl_c_ends_a_wait_for_standard_input():
    code = """import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
import polars, sys
from detectrank.readers.source import open_source
try:
    print(flush=True); open_source("-")
except KeyboardInterrupt:
    sys.exit(130)"""
    assert _after_it_says_ready(code, signal.SIGINT) == 130


def test_sigterm_leaves_no_unfinished_file(tmp_path):
    code = """import os, sys, time
from detectrank.cli.main import run
os.fsync = lambda _: (print(flush=True), time.sleep(60))
sys.argv[1:] = ["example", "."]
run()"""
    assert _after_it_says_ready(code, signal.SIGTERM, cwd=tmp_path) == 143
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
