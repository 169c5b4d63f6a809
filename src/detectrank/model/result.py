"""What every saved result has in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from detectrank.version import __version__

if TYPE_CHECKING:
    import polars as pl

FORMAT = 2  # it differs from format 1 in that a count of false alarms may be null


class Value(Struct, frozen=True):
    """An immutable record whose fields are its JSON."""


class Input(Value, frozen=True):
    """Where a result came from. The name has no folder; a data frame has no hash."""

    role: str
    name: str
    sha256: str | None = None


class Result(Struct, frozen=True, kw_only=True, tag_field="command"):
    """The outcome of a command. A subclass is tagged with the command's name."""

    format: int = FORMAT
    version: str = __version__
    inputs: list[Input] = []
    notes: list[str] = []

    # The model knows nothing of output formats: the package root plugs the renderer in.
    render: ClassVar[Callable[[Any, str], str]]
    tabulate: ClassVar[Callable[[Any], Any]]

    def to_json(self) -> str:
        return self.render("json")

    def to_csv(self) -> str:
        return self.render("csv")

    def to_frame(self) -> "pl.DataFrame":
        """Return the rows of `to_csv` as a Polars frame; its `to_pandas` gives a pandas one."""
        frame: pl.DataFrame = self.tabulate()
        return frame

    def to_markdown(self) -> str:
        return self.render("markdown")

    def to_latex(self) -> str:
        return self.render("latex")

    def to_html(self) -> str:
        return self.render("html")

    def __repr__(self) -> str:
        return self.render("text")

    def _repr_html_(self) -> str:
        return self.render("notebook")
