"""``--config FILE``: a command's inputs and options, from a TOML file."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from cyclopts import App, Argument, ArgumentCollection, Token

from detectrank.errors import InputError, listed, quoted
from detectrank.readers.source import open_source, paths_of

_INPUTS = "inputs"  # the key for any command's unnamed arguments
_TRUTH = "truth"  # and for the answer key, where that is an unnamed argument


@dataclass(frozen=True)
class ConfigFile:
    """The file, as cyclopts calls it once the command line is parsed. The command line wins."""

    file: str
    commands: Sequence[str]  # all that there are
    root: App

    def __call__(self, app: App, chosen: tuple[str, ...], arguments: ArgumentCollection) -> None:
        known = _by_key(arguments)
        own, shared = self._tables(chosen)
        given = {}
        for key, value in (*shared.items(), *own.items()):
            if argument := known.get(name := key.replace("_", "-")):
                given[id(argument)] = argument, key, value
            elif key in own or not self._is_of_any_command(name, self.root, self.commands):
                cause = f"{' '.join(chosen)} has no option {quoted(key)}"
                raise InputError(cause, f"It has {listed(known, len(known))}", file=self.file)
        for argument, key, value in given.values():
            if not argument.tokens:
                for index, text in enumerate(self._texts(key, value, _names_files(argument))):
                    argument.append(Token(keyword=key, value=text, source=self.file, index=index))

    def _is_of_any_command(self, key: str, group: App, commands: Iterable[str]) -> bool:
        """Tell a key that is meant for another command from a misspelt one."""
        return any(
            key in _by_key(app.assemble_argument_collection())
            if (app := group[name]).default_command
            else self._is_of_any_command(key, app, (each for each in app if each[0] != "-"))
            for name in commands
        )

    def _tables(self, chosen: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the keys of the command's own table, and those that it shares with others."""
        source = open_source(self.file)
        try:
            table = tomllib.loads(source.read().decode("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise source.error(f"not valid TOML ({error})", "Correct it") from error
        shared: dict[str, Any] = {}
        group, commands = self.root, self.commands
        for command in chosen:
            sections = {n: table.pop(n) for n in commands if isinstance(table.get(n), dict)}
            shared |= table
            table, group = sections.get(command, {}), group[command]
            commands = list(group)
        return table, shared

    def _texts(self, key: str, value: Any, are_files: bool) -> Iterator[str]:
        """Yield a value as it would be typed: a list item by item, and a table as NAME=VALUE."""
        for item in value if isinstance(value, list) else [value]:
            for name, each in item.items() if isinstance(item, Mapping) else [("", item)]:
                if isinstance(each, list | Mapping):
                    cause = f"the value of {quoted(key)} is nested too deeply"
                    raise InputError(cause, "Give a value, a list or a table", file=self.file)
                text = f"{name}={each}" if name else str(each)
                yield self._beside_file(text) if are_files else text

    def _beside_file(self, text: str) -> str:
        """Return a path, or NAME=PATH, with the path taken from the folder of the TOML file."""
        folder = Path(self.file).parent
        name, equals, path = text.partition("=")
        if not equals or paths_of(os.fspath(folder / text))[0].exists():
            name, equals, path = "", "", text
        is_fixed = path == "-" or path.startswith("~")
        return name + equals + (path if is_fixed else os.fspath(folder / path))


def _by_key(arguments: ArgumentCollection) -> dict[str, Argument]:
    known = {name: argument for argument in arguments for name in _keys(argument)}
    unnamed = [argument for argument in arguments if argument.field_info.is_positional]
    if unnamed and unnamed[0].field_info.name == "key":
        known[_TRUTH] = unnamed.pop(0)
    if unnamed:
        known.setdefault(_INPUTS, unnamed[0])
    return known


def _keys(argument: Argument) -> list[str]:
    if argument.field_info.is_positional:
        return [argument.field_info.name.replace("_", "-")]
    return [argument.name.removeprefix("--")] if argument.name.startswith("--") else []


def _names_files(argument: Argument) -> bool:
    def has_path(hint: object) -> bool:
        return hint is Path or any(map(has_path, get_args(hint)))

    return has_path(argument.hint) and "NAMES" not in (argument.parameter.metavar or "")
