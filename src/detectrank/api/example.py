"""`example`: the sample inputs that come with the package."""

from pathlib import Path

from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.files import write_files
from detectrank.model.arguments import FilePath

_EXAMPLES = Path(__file__).parents[1] / "examples"


@type_checked
def example(folder: FilePath = "examples") -> Path:
    """Copy the sample inputs to a folder, and return it. A file that differs is never replaced.

    Parameters
    ----------
    folder
        Where to put them. It is made if it is not there.

    Examples
    --------
    >>> (detectrank.example("samples") / "scanners" / "key.csv").is_file()
    True
    """
    samples = (path for path in sorted(_EXAMPLES.rglob("*")) if path.is_file())
    copies = [
        (Path(folder, path.relative_to(_EXAMPLES)), path.read_bytes())
        for path in samples
        if "__pycache__" not in path.parts
    ]
    for target, content in copies:
        if target.is_file() and target.read_bytes() != content:
            raise InputError("a different file is there", "Choose another folder", file=str(target))
    write_files(copies)
    return Path(folder)
