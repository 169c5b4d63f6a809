"""The objects of a SARIF 2.1.0 log, with the fields that are read."""

from typing import Any, Generic, TypeVar

from msgspec import Struct, field

R = TypeVar("R")  # a `Result`, or its JSON as `msgspec.Raw`


class _Object(Struct, frozen=True, gc=False, rename="camel"):
    pass


class Properties(_Object, frozen=True):
    """A property bag (3.8), in which each tool puts what it likes."""

    tags: tuple[Any, ...] | str | None = None
    cwe: Any = None
    cwes: Any = None
    cwe_id: Any = None
    cwe_ids: Any = field(default=None, name="cwe_ids")
    upper_cwe: Any = field(default=None, name="CWE")
    security_severity: Any = field(default=None, name="security-severity")
    issue_severity: Any = field(default=None, name="issue_severity")
    issue_confidence: Any = field(default=None, name="issue_confidence")
    confidence: Any = None
    precision: Any = None


class ComponentReference(_Object, frozen=True):
    name: str | None = None
    guid: str | None = None
    index: int = -1


class Reference(_Object, frozen=True):
    id: str | None = None
    guid: str | None = None
    index: int = -1
    tool_component: ComponentReference | None = None


class Relationship(_Object, frozen=True):
    target: Reference
    kinds: tuple[str, ...] = ("relevant",)


class Configuration(_Object, frozen=True):
    level: str | None = None


class Descriptor(_Object, frozen=True):
    id: str | None = None
    deprecated_ids: tuple[str, ...] | None = None
    name: str | None = None
    guid: str | None = None
    default_configuration: Configuration | None = None
    relationships: tuple[Relationship, ...] | None = None
    properties: Properties | None = None


class Component(_Object, frozen=True):
    name: str | None = None
    guid: str | None = None
    version: str | float | None = None
    semantic_version: str | None = None
    rules: tuple[Descriptor, ...] | None = None
    taxa: tuple[Descriptor, ...] | None = None


class Tool(_Object, frozen=True):
    driver: Component = Component()
    extensions: tuple[Component, ...] | None = None


class ArtifactLocation(_Object, frozen=True):
    uri: str | None = None
    uri_base_id: str | None = None
    index: int = -1


class Artifact(_Object, frozen=True):
    location: ArtifactLocation | None = None


class Region(_Object, frozen=True):
    start_line: int | None = None
    end_line: int | None = None
    end_column: int | None = None


class PhysicalLocation(_Object, frozen=True):
    artifact_location: ArtifactLocation | None = None
    region: Region | None = None


class Location(_Object, frozen=True):
    physical_location: PhysicalLocation | None = None


class Suppression(_Object, frozen=True):
    status: str | None = None
    justification: str | None = None


class Result(_Object, frozen=True):
    rule_id: str | None = None
    rule_index: int = -1
    rule: Reference | None = None
    level: str | None = None
    kind: str | None = None
    baseline_state: str | None = None
    suppressions: tuple[Suppression, ...] | None = None
    taxa: tuple[Reference, ...] | None = None
    locations: tuple[Location, ...] | None = None
    properties: Properties | None = None


class Notification(_Object, frozen=True):
    level: str | None = "warning"
    locations: tuple[Location, ...] | None = None


class Override(_Object, frozen=True):
    descriptor: Reference
    configuration: Configuration


class Invocation(_Object, frozen=True):
    execution_successful: bool = True
    tool_execution_notifications: tuple[Notification, ...] | None = None
    tool_configuration_notifications: tuple[Notification, ...] | None = None
    rule_configuration_overrides: tuple[Override, ...] | None = None


class RunProperties(_Object, frozen=True):
    """What NIST's SARD says of a test case, where the log is one of its manifests."""

    state: Any = None


class ExternalFiles(_Object, frozen=True):
    results: tuple[Any, ...] | None = None


class Run(_Object, Generic[R], frozen=True):
    properties: RunProperties | None = None
    tool: Tool = Tool()
    results: list[R] | None = None
    invocations: tuple[Invocation, ...] | None = None
    artifacts: tuple[Artifact, ...] | None = None
    taxonomies: tuple[Component, ...] | None = None
    original_uri_base_ids: dict[str, ArtifactLocation] | None = None
    external_property_file_references: ExternalFiles | None = None


class Log(_Object, Generic[R], frozen=True):
    version: str | None = None
    runs: list[Run[R]] | None = None
