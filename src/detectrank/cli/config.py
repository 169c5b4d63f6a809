"""``--config FILE``: a command's inputs and options, from a TOML file."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from cyclopts import App, Argument, ArgumentCollection, Token

from detectrank.errors import InputError, listed, quoted
from detectrank.readers.source import open_source, paths_of

FLAG = "--config"
_INPUTS = "inputs"  # the key for any command's unnamed arguments


def without_config(arguments: Sequence[str]) -> tuple[list[str], str | None]:
    """Return a command line without the option, and the file that it names."""
    rest, file = [], None
    tokens = iter(arguments)
    for token in tokens:
        if token.partition("=")[0] != FLAG:
            rest.append(token)
        elif file is not None or not (file := token[len(FLAG) + 1 :] or next(tokens, None)):
            raise InputError(f"{FLAG} needs exactly one file", "Name a TOML file after it")
    return rest, file


@dataclass(frozen=True)
class Study:
    """The file, as cyclopts calls it once the command line is parsed. The command line wins."""

    file: str
    commands: Sequence[str]  # all that there are

    def __call__(self, app: App, chosen: tuple[str, ...], arguments: ArgumentCollection) -> None:
        known = {name: argument for argument in arguments for name in _keys(argument)}
        unnamed = [argument for argument in arguments if argument.field_info.is_positional]
        if unnamed:
            known.setdefault(_INPUTS, unnamed[0])
        for key, value in self._table(chosen).items():
            if (argument := known.get(key.replace("_", "-"))) is None:
                cause = f"{' '.join(chosen)} has no option {quoted(key)}"
                raise InputError(cause, f"It has {listed(known, len(known))}", file=self.file)
            if not argument.tokens:
                for index, text in enumerate(self._texts(key, value, _names_files(argument))):
                    argument.append(Token(keyword=key, value=text, source=self.file, index=index))

    def _table(self, chosen: tuple[str, ...]) -> dict[str, Any]:
        """Return the keys at the top, and over them those of the command's own table."""
        source = open_source(self.file)
        try:
            table = tomllib.loads(source.read().decode("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise source.error(f"not valid TOML ({error})", "Correct it") from error
        keys: dict[str, Any] = {}
        for command in (*chosen, ""):
            is_section = {n for n in table if n in self.commands and isinstance(table[n], dict)}
            is_section |= {command} if isinstance(table.get(command), dict) else set()
            keys |= {name: value for name, value in table.items() if name not in is_section}
            table = table[command] if command in is_section else {}
        return keys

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


def _keys(argument: Argument) -> list[str]:
    if argument.field_info.is_positional:
        return [argument.field_info.name.replace("_", "-")]
    return [argument.name.removeprefix("--")] if argument.name.startswith("--") else []


def _names_files(argument: Argument) -> bool:
    def has_path(hint: object) -> bool:
        return hint is Path or any(map(has_path, get_args(hint)))

    return has_path(argument.hint) and "NAMES" not in (argument.parameter.metavar or "")
