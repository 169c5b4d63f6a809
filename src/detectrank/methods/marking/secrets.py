"""The secrets in code that a key's rows point to, or that their form gives away."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from detectrank.model.scan import Case

MASK = "••••••••"

# Credentials and keys that are written into code, comments or configuration.
_SECRET_CWES = {13, 256, 257, 258, 259, 260, 261, 312, 313, 321, 522, 540, 541, 547, 555, 615}
_SECRET_CWES |= {798, 1391, 1392, 1393, 1394}
_ABOUT_SECRETS = re.compile(
    r"secret|credential|hard.?coded.?(pass|key|token|jwt)|(api|private|access).?(key|token)"
    r"|gitleaks|trufflehog|ggshield",
    re.IGNORECASE,
)
SECRET_NAME = (
    r"(?:passw(?:or)?d|pass(?:phrase|code)|pwd|secret|token|credential|(?:api|private|access).?key"
    r"|(?<![a-z])(?:pass|pw|pin)(?![a-z]))"
)
_LABEL = re.compile(
    rf"""\s*(?:[a-z]+ ){{0,4}}["']?[a-z_.-]{{0,40}}{SECRET_NAME}[a-z_.-]{{0,40}}["']?"""
    r"\s*[:=] *(?=[^=\s])",
    re.IGNORECASE,
)
# What looks like a secret, whether or not a tool said so. The one group that matches is kept.
_ASSIGNED = rf"""{SECRET_NAME}\w{{0,30}}["']?\]?\s{{0,20}}(?:=>|:=|[:=!]={{0,2}})\s{{0,20}}"""
_VALUES = re.compile(
    rf"""({_ASSIGNED}b?["'])(?![{{$%\s+.,)])[^"']+(?=["'])"""
    rf"""|({_ASSIGNED})\d{{4,}}\b"""
    rf"""|^(\s*(?:export )?[\w.-]{{0,60}}{SECRET_NAME}\w{{0,30}}(?:=|: ))"""
    r"""(?=\S*\d)[\w+/=@!#-]{6,}\s*$"""
    r"""|(://[^\s/:@"']{0,100}:)[^\s/@"']{1,200}(?=@)"""
    r"""|\b(?-i:(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|A[KS]IA|AIza|eyJ))[\w.-]{16,}""",
    re.IGNORECASE,
)
# Each of those holds one of these in lower case, which is far quicker to look for.
_HINTS = re.compile(
    "pass|pw|pin|secret|token|credential|key|://|gh._|_pat_|glpat|xox|_live_|a[ks]ia|aiza|eyj"
)
_NO_VALUE = re.compile(r"""["']?(?:[{$]|(?:true|false|null|none)\b|var\.)""", re.IGNORECASE)
_WORD = re.compile(r"[\w+/-]{8,}")
_KEY_BEGINS, _KEY_ENDS = (re.compile(rf"{end} [A-Z0-9 ]*PRIVATE KEY") for end in ("BEGIN", "END"))
_LONG_QUOTES = re.compile("\"\"\"|'''|`")
_GOES_ON = ("\\", "+", "=")
_OPENS_BLOCK = re.compile(r"(:|: *[|>][+-]?|[(\[{])$")
_ONLY_A_STRING = re.compile(r"""\s*\+?\s*[brf]?(["'])[^"']*\1[\s+,;)\\]*$""")


def is_secret(case: Case, raised_as: str) -> bool:
    """Tell a row about a secret, by its weakness or by the names of its tools and rules.

    Keys of secrets often have no CWE, so a row that could be about anything is taken for one.
    """
    if not (case.cwes or case.package or case.resource or case.checks):
        return True
    by_name = _ABOUT_SECRETS.search(f"{case.category} {raised_as}")
    return bool(by_name) or not _SECRET_CWES.isdisjoint(case.cwes)


def secret_lines(lines: Sequence[str], rows: Iterable[Case]) -> set[int]:
    """Return the numbers of the lines that these rows' secrets take, and those of private keys.

    A row with no line may mean any of them.
    """
    found = set(_private_keys(lines))
    for row in rows:
        first, last = (row.line, row.end_line or row.line) if row.line else (1, len(lines))
        found.update(range(first, min(last, len(lines)) + 1))
        if first <= len(lines):
            found.update(range(first, _end_of_value(lines, first) + 1))
    return found


def secret_words(lines: Iterable[str]) -> set[str]:
    """Return the words of secret lines that could be the secret, so that its copies are hidden."""
    words = (word for line in lines for word in _WORD.findall(_value_in(line)))
    return {word for word in words if re.search(r"\d", word) and re.search(r"[A-Za-z]", word)}


def sets_a_secret(line: str) -> bool:
    """Tell a setting such as `password: anything`, unless its value is a flag or lies elsewhere."""
    label = _HINTS.search(line.lower()) and _LABEL.match(line)
    return bool(label and not _NO_VALUE.match(line, label.end()))


def masked_line(line: str) -> str:
    """Return a secret's line with nothing left but its indentation, and a name such as `token`."""
    label = _LABEL.match(line)
    return (label[0] if label else line[: len(line) - len(line.lstrip())]) + MASK


def masked_values(line: str, words: Set[str]) -> str:
    """Return any other line without these words, and without what looks like a secret."""
    if words:
        line = _WORD.sub(lambda word: MASK if word[0] in words else word[0], line)
    if not _HINTS.search(line.lower()):
        return line
    return _VALUES.sub(lambda found: found[found.lastindex or 0] + MASK, line)


def _value_in(line: str) -> str:
    """Return a line's strings or, if it has none, what it assigns. Names in code are no secret."""
    strings = re.split("[\"']", line)[1::2]
    return " ".join(strings) or re.split("[:=]", line.rstrip("= "), maxsplit=1)[-1]


def _private_keys(lines: Sequence[str]) -> Iterator[int]:
    is_inside = False
    for number, line in enumerate(lines, 1):
        names_key = "PRIVATE KEY" in line
        is_inside = is_inside or (names_key and bool(_KEY_BEGINS.search(line)))
        if is_inside:
            yield number
            is_inside = not (names_key and _KEY_ENDS.search(line))


def _end_of_value(lines: Sequence[str], first: int) -> int:
    """Return the last line of a value that starts on a line. Most tools report only the start."""
    start, last = lines[first - 1].rstrip(), first
    if len(quotes := _LONG_QUOTES.findall(start)) % 2:
        closing = (at + 1 for at in range(first, len(lines)) if quotes[-1] in lines[at])
        return next(closing, len(lines))
    is_block = _OPENS_BLOCK.search(start[-10:]) and not re.match(r"\s*(async |def |if |el)", start)
    while last < len(lines) and (
        lines[last - 1].rstrip().endswith(_GOES_ON)
        or _ONLY_A_STRING.match(lines[last][:2000])
        or (is_block and _indent(lines[last]) > _indent(start))
    ):
        last += 1
    return last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
