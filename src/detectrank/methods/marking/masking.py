"""Code without the secrets that no tool reported.

A password can look like anything. So a value is masked unless its words are known to be harmless:
common ones, or those of which the code makes its names.
"""

import re
from collections.abc import Collection, Iterator, Sequence, Set
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import NamedTuple

from detectrank.methods.marking.secrets import (
    MASK,
    masked_line,
    masked_values,
    sets_a_secret,
)
from detectrank.methods.source_text import is_comment, is_program, strings_and_comments
from detectrank.model.random_text import SHORTEST, looks_random

_CODE, _STRING, _COMMENT = "csr"  # what a character of a file is part of
_SHORT = 2  # letters in a word that is always shown
_SHORT_NUMBER = 5
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+")
_NAMES = re.compile(r'(?<![\w"])[^\W\d]\w*')
_KEYS = re.compile(r"^[ \t\"'-]*+([\w.-]++)[\"']?(?=\s*[:={])|</?(\w+)|\s([\w-]++)=[\"']", re.M)
_NUMBERED = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)(?:[_-]?\d+)+")
_FIGURE = re.compile(r"[A-Za-z]{1,2}-?\d{1,3}|\d{1,4}[a-z]{1,3}|\d{1,4}(?:[_-]\d{1,5})+")
_RUNS = re.compile(f"{_CODE}+|{_STRING}+|{_COMMENT}+")
_UNBROKEN = re.compile(rf"[\w+/-]{{{SHORTEST},}}", re.ASCII)
_FEWEST_BYTES = 6
_BYTES = re.compile(
    r"(?:(?:\(byte\) ?)?-?\b(?:0x[\da-fA-F]{1,2}|\d{1,3})\b,\s?|'.',\s?|\\x\w\w)"
    rf"{{{_FEWEST_BYTES},}}+\w*"
)
# An escape, a range or a format, which is no word; or else a word with any number that is tied on.
_WORDS = re.compile(r"\\\w|%\d*[A-Za-z]\b|a-z|A-Z|0-9|(?P<word>[^\W_]+(?:[@!#$*_-]\d+)*)")
_QUOTED = re.compile(r"""(?<=(["'`]))(?![+.,)])[^\s"'`]++(?=\1)""")
_SPACELESS = re.compile(r"""</?\w+>|(?:(?!</?\w+>)[^\s"'`]){8,}""")
_TIDY = re.compile(r"\W?(?:[a-z\d/.:=&?,_{}-]|[%\\][A-Za-z])+\W{0,2}")
_FIELD = re.compile(r"\{[^\W\d][\w.]*[^{}]*\}")
_IS_NAME = re.compile(
    r"""(?:(?:[\w)\]]\[|\b(?:get|has)\w*\(|\s(?:type|name|id|for|class)=)["']"""
    r"""|\{[\w.]*|(?<![\w\0])\$)$"""
)
_IS_KEY = re.compile(r"""["']\s?(?::|=>)""")
_BEFORE_VALUE = re.compile(r"[:=]\s*$")
_ABOUT_ACCESS = re.compile(  # in lower case
    r"pass|pw|pin\b|secret|token|credential|key|auth|log.?in|sign|connect|crypt|hmac|salt|bearer"
    r"|user|admin|root|sql|ldap|ftp|smtp|identified"
)


class Line(NamedTuple):
    text: str
    parts: str  # for each character, whether it is code, in a string or in a comment
    above: str


def read_lines(
    path: str, lines: Sequence[str], wanted: Collection[int], widest: int
) -> tuple[dict[int, Line], set[str]]:
    """Return some lines of a file by their numbers, and all the names that the file uses."""
    text, pattern, is_code = "\n".join(lines), strings_and_comments(path), is_program(path)
    parts, code, end = [], [], 0
    for found in pattern.finditer(text):
        code.append(text[end : found.start()])
        parts += [(_CODE if is_code else _STRING) * len(code[-1])]
        parts += [(_COMMENT if is_comment(found[0]) else _STRING) * len(found[0])]
        end = found.end()
    code.append(text[end:])
    of_text = "".join(parts) + (_CODE if is_code else _STRING) * len(code[-1])
    shown, start = {}, 0
    for number, line in enumerate(lines, 1):
        if number in wanted:
            above = "" if is_code or number == 1 else lines[number - 2][:widest]
            shown[number] = Line(
                line[:widest], of_text[start : start + min(len(line), widest)], above
            )
        start += len(line) + 1
    if is_code:
        return shown, set(_NAMES.findall('"'.join(code)))
    return shown, {name for found in _KEYS.findall("".join(code)) for name in found if name}


class Masker:
    """It knows the `names` in the code, and the `secrets` that tools reported."""

    def __init__(self, names: Set[str], secrets: Set[str]) -> None:
        self._secrets = secrets
        words = {word for name in names for word in (*name.split("_"), *_PARTS.findall(name))}
        known = {word.lower() for word in words} | _words("common") | _words("technical")
        self._is_known = cache(partial(_is_in, known=known))
        self.masked = lru_cache(maxsize=1 << 16)(self._masked)

    def _masked(self, line: Line) -> str:
        if not line.parts.strip(_CODE):
            text = _UNBROKEN.sub(self._blanked, line.text)
        elif _CODE not in line.parts and sets_a_secret(line.text):
            return masked_line(line.text)
        else:
            text = "".join(self._parts(line))
        if "\0" in text:
            text = re.sub("\0+", MASK, text)
        if text.count(",") + text.count("\\") >= _FEWEST_BYTES:
            text = _BYTES.sub(MASK, text)
        return masked_values(text, self._secrets)

    def _parts(self, line: Line) -> Iterator[str]:
        """Yield a line's code, strings and comments, with a null for each character to mask."""
        is_wary = _is_about_access(line.above, line.text)
        takes_secrets = is_wary and _is_about_access(line.above, _QUOTED.sub("", line.text))
        # Before words go, so that no short piece of a token or of a known secret is left.
        text = _UNBROKEN.sub(self._blanked, line.text)
        text = _QUOTED.sub(lambda found: self._value(found, takes_secrets), text)
        for run in _RUNS.finditer(line.parts):
            part = text[run.start() : run.end()]
            if run[0][0] != _CODE:
                part = self._sentence(part, text, run.start(), is_wary, run[0][0] == _COMMENT)
            yield part

    def _blanked(self, found: re.Match[str]) -> str:
        is_secret = found[0] in self._secrets or looks_random(found[0])
        return "\0" * len(found[0]) if is_secret else found[0]

    def _value(self, found: re.Match[str], is_wary: bool) -> str:
        """Blank what stands in quotes without a space, if little or none of it is known."""
        value, text = found[0], found.string
        words = [word for word in _WORDS.findall(_FIELD.sub(" ", value)) if word]
        if _names_something(text, found.start(), found.end()) or not words:
            return value
        is_bare = is_wary and found[1] != "`" and not re.search(r"^[-/.<]|[{=%]|://", value)
        is_known = partial(_is_in, known=_words("technical")) if is_bare else self._is_known
        known = list(filter(is_known, words))
        is_path = "/" in value and not is_bare and any(len(word) > _SHORT + 1 for word in known)
        return value if len(known) == len(words) or is_path else "\0" * len(value)

    def _unless_jumbled(self, found: re.Match[str]) -> str:
        """Blank a jumble of letters, digits and signs, whose pieces are too short to judge."""
        words = [word for word in _WORDS.findall(found[0]) if word]
        telling = (word for word in words if len(word) > _SHORT and not word.isdigit())
        if len(words) < 2 or _TIDY.fullmatch(found[0]) or any(map(self._is_word, telling)):
            return found[0]
        return "\0" * len(found[0])

    def _is_word(self, word: str) -> bool:
        return self._is_known(word) and _is_plain(max(_PARTS.findall(word), key=len, default=""))

    def _sentence(self, part: str, line: str, start: int, is_wary: bool, in_comment: bool) -> str:
        """Blank the unknown words, but for plain ones in prose that is not about access."""
        part = _SPACELESS.sub(self._unless_jumbled, part)
        words = [each for each in _WORDS.finditer(part) if each["word"]]
        unknown = [each for each in words if not self._is_known(each[0])]
        is_prose = in_comment or (part.strip().count(" ") > 1 and 2 * len(unknown) < len(words))
        for each in unknown:
            first, last = each.span()
            is_value = _BEFORE_VALUE.search(part, max(first - 4, 0), first)
            is_name = _names_something(line, start + first, start + last)
            is_said = is_prose and not (is_wary or is_value or looks_random(each[0], shortest=7))
            if not (_is_plain(each[0]) and (is_name or is_said)):
                part = part[:first] + "\0" * (last - first) + part[last:]
        return part


def _is_about_access(above: str, line: str) -> bool:
    return bool(_ABOUT_ACCESS.search(f"{above} {line}".lower()))


def _is_plain(word: str) -> bool:
    return len(word) > _SHORT and word.isalpha() and (word[1:].islower() or word.isupper())


def _names_something(line: str, start: int, end: int) -> bool:
    """Tell a word that looks something up, as in `row["name"]` or `{name}`, or that is a key."""
    if _IS_NAME.search(line, max(start - 30, 0), start):
        return True
    return bool(_IS_KEY.match(line, end)) and line[: start - 1].rstrip()[-1:] in ("", *"{,[(")


def _is_in(word: str, known: Set[str]) -> bool:
    if word.isdigit():
        return len(word) <= _SHORT_NUMBER
    whole = re.sub(r"[\W_]", "", word.lower())
    if not known.isdisjoint(_stems(whole)):
        return True
    if not whole.isalpha():
        rest = _NUMBERED.sub(lambda n: " " if n[1].lower() in _words("numbered") else n[0], word)
        if any(map(str.isdigit, rest)):
            return bool(_FIGURE.fullmatch(rest.strip()))
        word = rest
    parts = [part.lower() for part in _PARTS.findall(word)]
    if len(parts) > 1 and max(map(len, parts)) <= _SHORT:
        return False
    return all(len(p) <= _SHORT or not known.isdisjoint(_stems(p)) for p in parts)


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending in ("s", "es", "d", "ed", "ing", "ly"):
        if word.endswith(ending):
            yield from (word.removesuffix(ending), f"{word.removesuffix(ending)}e")


@cache
def _words(kind: str) -> frozenset[str]:
    """Return a section of the list of words that may be shown."""
    text = (files(__package__) / "harmless_words.txt").read_text(encoding="utf-8")
    section = text.split(f"[{kind}]")[1].split("\n[")[0]
    return frozenset(re.sub("#.*", "", section).split())
