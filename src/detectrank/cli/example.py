"""``detectrank example``"""

from pathlib import Path

import detectrank
from detectrank.cli.parameter_help import described_by
from detectrank.errors import one_line


@described_by("example:example")
def example(folder: Path = Path("examples"), /) -> None:
    """Copy sample inputs for every command to a folder.

    For example:
      detectrank example examples
    """
    detectrank.example(folder)
    print(one_line(f"The examples are in {folder}; its README.md says what to try."))
