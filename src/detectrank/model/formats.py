"""What `formats` lists."""

from detectrank.model.result import Value


class KnownFormat(Value, frozen=True):
    kind: str  # "report", "key", "log", "flows" or "rule map"
    name: str
    description: str
