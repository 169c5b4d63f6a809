import os
import re
import resource
import shlex
import signal
import subprocess
import sys

import pytest

import detectrank
from detectrank.cli.main import COMMANDS, build
from tests.simulated import EXAMPLES

COUNTS = EXAMPLES / "published-counts.csv"
COMMAND = [sys.executable, "-m", "detectrank"]


@pytest.mark.parametrize("command", ["", *COMMANDS, "key draft", "key next", "key review"])
def test_each_help_has_one_example_that_runs(cli, command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    # Once loaded for another command in this process, it has the summary as its help.
    monkeypatch.delitem(sys.modules, "detectrank.cli.key", raising=False)
    run = cli(*command.split(), "--help")
    assert run.status == 0
    assert run.out.count("For example:") == 1
    assert not re.search(r"\bSTR\b|default: (False|None|])", run.out)
    example = run.out.partition("For example:")[2].strip().partition("\n\n")[0]
    assert f"detectrank {command}" in example
    detectrank.example(tmp_path / "examples")
    script = f'detectrank() {{ {shlex.join(COMMAND)} "$@"; }}\n{example}'
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "arguments", ["frobnicate", "report", "compare x --method best", "compare x --sed 1"]
)
def test_bad_usage_is_one_line(cli, arguments):
    assert "--help" in cli(*arguments.split()).refusal


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("efficiency x --inputs a b --outputs c", "did not expect 'b'"),
        ("efficiency x", "efficiency needs a value for --inputs"),
        ("key review", "key review needs a value for KEY"),
        ("compare x --partial-auc-from 0.1", "Add --partial-auc"),
        ("weights .", "this is a folder. Name the files in it"),
    ],
)
def test_a_usual_mistake_is_named(cli, arguments, said):
    assert said in cli(*arguments.split()).refusal


@pytest.mark.parametrize("command", ["compare", "weights", "report"])
def test_a_page_given_for_its_data_is_named(cli, command, tmp_path):
    assert "this is a web page" in cli(command, detectrank.survey(tmp_path / "q.html")).refusal


def test_an_output_option_taken_for_a_flag_destroys_no_input(cli, write):
    counts = write("counts.csv", "kept")
    assert "--html does not write .csv" in cli("compare", "--html", counts, COUNTS).refusal
    assert "--out does not write .csv" in cli("survey", "--out", counts).refusal
    assert counts.read_text() == "kept"


def test_bash_completes_commands_options_and_files(write):
    script = write("completion.bash", build(None).generate_completion(shell="bash"))

    def complete(*words):
        ask = f"COMP_WORDS=(detectrank {' '.join(words)}); COMP_CWORD={len(words)}; _detectrank"
        line = f'source {script}; {ask}; echo "${{COMPREPLY[@]}}"'
        return subprocess.check_output(["bash", "-c", line], text=True).split()

    assert complete("eff") == ["efficiency"]
    assert complete("tune", "--miss-") == ["--miss-cost"]
    for before in ("compare", "compare a", "gate a --truth", "efficiency", "key draft"):
        assert complete(*before.split(), str(COUNTS)[:-5]) == [str(COUNTS)]


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], "numpy polars"),
        (["compare", str(COUNTS)], "sklearn scipy highspy altair vl_convert jinja2 lxml narwhals"),
        (
            ["compare", str(COUNTS)],
            "detectrank.methods.matching detectrank.methods.flows detectrank.methods.incidents",
        ),
    ],
)
def test_small_jobs_load_no_heavy_library(arguments, absent):
    code = (
        f"import sys; from detectrank.cli.main import main; main({arguments}); print(*sys.modules)"
    )
    loaded = (
        subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split()
    )
    assert "cyclopts" in loaded
    assert not set(absent.split()) & set(loaded)


def test_an_output_never_replaces_an_input(cli, write, tmp_path):
    counts = write("counts.csv", COUNTS.read_bytes())
    (link := tmp_path / "link.csv").symlink_to(counts)
    for given in (counts, f"mine={counts}", tmp_path / "c*.csv"):
        assert "would overwrite an input" in cli("compare", given, "--csv", link).refusal
    assert counts.read_bytes() == COUNTS.read_bytes()


def test_a_full_disk_leaves_every_file_as_it_was(write, tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    page, table = write("page.html", "kept"), write("table.csv", "kept")
    command = [*COMMAND, "compare", COUNTS, "--csv", table, "--html", page]
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_disk)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "page.html: cannot be written" in run.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "page.html": "kept",
        "table.csv": "kept",
    }


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(options):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run(
        [*COMMAND, "compare", COUNTS, *options], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


def test_an_interruption_while_writing_leaves_nothing_behind(cli, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    run = cli("compare", COUNTS, "--csv", tmp_path / "table.csv")
    assert (run.status, run.err, list(tmp_path.iterdir())) == (130, "", [])


def test_copying_the_examples_replaces_no_edited_file(cli, tmp_path):
    folder = detectrank.example(tmp_path / "examples")
    assert cli("example", folder).status == 0
    (folder / COUNTS.name).write_text("mine")
    assert "a different file is there" in cli("example", folder).refusal
