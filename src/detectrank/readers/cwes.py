"""CWE numbers, however tools and people write them."""

import re
from functools import lru_cache

_NAMED = re.compile(
    r"(?i)(?<![a-z])cwe(?:[-_:/ ]*|\.mitre\.org/data/definitions/)(\d{1,9})(?!\d|[-_ ]top.?25)"
)
_NUMBERS = re.compile(r"[\d\s,;+|/&\[\]'\"]*")
_AS_A_FIGURE = re.compile(r"1[,. ]\d{3}|\d\.\d+[eE]\+0?[0-3]")  # by a spreadsheet
_LEADING = re.compile(r"\s*(\d{1,9})(?:\.0+\s*$|\s*[:(-]|\s+[A-Za-z])")


def cwes_in(value: object) -> tuple[int, ...]:
    """Return the CWEs of a field that is meant for them: 89, "CWE-89: title", "78, 88", a list."""
    if isinstance(value, str):
        return _in_field(value)
    if isinstance(value, (list, tuple)):
        if len(value) <= 1:
            return cwes_in(value[0]) if value else ()
        return tuple(dict.fromkeys(cwe for each in value for cwe in cwes_in(each)))
    if isinstance(value, dict):
        return cwes_in(value.get("id") or value.get("ID"))
    return _in_field(str(value))


@lru_cache(maxsize=4096)
def named_cwes(text: str) -> tuple[int, ...]:
    """Return the CWEs that free text names as such, as in "external/cwe/cwe-089"."""
    return _distinct(_NAMED.findall(text))


@lru_cache(maxsize=4096)
def _in_field(text: str) -> tuple[int, ...]:
    if _AS_A_FIGURE.fullmatch(text):
        return _distinct(
            [str(round(float(text))) if "E" in text.upper() else re.sub(r"\D", "", text)]
        )
    if _NUMBERS.fullmatch(bare := re.sub(r"(?i)cwe[-_: ]*", "", text)):
        return _distinct(re.findall(r"\b\d{1,9}\b", bare))
    leading = _LEADING.match(text)
    return named_cwes(text) or _distinct([leading[1]] if leading else [])


def _distinct(numbers: list[str]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(filter(None, map(int, numbers))))  # tools write 0 for none
