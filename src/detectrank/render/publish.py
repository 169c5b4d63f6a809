"""Results in any format, as text or in files."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from detectrank.files import Target, check_targets, write_files
from detectrank.model.result import Result
from detectrank.render.charts.draw import chart_files
from detectrank.render.document import Document
from detectrank.render.earlier_output import check_replaceable
from detectrank.render.provenance import provenance
from detectrank.render.spreadsheet import to_csv

# By name, so that a format's libraries load only when it is asked for.
_WRITERS = {
    "text": "terminal:to_text",
    "markdown": "markdown:to_markdown",
    "latex": "latex:to_latex",
    "html": "html.page:to_html",
    "notebook": "html.notebook:to_notebook",
}


def publish(
    result: Result,
    targets: dict[str, Target | None],
    inputs: Iterable[Path] = (),
    extra: Iterable[tuple[Target, str | bytes]] = (),
) -> None:
    """Write each format to its target, and any `extra` files: all of them or none."""
    contents, inputs = list(extra), list(inputs)
    check_targets([each for form, each in targets.items() if each and form != "charts"], inputs)
    for form, target in targets.items():
        if target is None:
            continue
        if form == "charts":
            contents += chart_files(document_of(result), target)
        else:
            check_replaceable(form, target, {each.sha256 for each in result.inputs})
            contents.append((target, render(result, form)))
    write_files(contents, inputs)


def render(result: Result, form: str) -> str:
    if form == "json":
        return msgspec.json.encode(result).decode() + "\n"
    if form == "csv":
        return to_csv(document_of(result).records)
    write: Callable[[Document], str] = resolve_name(f"detectrank.render.{_WRITERS[form]}")
    return write(document_of(result))


def document_of(result: Result) -> Document:
    """Return what a result says, from the view that is named after its command."""
    command = result.__struct_config__.tag
    view: Callable[[Result], Document] = resolve_name(f"detectrank.render.views.{command}:document")
    return replace(view(result), provenance=provenance(result))
