"""The help of each option, from the docstring of the Python function that the command calls."""

import inspect
import re
from collections.abc import Callable
from importlib.util import find_spec
from types import CodeType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_HEADING = "\n\nParameters\n----------\n"
_PARAMETER = re.compile(r"^\*?(\w+)\n((?:    .*\n?)+)", re.MULTILINE)


def described_by(function: str) -> Callable[[F], F]:
    """Give a command the parameters' descriptions in ``module:function`` of `detectrank.api`.

    The command's own docstring has only those that read otherwise on a command line.
    """

    def described(command: F) -> F:
        own = inspect.getdoc(command) or ""
        texts = _parameters(_docstring(*function.split(":"))) | _parameters(own)
        listed = (f"{name}\n    {text}\n" for name, text in texts.items())
        command.__doc__ = own.partition(_HEADING)[0] + _HEADING + "".join(listed)
        return command

    return described


def _docstring(module: str, function: str) -> str:
    """Read it from the module's compiled code: an import would load NumPy and Polars for --help."""
    spec: Any = find_spec(f"detectrank.api.{module}")
    defined = spec.loader.get_code(spec.name).co_consts
    code = next(each for each in defined if isinstance(each, CodeType) and each.co_name == function)
    first = code.co_consts[0]  # python -OO leaves the docstring out
    return inspect.cleandoc(first) if isinstance(first, str) else ""


def _parameters(docstring: str) -> dict[str, str]:
    """Return each parameter's description on one line, with the keywords in it as flags."""
    section = re.sub(r"``(.+?)``", r"\1", docstring.partition(_HEADING)[2])
    section = re.sub(r"`(\w+)`", lambda named: f"--{named[1].replace('_', '-')}", section)
    return {name: " ".join(text.split()) for name, text in _PARAMETER.findall(section)}
