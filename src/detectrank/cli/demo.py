"""``detectrank demo``"""

from importlib.resources import files

from detectrank.cli.compare import compare
from detectrank.cli.inputs import InputFlags
from detectrank.cli.output import PRINT, Output


def demo(*, output: Output = PRINT) -> None:
    """Compare the reports of Bandit and Semgrep on the small app that comes with detectrank.

    For example:
      detectrank demo --html report.html
    """
    folder = files("detectrank") / "examples" / "scanners"
    compare(
        str(folder / "bandit.sarif"),
        str(folder / "semgrep.json"),
        options=InputFlags(truth=[str(folder / "key.csv")]),
        output=output,
    )
