"""CycloneDX's JSON, which may be a scanner's report or a VEX document."""

from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from msgspec import field

from detectrank.errors import quoted
from detectrank.model.scan import Package
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.packages import package_in


class Named(JsonObject):
    name: str | None = None
    version: str | None = None


class _Component(Named):
    ref: str | None = field(default=None, name="bom-ref")
    type: str | None = None
    group: str | None = None
    purl: str | None = None
    components: tuple["_Component", ...] = ()


class _Tools(JsonObject):
    components: tuple[Named, ...] = ()


class _Metadata(JsonObject):
    tools: list[Named] | _Tools | None = None  # a list up to version 1.4
    component: _Component | None = None


class _Version(JsonObject):
    version: str | None = None
    status: str = "affected"


class Affected(JsonObject):
    ref: str
    versions: tuple[_Version, ...] = ()


class _Rating(JsonObject):
    severity: str | None = None
    source: Named | None = None


class _Reference(JsonObject):
    id: str | None = None


class _Analysis(JsonObject):
    state: str | None = None


class Vulnerability(JsonObject):
    id: str
    source: Named | None = None
    references: tuple[_Reference, ...] = ()
    ratings: tuple[_Rating, ...] = ()
    analysis: _Analysis | None = None
    affects: tuple[Affected, ...] = ()

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple([each.id for each in self.references if each.id and each.id != self.id])


class _Bom(JsonObject):
    metadata: _Metadata = field(default_factory=_Metadata)
    components: tuple[_Component, ...] = ()
    vulnerabilities: list[Vulnerability] | None = None


class Bom:
    """A document's vulnerabilities, and the packages that they refer to."""

    def __init__(self, input_file: InputFile) -> None:
        self._source, self._bom = input_file.source, input_file.json(_Bom)
        if self._bom.vulnerabilities is None:
            cause = "this CycloneDX file is a bill of materials, with no list of vulnerabilities"
            raise self._source.error(cause, "Give it to a scanner, and use what that writes")
        self.vulnerabilities = self._bom.vulnerabilities
        self._packages: dict[str, Package] = {}

    @property
    def tool(self) -> Named:
        tools = self._bom.metadata.tools
        return next(iter(tools.components if isinstance(tools, _Tools) else tools or ()), Named())

    def package(self, ref: str) -> Package:
        if (known := self._packages.get(ref)) is None:
            known = self._packages[ref] = self._resolved(ref)
        return known

    def is_image(self, ref: str) -> bool:
        return ref in self._components and self._components[ref].type == "container"

    @cached_property
    def _components(self) -> dict[str | None, _Component]:
        def within(components: tuple[_Component, ...]) -> Iterator[_Component]:
            for each in components:
                yield each
                yield from within(each.components)

        whole = self._bom.metadata.component
        return {
            each.ref: each for each in within(self._bom.components + ((whole,) if whole else ()))
        }

    def _resolved(self, ref: str) -> Package:
        # A link to another document ends in a reference there, which is often a package URL.
        local = ref.partition("#")[2] if ref.startswith("urn:cdx:") else ref
        if component := self._components.get(local):
            by_url = package_in(component.purl)
            name = ":".join(filter(None, (component.group, component.name)))
            if by_url:
                return Package(by_url.name, component.version or by_url.version, by_url.ecosystem)
            if name:
                return Package(name, component.version)
        if package := package_in(local) or package_in(unquote(local)):
            return package
        cause = f"a vulnerability affects {quoted(local)}, which is no component of this file"
        raise self._source.error(cause, "Export it together with its components")
