"""Showing shared parameters, which are described once, in each function that takes them."""

import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from detectrank.evidence.options import declared

F = TypeVar("F", bound=Callable[..., Any])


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
    _put_before_examples(function, described)


def parameters_as_in(source: Callable[..., Any]) -> Callable[[F], F]:
    """Describe a function's parameters as the docstring of `source` does."""

    def described(function: F) -> F:
        names = "|".join(inspect.signature(function).parameters)
        found = re.findall(rf"^(?:{names})\n(?:    .*\n)+", inspect.getdoc(source) or "", re.M)
        _put_before_examples(function, f"\nParameters\n----------\n{''.join(found)}")
        return function

    return described


def _put_before_examples(function: Any, text: str) -> None:
    docstring = inspect.getdoc(function) or ""
    function.__doc__ = re.sub(r"(?=\nExamples\n)", lambda _: text, docstring, count=1)
