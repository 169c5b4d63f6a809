"""Write the reference part of docs/python.md from the package's signatures and docstrings."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl

import detectrank
from detectrank.evidence.options import InputOptions, declared
from detectrank.model import arguments

PAGE = Path(__file__).parents[1] / "docs" / "python.md"
START = "<!-- The rest of this page is written by scripts/python_reference.py. -->\n"
# An alias stands before those that it contains.
ALIASES = ("TableInput", "FilePath", "Array", "Labels", "Label", "ColumnNames", "ColumnName")
# The other methods of results serve the renderers, and may change.
RESULT_METHOD = re.compile(r"tool|ranking|to_\w+")
SHARED = {name: option.help for name, (_, option) in declared(InputOptions).items()}


def type_name(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return union_name(parts)
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if origin is np.ndarray:
        return "ndarray"
    if origin:
        return f"{origin.__name__}[{', '.join(map(type_name, parts))}]"
    if hint in (None, NoneType):
        return "None"
    return "..." if hint is ... else getattr(hint, "__name__", str(hint))


def union_name(parts: tuple[Any, ...]) -> str:
    names, rest = [], parts
    for alias in ALIASES:
        members = get_args(getattr(arguments, alias))
        if all(each in parts for each in members) and any(each in rest for each in members):
            names.append(alias)
            rest = tuple(each for each in rest if each not in members)
    # Python's cache of unions makes their own order depend on what was imported first.
    return " | ".join(names + sorted(map(type_name, rest), key=lambda name: (name == "None", name)))


class Written(str):
    """Text that `inspect` prints without quotes."""

    def __repr__(self) -> str:
        return str(self)


def signature_of(name: str, function: Callable[..., Any]) -> str:
    signature, hints = inspect.signature(function), get_type_hints(function, localns={"pl": pl})
    parts = [
        each.replace(annotation=Written(type_name(hints[each.name])))
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    lines = list(map(str, parts))
    keywords = [each.kind == each.KEYWORD_ONLY for each in parts]
    if any(keywords) and all(each.kind != each.VAR_POSITIONAL for each in parts):
        lines.insert(keywords.index(True), "*")
    returns = type_name(hints["return"])
    short = f"{name}({', '.join(lines)}) -> {returns}"
    listed = "".join(f"    {line},\n" for line in lines)
    return short if len(short) <= 100 else f"{name}(\n{listed}) -> {returns}"


def summary(documented: object) -> str:
    return re.split(r"\n+\w+\n-{3,}\n", inspect.getdoc(documented) or "")[0]


def parameters(function: Callable[..., Any]) -> dict[str, str]:
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(function) or "", re.S)
    described = re.findall(r"^(\S.*)\n((?: +.*\n?)+)", section[1] if section else "", re.M)
    return {name: " ".join(text.split()) for name, text in described}


def table(heading: str, meanings: dict[str, str]) -> str:
    rows = "".join(f"\n| `{name}` | {text} |" for name, text in meanings.items())
    return f"| {heading} | Meaning |\n|---|---|{rows}" if rows else ""


def function_entry(name: str, function: Callable[..., Any]) -> list[str]:
    described = parameters(function)
    own = {each: text for each, text in described.items() if SHARED.get(each) != text}
    return [
        f"### {name}",
        summary(function),
        f"```text\n{signature_of(name, function)}\n```",
        table("Parameter", own),
        "The others are [options for reading inputs](#options-for-reading-inputs)."
        * (own != described),
    ]


def class_entry(name: str, kind: type) -> list[str]:
    hints = {each: hint for each, hint in get_type_hints(kind).items() if each[0] != "_"}
    lines = [
        f"{each}: {type_name(hint)}" for each, hint in hints.items() if "ClassVar" not in str(hint)
    ]
    for each, member in vars(kind).items():
        if each[0] == "_" or (kind is not detectrank.Curve and not RESULT_METHOD.fullmatch(each)):
            continue
        getter = getattr(member, "fget", getattr(member, "func", None))
        if getter:
            lines.append(f"{each}: {type_name(get_type_hints(getter)['return'])}")
        elif inspect.isfunction(member):
            lines.append(signature_of(each, member))
    members = "\n".join(lines)
    return [f"### {name}", summary(kind) if kind.__doc__ else "", f"```text\n{members}\n```"]


def reference() -> str:
    public = {name: getattr(detectrank, name) for name in sorted(detectrank.__all__)}
    parts = ["## Functions"]
    for name, each in public.items():
        parts += function_entry(name, each) if inspect.isfunction(each) else []
    parts += ["## Options for reading inputs", table("Option", SHARED), "## Result types"]
    for name, each in public.items():
        if inspect.isclass(each) and not issubclass(each, Exception):
            parts += class_entry(name, each)
    return "\n\n".join(filter(None, parts)) + "\n"


def page() -> str:
    """Return the page as it should be: its own introduction, and today's reference."""
    return f"{PAGE.read_text().split(START)[0]}{START}\n{reference()}"


if __name__ == "__main__":
    PAGE.write_text(page())
