"""An OpenVEX document, of version 0.2 or 0.0.1."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from msgspec import field

from detectrank.errors import quoted
from detectrank.model.scan import ANY_PACKAGE, Key, Package
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.keys.vex import Statement, key_of
from detectrank.readers.packages import package_in

_VERDICTS = {"affected": True, "not_affected": False, "fixed": False}
_IMAGES = ("pkg:oci/", "pkg:docker/")


class _Vulnerability(JsonObject):
    name: str
    aliases: tuple[str, ...] = ()


class _Component(JsonObject):
    id: str = field(default="", name="@id")
    identifiers: dict[str, str] | None = None
    subcomponents: tuple["_Component | str", ...] = ()


class _Statement(JsonObject):
    vulnerability: _Vulnerability | str
    status: Literal["affected", "not_affected", "fixed", "under_investigation"]
    products: tuple[_Component | str, ...] = ()
    subcomponents: tuple[str, ...] = ()  # before version 0.2
    timestamp: datetime | None = None


class _Document(JsonObject):
    statements: list[_Statement]
    timestamp: datetime | None = None


def read(input_file: InputFile) -> Key:
    document, source = input_file.json(_Document), input_file.source

    def time(statement: _Statement) -> datetime:
        given = statement.timestamp or document.timestamp or datetime.min
        return given if given.tzinfo else given.replace(tzinfo=UTC)

    latest = {}  # a later statement on a product takes the place of an earlier one
    for each in sorted(document.statements, key=time):
        flaw = each.vulnerability
        names = (flaw,) if isinstance(flaw, str) else (flaw.name, *flaw.aliases)
        if not each.products:
            raise source.error(f"the statement on {quoted(names[0])} has no product", "Add one")
        for product, part in _parts(each):
            package = Package(ANY_PACKAGE) if part.startswith(_IMAGES) else package_in(part)
            if package is None:
                cause = f"{quoted(part)} is not a package URL"
                raise source.error(cause, "Give each component a purl, such as pkg:pypi/name@1.0")
            latest[product, package, names[0]] = Statement(
                package, names, _VERDICTS.get(each.status)
            )
    return key_of(latest.values(), source)


def _parts(statement: _Statement) -> Iterator[tuple[str, str]]:
    """Yield each product with each of its subcomponents, or with itself if it names none."""
    for product in statement.products:
        parts = statement.subcomponents if isinstance(product, str) else product.subcomponents
        for part in parts or (product,):
            yield _url(product), _url(part)


def _url(component: _Component | str) -> str:
    if isinstance(component, str):
        return component
    return (component.identifiers or {}).get("purl", component.id)
