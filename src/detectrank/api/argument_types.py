"""Checking the arguments of a public function against its annotations."""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Sized
from functools import cache, lru_cache, wraps
from itertools import chain, repeat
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

from detectrank.api.signatures import spell_out_options
from detectrank.errors import InputError, listed
from detectrank.model.arguments import DataFrame, SupportsArray

P = ParamSpec("P")
R = TypeVar("R")

_WRONG = object()


class _Rule(NamedTuple):
    """What an annotation admits: some classes as they are, and what `convert` makes of others."""

    expected: tuple[str, ...]  # in words
    admits: Callable[[type], bool] = lambda kind: False
    convert: Callable[[Any], Any] = lambda value: _WRONG

    def accept(self, value: Any) -> Any:
        """Return a value as the function is to get it, or `_WRONG`."""
        return value if self.admits(type(value)) else self.convert(value)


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

    def positional_names() -> Iterator[str]:
        return chain(spec.args, repeat(spec.varargs or ""))

    @lru_cache
    def all_admitted(*kinds: type) -> bool:
        """Tell, at the cost of one look-up, that positional arguments need no closer look."""
        named = zip(map(rules().get, positional_names()), kinds, strict=False)
        return all(rule is None or rule.admits(kind) for rule, kind in named)

    def checked(name: str, value: Any) -> Any:
        if (rule := rules().get(name)) is None:
            return value
        if (accepted := rule.accept(value)) is _WRONG:
            raise InputError(f"{name} is {reprlib.repr(value)}", f"Give {_either(rule.expected)}")
        return accepted

    @wraps(function)
    def called(*inputs: Any, **options: Any) -> R:
        if not all_admitted(*map(type, inputs)):
            inputs = tuple(map(checked, positional_names(), inputs))
        if spec.varkw and (unknown := options.keys() - rules().keys()):
            raise TypeError(f"unexpected keyword argument {listed(sorted(unknown))}")
        for name in options:
            options[name] = checked(name, options[name])
        return function(*inputs, **options)

    if spec.varkw:
        spell_out_options(called, spec.varkw)
    return called


def _rule(hint: Any) -> _Rule:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind in (Union, UnionType):
        return _any_of([_rule(part) for part in parts])
    if kind is Literal:
        choices = f"one of {listed(parts, len(parts))}"
        return _scalar(choices, lambda value: isinstance(value, (str, int)) and value in parts)
    if kind in (Mapping, dict):
        return _mapping(*parts)
    if kind in (Sequence, list) or (kind is tuple and parts[-1] is ...):
        return _sequence(parts[0])
    if kind is tuple:
        return _tuple([_rule(part) for part in parts])
    return _instance(f"a detectrank {kind.__name__}", kind)


def _any_of(rules: list[_Rule]) -> _Rule:
    def convert(value: Any) -> Any:
        for rule in rules:
            if (converted := rule.convert(value)) is not _WRONG:
                return converted
        return _WRONG

    expected = tuple(dict.fromkeys(words for rule in rules for words in rule.expected))
    return _Rule(expected, cache(lambda kind: any(rule.admits(kind) for rule in rules)), convert)


def _mapping(key_hint: Any, value_hint: Any) -> _Rule:
    if value_hint is object:
        return _instance("a mapping", Mapping)
    keys, values = _rule(key_hint), _rule(value_hint)

    def convert(given: Any) -> Any:
        if not isinstance(given, Mapping):
            return _WRONG
        found = {keys.accept(key): values.accept(value) for key, value in given.items()}
        return _WRONG if _WRONG in found or _has_wrong(found.values()) else found

    expected = f"a mapping (of {_either(keys.expected)} to {_either(values.expected)})"
    return _Rule((expected,), convert=convert)


def _sequence(item_hint: Any) -> _Rule:
    if item_hint is object:
        return _Rule(("a list",), lambda kind: issubclass(kind, Sequence) and _has_items(kind))
    item = _rule(item_hint)

    def convert(given: Any) -> Any:
        if not _has_items(type(given := _plain(given))):
            return _WRONG
        items = list(map(item.accept, given))
        return _WRONG if _has_wrong(items) else items

    return _Rule((f"a list (each {_either(item.expected)})",), convert=convert)


def _tuple(rules: list[_Rule]) -> _Rule:
    def convert(given: Any) -> Any:
        if not _has_items(type(given := _plain(given))) or len(given) != len(rules):
            return _WRONG
        items = tuple(rule.accept(each) for rule, each in zip(rules, given, strict=True))
        return _WRONG if _has_wrong(items) else items

    return _Rule((f"({', '.join(_either(rule.expected) for rule in rules)})",), convert=convert)


def _instance(expected: str, base: type) -> _Rule:
    return _Rule((expected,), lambda kind: issubclass(kind, base))


def _scalar(expected: str, fits: Callable[[Any], bool]) -> _Rule:
    def convert(given: Any) -> Any:
        return value if fits(value := _plain(given)) else _WRONG

    return _Rule((expected,), convert=convert)


def _flag(given: Any) -> Any:
    return bool(value) if isinstance(value := _plain(given), int) and value in (0, 1) else _WRONG


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _has_items(kind: type) -> bool:
    is_other = issubclass(kind, str | bytes | Mapping) or _is_frame(kind)
    return issubclass(kind, Collection) and not is_other


def _is_frame(kind: type) -> bool:
    return hasattr(kind, "columns")


def _is_array(kind: type) -> bool:
    """NumPy's scalars have `__array__` too, but only its strings have a length."""
    return hasattr(kind, "__array__") and issubclass(kind, Sized) and not issubclass(kind, str)


def _is_number(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _has_wrong(values: Collection[Any]) -> bool:
    return any(value is _WRONG for value in values)


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))


_SIMPLE: dict[object, _Rule] = {
    Any: _instance("anything", object),
    object: _instance("anything", object),
    NoneType: _instance("None", NoneType),
    bool: _Rule(("True", "False"), lambda kind: kind is bool, _flag),
    int: _scalar("an integer", lambda value: _is_number(value, Integral)),
    float: _scalar("a number", lambda value: _is_number(value, Real)),
    str: _scalar("a string", lambda value: isinstance(value, str)),
    os.PathLike: _instance("a path", os.PathLike),
    DataFrame: _Rule(("a data frame",), _is_frame),
    SupportsArray: _Rule(("an array",), _is_array),
}
