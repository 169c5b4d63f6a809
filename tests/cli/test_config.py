import shutil

import pytest

from tests.simulated import EXAMPLES, KEY, SCANNERS


@pytest.fixture
def study(write, tmp_path):
    shutil.copytree(EXAMPLES / "scanners", tmp_path / "study/data")
    return lambda text: write("study/study.toml", text)


INPUTS = """
inputs = ["data/bandit.sarif", "new=data/semgrep.json"]
truth = "data/key.csv"
"""


def test_a_file_gives_what_the_command_line_does_with_paths_from_its_folder(cli, study):
    file = study(INPUTS + "base_rate = 0.1\nas-reported = true\nintervals = false\njson = true")
    typed = [SCANNERS[0], f"new={SCANNERS[1]}", "--truth", KEY, "--base-rate=0.1", "--as-reported"]
    assert (
        cli("compare", "--config", file).json
        == cli("compare", *typed, "--no-intervals", "--json").json
    )


def test_a_commands_table_and_then_the_command_line_win(cli, study):
    file = study(INPUTS + "base-rate = 0.1\n[compare]\nbase-rate = 0.2\n[gate]\nfloor.recall = 0.9")
    assert cli("compare", f"--config={file}", "--json").json["base_rate"] == 0.2
    assert cli("compare", "--base-rate", 0.3, "--config", file, "--json").json["base_rate"] == 0.3
    assert len(cli("compare", SCANNERS[0], "--config", file, "--json").json["tools"]) == 1
    assert cli("gate", "--config", file).status == 1


def test_any_command_takes_one(cli, study):
    units = EXAMPLES / "efficiency/simulated-hospitals.csv"
    file = study(f"units = '{units}'\ninputs = ['budget', 'staff']\noutputs = 'flaws_fixed'")
    assert cli("efficiency", "--config", file, "--json").json["units"]
    file = study("[key.draft]\nreports = 'data/bandit.sarif'\nout = 'draft.csv'")
    assert cli("key", "draft", "--config", file).status == 0
    assert (file.parent / "draft.csv").read_text().startswith("id,file")


def test_a_command_passes_over_the_shared_keys_of_other_commands(cli, study):
    others = "base-rate = 0.1\nmiss_cost = 9\ncontext = 3\n[key]\nline-tolerance = 2\n"
    file = study(INPUTS + others + "[key.update]\nout = 'new.csv'\n[key.next]\ncount = 1")
    typed = cli("key", "draft", SCANNERS[0], f"new={SCANNERS[1]}", "--line-tolerance", 2)
    assert cli("key", "draft", "--config", file).out == typed.out
    assert cli("explain", "--config", file).status == 0
    assert cli("key", "update", "--config", file).status == 0
    assert "sessions.settings" in (file.parent / "new.csv").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (INPUTS + "[compare]\nmiss-cost = 9", "compare has no option 'miss-cost'"),
        (INPUTS + "bass-rate = 0.1", "compare has no option 'bass-rate'"),
        (INPUTS + "[compair]\nseed = 1", "compare has no option 'compair'"),
        ("inputs = [", "not valid TOML"),
        (INPUTS + "base-rate = 'high'", "high"),
        (INPUTS + "method = [['wsm']]", "nested too deeply"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it(cli, study, text, cause):
    refusal = cli("compare", "--config", study(text)).refusal
    assert cause in refusal
    assert "study.toml" in refusal


def test_options_and_inputs_come_in_any_order(cli):
    mixed = cli("compare", "--json", SCANNERS[0], "--truth", KEY, SCANNERS[1], "--seed", 0)
    assert mixed.json == cli("compare", *SCANNERS, "--truth", KEY, "--json").json
