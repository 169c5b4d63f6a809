"""The strings and comments of source code, found without parsing it."""

import re
from functools import cache, lru_cache
from pathlib import PurePosixPath

# The languages in which a comment starts with a hash, and those in which it starts with a slash.
_HASH = re.compile("py[iw]?|rb|rake|p[lm]|r|exs?|cr|nim|php")
_SLASH = re.compile(
    "[ch](c|h|pp|xx)?|mm?|cs|java|kts?|scala|groovy|gradle|go|rs|swift|dart|sol|cls|[cm]?[jt]sx?|php"
)
_STRINGS = (
    r'"""(?s:.*?)(?:"""|\Z)',
    r"'''(?s:.*?)(?:'''|\Z)",
    r"""<<[<~-]?["']?(?P<tag>[A-Z]\w{1,30})["']?[;,)]*\n(?s:.*?)(?:\n[ \t]*(?P=tag)\b|\Z)""",
    r'@"(?:[^"]|"")*+"?',
    r'"(?:[^"\\\n]|\\(?s:.))*+"?',  # one that is not closed ends with its line
    r"'(?:[^'\\\n]|\\(?s:.))*+'?",
    r"`[^`]*+`?",
)
_HASH_COMMENT, _SLASH_COMMENT = r"#[^\n]*", r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"


@lru_cache(maxsize=64)
def is_program(path: str) -> bool:
    """Tell a language that quotes all its text from configuration, markup and shell scripts."""
    return bool(_comments(_suffix(path)))


def strings_and_comments(path: str) -> re.Pattern[str]:
    return _pattern(_suffix(path))


def is_comment(found: str) -> bool:
    return found[0] in "#/ \t"


@cache
def _pattern(suffix: str) -> re.Pattern[str]:
    if not (comments := _comments(suffix)):
        return re.compile(r"^[ \t]*//[^\n]*|#(?<!\S#)[^\n]*", re.MULTILINE)
    return re.compile("|".join([*_STRINGS, comments]))


def _comments(suffix: str) -> str:
    kinds = (_HASH, _HASH_COMMENT), (_SLASH, _SLASH_COMMENT)
    return "|".join(comment for languages, comment in kinds if languages.fullmatch(suffix))


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix[1:].lower()
