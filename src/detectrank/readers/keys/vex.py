"""What OpenVEX and CycloneDX VEX have in common: a verdict on an advisory in a package."""

from collections.abc import Iterable
from typing import NamedTuple

from detectrank.errors import quoted
from detectrank.model.scan import Case, Key, Package
from detectrank.readers.packages import package_case
from detectrank.readers.source import Source


class Statement(NamedTuple):
    package: Package
    advisories: tuple[str, ...]
    vulnerable: bool | None  # none while it is being looked into


def key_of(statements: Iterable[Statement], source: Source) -> Key:
    """Return a case for each package and advisory, however many products have it."""
    verdicts: dict[tuple[Package, str], Statement] = {}
    for each in statements:
        before = verdicts.setdefault((each.package, each.advisories[0]), each)
        if {before.vulnerable, each.vulnerable} == {True, False}:
            advisory, package = quoted(each.advisories[0]), quoted(str(each.package))
            cause = f"{advisory} both does and does not affect {package}"
            raise source.error(cause, "Keep the statements on the product that was scanned")
        if before.vulnerable is None:
            verdicts[each.package, each.advisories[0]] = each
    marked: list[Case] = []
    unmarked: list[Case] = []
    for each in verdicts.values():
        case = package_case(each.package, each.advisories, bool(each.vulnerable))
        (unmarked if each.vulnerable is None else marked).append(case)
    if unmarked and not marked:
        cause = "it says of no vulnerability whether it affects the package"
        raise source.error(cause, "--truth takes a VEX document with verdicts, and not a report")
    return Key(source.name, marked, unmarked=unmarked)
