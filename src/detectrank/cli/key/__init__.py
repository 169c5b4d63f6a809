"""``detectrank key``: one module for each of its subcommands."""

from importlib import import_module

from cyclopts import App

# Each is the function `command` in the module that is named here.
_SUBCOMMANDS = {
    "draft": "draft",
    "import": "import_marks",
    "update": "update",
    "review": "review",
    "next": "next_rows",
    "merge": "merge",
}

key = App(
    name="key",
    help="""Make an answer key for your own code from what scanners found, and keep it current.

For example:
  detectrank key draft examples/scanners/bandit.sarif""",
)
for place, (name, module) in enumerate(_SUBCOMMANDS.items()):
    key.command(import_module(f"{__name__}.{module}").command, name=name, sort_key=place)
