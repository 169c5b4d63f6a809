"""Telling text that was drawn at random, such as a token, from a name that a person made up.

Each has a code that suits it, and the text is taken for the kind whose code is the shorter.
"""

import re
from functools import lru_cache
from itertools import pairwise, product
from math import log2
from string import ascii_lowercase

SHORTEST = 12  # less text tells too little
_FEWEST_LETTERS = 4  # different ones; xxxxxxxxxxxx is a placeholder
_MARGIN = 7  # bits, in favour of a name

# The bits that a letter takes after another, in the words of the names in Python's own library.
# There are 27 groups of 27: the edge of a word, and then a to z.
_TABLE = """
    945444455487545548434565788 595449759596343959343667769 436563788459377469446498958
    439683894594478289463589969 247752779399587489656589979 258436579799553867334867579
    348764479299487379455499969 158782864499565589446589998 338872899398677389574699979
    656455559998452469543959795 339572797595788369758298979 257672767399585669636685979
    338752799399488379855589949 425872999398657439857599979 348444638496686579843669989
    566448669696442549354465799 338773796498388349354598959 378678887899686875648187999
    338562769397656479544678969 259583885497678558843498969 248672794399678479445587959
    654564669599443649333999999 427791889399878579778978999 338763794399674489447997899
    256463596499668639762778669 176675789599665649644876998 338671697399778479776797977
"""
_BITS = dict(
    zip(product(f" {ascii_lowercase}", repeat=2), map(int, "".join(_TABLE.split())), strict=True)
)
_WORD_BITS, _NUMBER_BITS = 2, 5  # for starting one
_SEPARATOR_BITS = 6  # in random text, where it is one more letter
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", re.ASCII)
_ALPHABETS = {re.compile("[a-z]"): 26, re.compile("[A-Z]"): 26, re.compile("[0-9]"): 10}
_HEX = re.compile(r"[\da-f]+|[\dA-F]+", re.ASCII)


@lru_cache(maxsize=1 << 14)
def looks_random(text: str, shortest: int = SHORTEST) -> bool:
    """Tell by the letters and digits of a text, whatever separates them."""
    parts = _PART.findall(text)
    if len(text) < shortest or len(set(joined := "".join(parts))) < _FEWEST_LETTERS:
        return False
    sizes = (size for kind, size in _ALPHABETS.items() if kind.search(joined))
    letters = 16 if _HEX.fullmatch(joined) else sum(sizes)
    separators = len(text) - len(joined)
    as_random = len(joined) * log2(letters) + _SEPARATOR_BITS * separators
    return sum(map(_bits_as_name, parts)) > as_random + _MARGIN


@lru_cache(maxsize=1 << 14)
def _bits_as_name(part: str) -> float:
    if part.isdigit():
        return _NUMBER_BITS + log2(10) * len(part)
    return _WORD_BITS + sum(map(_BITS.__getitem__, pairwise(f" {part.lower()} ")))
