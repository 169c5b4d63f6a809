"""How names that people type are compared."""

import re
import unicodedata

_FILLER = re.compile(r"^[\s#]+|[\s_\-]+")


def normalise(name: str) -> str:
    """Return `name` without what people vary: letter case, spaces, hyphens and underscores."""
    return _FILLER.sub("", unicodedata.normalize("NFKC", name).casefold())
