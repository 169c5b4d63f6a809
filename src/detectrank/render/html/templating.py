"""The templates, and what they need to know of a document."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from detectrank.errors import one_line
from detectrank.render.document import Block, Failed

_LOADER = PackageLoader(__package__)


def fill(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def assets(*names: str) -> Markup:
    """Return style sheets or scripts as one, to be written into a page."""
    return Markup("\n".join(_LOADER.get_source(_environment(), name)[0] for name in names))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_LOADER,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters |= {"runs": _runs, "slug": _slug}
    environment.tests["failed"] = lambda text: isinstance(text, Failed)
    return environment


def _printable(value: object) -> object:
    """Spell out control characters, which could hide or reorder the text around them."""
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _runs(blocks: Iterable[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Return neighbouring blocks of one kind together, so that they can share a row."""
    for kind, run in groupby(blocks, type):
        yield kind.__name__, list(run)


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")
