"""What a Python user meets first: names, signatures, types and frames."""

import csv
import inspect
import io
import subprocess
import sys
from pathlib import Path

import pytest

import detectrank
from tests.simulated import EXAMPLES, KEY, SCANNERS

FUNCTIONS = [
    name
    for name in detectrank.__all__
    if inspect.isfunction(getattr(detectrank, name)) and name != "schema"
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_keyword_shows_in_the_signature_with_a_real_type(name):
    for parameter in inspect.signature(getattr(detectrank, name)).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty
        assert "Any" not in str(parameter.annotation)


@pytest.mark.parametrize("command", ["compare", "tune", "gate", "explain"])
def test_every_keyword_is_a_flag_of_the_command(cli, command):
    usage = " ".join(cli(command, "--help").out.split())
    for name, parameter in inspect.signature(getattr(detectrank, command)).parameters.items():
        if parameter.kind == parameter.KEYWORD_ONLY:
            assert f"--{name.replace('_', '-')}" in usage


def test_an_unknown_keyword_is_named():
    with pytest.raises(TypeError, match="'truht'"):
        detectrank.compare(SCANNERS, truht=KEY)


def test_a_function_and_a_package_never_share_a_name():
    folders = {path.name for path in Path(detectrank.__file__).parent.iterdir() if path.is_dir()}
    assert not folders & {*detectrank.__all__}


def test_type_checkers_reject_misspelt_names_and_choices(write, tmp_path):
    program = """import detectrank
good: detectrank.Evaluation = detectrank.compare("a.csv", truth="k.csv", match="exact")
detectrank.comprae("a.csv")
detectrank.compare("a.csv", match="nope")
detectrank.tune("a.csv", truht="k.csv")
"""
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", write("user.py", program)]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert [line.split(":")[1] for line in out.splitlines() if ": error:" in line] == [*"345"]


@pytest.mark.parametrize(
    "result",
    [
        lambda: detectrank.compare(
            *SCANNERS, EXAMPLES / "detectors/simulated-scores.csv", truth=KEY
        ),
        lambda: detectrank.tune(EXAMPLES / "detectors/simulated-scores.csv", max_fpr=0.05),
        lambda: detectrank.gate(SCANNERS, truth=KEY, floor={"recall": 0.5}),
        lambda: detectrank.explain(SCANNERS, truth=KEY),
        lambda: detectrank.weights([[1, 3], [1 / 3, 1]]),
        lambda: detectrank.efficiency({"x": [1, 2], "y": [1, 1]}, inputs="x", outputs="y"),
    ],
)
def test_a_frame_has_the_rows_of_the_csv(result):
    made = result()
    frame, (header, *rows) = made.to_frame(), csv.reader(io.StringIO(made.to_csv()))
    assert frame.columns == header
    assert [str(cell) for cell in frame[:, 0]] == [row[0] for row in rows]
    for name in (name for name, kind in frame.schema.items() if kind.is_float()):
        cells = [row[header.index(name)] for row in rows]
        assert frame[name].to_list() == [float(cell) if cell else None for cell in cells]
