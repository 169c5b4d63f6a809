"""The output options that every command with a result shares."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cyclopts import Group, Parameter

from detectrank.cli.options import OutFile, OutFolder, check_suffix
from detectrank.cli.progress_bar import progress_bar
from detectrank.files import Target, check_targets
from detectrank.model.result import Result
from detectrank.readers.source import paths_of, split_name

R = TypeVar("R", bound=Result)


@Parameter(name="*", group=Group("Output", sort_key=9))
@dataclass(frozen=True, kw_only=True)
class Output:
    json: bool = False
    """Print the result as JSON, and nothing else. Save it with > FILE."""
    detail: bool = False
    """Print every section and row."""
    html: OutFile = None
    """Write a page that works offline."""
    markdown: OutFile = None
    """Write Markdown."""
    csv: OutFile = None
    """Write the main table as CSV."""
    latex: OutFile = None
    """Write the tables for LaTeX's booktabs."""
    charts: OutFolder = None
    """Write each chart to this folder, as SVG and PNG."""

    def deliver(
        self,
        compute: Callable[[], R],
        inputs: Iterable[object],
        extra: Callable[[R], Iterable[tuple[Target, str]]] = lambda _: (),
    ) -> R:
        """Compute a result, write the files asked for but over none of `inputs`, and print it."""
        from detectrank.render.earlier_output import check_replaceable
        from detectrank.render.publish import publish

        kept = input_paths(inputs)
        files = {"html": self.html, "markdown": self.markdown, "csv": self.csv, "latex": self.latex}
        for option, target in files.items():
            check_suffix(option, target)
        check_targets(filter(None, files.values()), kept)
        for option, target in files.items():
            if target:
                check_replaceable(option, target)
        with progress_bar():
            result = compute()
            publish(result, {**files, "charts": self.charts}, kept, extra(result))
        self._print(result)
        return result

    def _print(self, result: Result) -> None:
        if self.json:
            sys.stdout.buffer.write(result.to_json().encode())
            return
        from rich.console import Console

        from detectrank.render.publish import document_of
        from detectrank.render.terminal import show

        console = Console()
        with console.capture() as printed:  # rich would answer a closed pipe with a gate's exit 1
            show(document_of(result), console, self.detail)
        sys.stdout.write(printed.get())


PRINT = Output()


def input_paths(inputs: Iterable[object]) -> list[Path]:
    """Return the files behind a command's arguments: paths, globs and ``NAME=PATH``."""
    given = (os.fspath(each) for each in inputs if isinstance(each, str | os.PathLike))
    return [path for each in given for path in paths_of(split_name(each)[1])]
