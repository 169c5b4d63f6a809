"""Checking the arguments of a public function against its annotations."""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
)

from detectrank.errors import InputError, listed
from detectrank.model.arguments import DataFrame, SupportsArray

P = ParamSpec("P")
R = TypeVar("R")

_WRONG = object()


class _Rule(NamedTuple):
    """`accept` returns a value as the function is to get it, or `_WRONG`."""

    accept: Callable[[Any], Any]
    expected: tuple[str, ...]
    converts: bool = True


def type_checked(function: Callable[P, R]) -> Callable[P, R]:
    """Refuse an argument that does not fit its annotation, with an `InputError` that names it.

    NumPy's and pandas' values become Python's own, which a saved result can hold. Arrays, frames
    and containers of `object` are passed on unread, so their size costs nothing.
    """
    spec = inspect.getfullargspec(function)

    @cache
    def rules() -> dict[str, _Rule]:
        hints = get_type_hints(function)
        hints.pop("return", None)
        if spec.varkw and get_origin(options := hints.pop(spec.varkw, None)) is Unpack:
            hints |= get_type_hints(*get_args(options))
        return {name: _rule(hint) for name, hint in hints.items()}

    def checked(name: str, value: Any) -> Any:
        if (rule := rules().get(name)) is None:
            return value
        if (accepted := rule.accept(value)) is _WRONG:
            raise InputError(f"{name} is {reprlib.repr(value)}", f"Give {_either(rule.expected)}")
        return accepted

    @wraps(function)
    def called(*inputs: Any, **options: Any) -> R:
        names = spec.args + [spec.varargs or ""] * (len(inputs) - len(spec.args))
        for name, value in options.items():
            options[name] = checked(name, value)
        return function(*map(checked, names, inputs), **options)

    return called


def _rule(hint: Any) -> _Rule:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind in (Union, UnionType):
        return _any_of([_rule(part) for part in parts])
    if kind is Literal:
        choices = f"one of {listed(parts, len(parts))}"
        return _scalar(choices, lambda value: isinstance(value, str | int) and value in parts)
    if kind in (Mapping, dict):
        return _mapping(*parts)
    if kind in (Sequence, list) or (kind is tuple and parts[-1] is ...):
        return _sequence(parts[0])
    if kind is tuple:
        return _tuple([_rule(part) for part in parts])
    return _unchanged(f"a detectrank {kind.__name__}", lambda value: isinstance(value, kind))


def _any_of(rules: list[_Rule]) -> _Rule:
    # So that an array is not made into a list where it would do as it is.
    tries = [rule.accept for rule in sorted(rules, key=lambda rule: rule.converts)]

    def accept(value: Any) -> Any:
        for each in tries:
            if (accepted := each(value)) is not _WRONG:
                return accepted
        return _WRONG

    return _Rule(accept, tuple(dict.fromkeys(words for rule in rules for words in rule.expected)))


def _mapping(key_hint: Any, value_hint: Any) -> _Rule:
    if value_hint is object:
        return _unchanged("a mapping", lambda value: isinstance(value, Mapping))
    keys, values = _rule(key_hint), _rule(value_hint)

    def accept(given: Any) -> Any:
        if not isinstance(given, Mapping):
            return _WRONG
        found = {keys.accept(key): values.accept(value) for key, value in given.items()}
        return _WRONG if _WRONG in found or _has_wrong(found.values()) else found

    return _Rule(
        accept, (f"a mapping (of {_either(keys.expected)} to {_either(values.expected)})",)
    )


def _sequence(item_hint: Any) -> _Rule:
    if item_hint is object:
        return _unchanged("a list", lambda value: isinstance(value, Sequence) and _is_list(value))
    item = _rule(item_hint)

    def accept(given: Any) -> Any:
        items = list(map(item.accept, given)) if _is_list(given := _plain(given)) else [_WRONG]
        return _WRONG if _has_wrong(items) else items

    return _Rule(accept, (f"a list (each {_either(item.expected)})",))


def _tuple(rules: list[_Rule]) -> _Rule:
    def accept(given: Any) -> Any:
        if not _is_list(given := _plain(given)) or len(given) != len(rules):
            return _WRONG
        items = tuple(rule.accept(each) for rule, each in zip(rules, given, strict=True))
        return _WRONG if _has_wrong(items) else items

    return _Rule(accept, (f"({', '.join(_either(rule.expected) for rule in rules)})",))


def _unchanged(expected: str, fits: Callable[[Any], bool]) -> _Rule:
    return _Rule(lambda value: value if fits(value) else _WRONG, (expected,), converts=False)


def _scalar(expected: str, fits: Callable[[Any], bool]) -> _Rule:
    return _Rule(lambda given: value if fits(value := _plain(given)) else _WRONG, (expected,))


def _flag(given: Any) -> Any:
    return bool(value) if isinstance(value := _plain(given), int) and value in (0, 1) else _WRONG


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _is_list(value: Any) -> bool:
    is_other = isinstance(value, str | bytes | Mapping) or _is_frame(value)
    return isinstance(value, Collection) and not is_other


def _is_frame(value: Any) -> bool:
    """Ask the class, since a lazy frame would run its query to find its columns."""
    return hasattr(type(value), "columns")


def _is_number(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _has_wrong(values: Collection[Any]) -> bool:
    return any(value is _WRONG for value in values)


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))


_ANYTHING = _unchanged("anything", lambda value: True)
_SIMPLE: dict[object, _Rule] = {
    Any: _ANYTHING,
    object: _ANYTHING,
    NoneType: _unchanged("None", lambda value: value is None),
    bool: _Rule(_flag, ("True", "False")),
    int: _scalar("an integer", lambda value: _is_number(value, Integral)),
    float: _scalar("a number", lambda value: _is_number(value, Real)),
    str: _scalar("a string", lambda value: isinstance(value, str)),
    os.PathLike: _unchanged("a path", lambda value: isinstance(value, os.PathLike)),
    DataFrame: _unchanged("a data frame", _is_frame),
    # NumPy's scalars have `__array__` too.
    SupportsArray: _unchanged(
        "an array", lambda value: hasattr(value, "__array__") and getattr(value, "ndim", 1) > 0
    ),
}
