import subprocess
import sys

import pytest

from detectrank.cli.main import COMMANDS, build
from detectrank.cli.parameter_help import described_by

OF_KEYS = [f"key {name}" for name in ("draft", "import", "update", "review", "next", "merge")]


@pytest.mark.parametrize("command", sorted({*COMMANDS, *OF_KEYS} - {"key"}))
def test_every_option_has_help_in_the_command_s_own_terms(command):
    app = build(command.split()[0])
    for word in command.split():
        app = app[word]
    for argument in app.assemble_argument_collection(parse_docstring=True):
        if argument.show:
            assert argument.parameter.help, argument.name
            assert "`" not in argument.parameter.help
            assert "data frame" not in argument.parameter.help


def test_a_command_s_own_description_wins_and_keywords_become_flags():
    @described_by("efficiency:efficiency")
    def command():
        """Rate.

        Parameters
        ----------
        name
            Mine,
            on two lines.
        """

    assert "\nname\n    Mine, on two lines.\n" in command.__doc__
    assert "\nseed\n    The seed for the folds of --classify.\n" in command.__doc__


@pytest.mark.parametrize("flags", [[], ["-OO"]])
def test_help_imports_no_python_function(flags):
    code = "from detectrank.cli.main import main, sys; main(['tune', '-h']); print(*sys.modules)"
    said = subprocess.check_output([sys.executable, *flags, "-c", code], text=True).split()
    assert "--max-fpr" in said
    assert "detectrank.api.tune" not in said
