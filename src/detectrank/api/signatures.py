"""Showing the shared options as keywords of each function that takes them."""

import inspect
import re
from typing import Any, get_args

from detectrank.evidence.options import declared


def spell_out_options(function: Any, collected_in: str) -> None:
    """Put each option of ``**options: Unpack[...]`` in a function's signature and docstring.

    Type checkers and editors expand it themselves. This does so for `help` and for notebooks.
    """
    signature = inspect.signature(function)
    *own, collected = signature.parameters.values()
    options = declared(*get_args(collected.annotation))
    keywords = [
        inspect.Parameter(name, collected.KEYWORD_ONLY, default=option.default, annotation=kind)
        for name, (kind, option) in options.items()
    ]
    function.__signature__ = signature.replace(parameters=[*own, *keywords])
    hints = {name: hint for name, hint in function.__annotations__.items() if name != collected_in}
    function.__annotations__ = hints | {each.name: each.annotation for each in keywords}
    described = "".join(f"{name}\n    {option.help}\n" for name, (_, option) in options.items())
    function.__doc__ = re.sub(
        r"(?=\nExamples\n)", lambda _: described, inspect.getdoc(function) or "", count=1
    )
