"""The columns that name a package and its advisory, in keys and in findings tables."""

import re

from detectrank.errors import quoted
from detectrank.model.scan import Package
from detectrank.readers import column_names as names
from detectrank.readers.columns import optional_text
from detectrank.readers.packages import ecosystem_of, package_in
from detectrank.readers.tables.table import InputTable

_WITH_VERSION = re.compile(r"(.+?)(?:@|==)(v?\d[^@/]*)")


def package_column(table: InputTable) -> list[Package | None]:
    """Return each row's package, from a name and a version, ``name@version`` or a package URL."""
    if not (table.find(*names.PACKAGE) or table.find(*names.PURL)):
        return [None] * len(table)
    packages: list[Package | None] = []
    for name, url, version, ecosystem in zip(
        optional_text(table, *names.PACKAGE),
        optional_text(table, *names.PURL),
        optional_text(table, *names.VERSION),
        optional_text(table, *names.ECOSYSTEM),
        strict=True,
    ):
        name = url or name
        if url or (name and name.startswith("pkg:")):
            if not (parsed := package_in(name)):
                cause = f"{quoted(name)} is not a package URL"
                raise table.error(cause, "Write it as pkg:TYPE/NAME@VERSION", len(packages))
            name, version, ecosystem = parsed.name, parsed.version or version, parsed.ecosystem
        elif name and ("@" in name or "==" in name) and (both := _WITH_VERSION.fullmatch(name)):
            name, version = both[1], version or both[2]
        packages.append(Package(name, version, ecosystem_of(ecosystem)) if name else None)
    return packages


def advisory_column(table: InputTable) -> list[tuple[str, ...]]:
    """Return each row's ids: those of its advisory, then its aliases. A link ends in its id."""
    if not table.find(*names.ADVISORY):
        return [()] * len(table)
    cells = zip(optional_text(table, *names.ADVISORY), optional_text(table, "aliases"), strict=True)
    return [_ids(f"{own} {aliases or ''}") if own else () for own, aliases in cells]


def _ids(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s,;+|'\"\[\]()]+", text)
    ids = (word.rstrip("/").rpartition("/")[2] for word in words)
    return tuple(dict.fromkeys(filter(None, ids)))
