"""Each tool's price for the period: ``tool,cost``."""

from collections.abc import Sequence

import numpy as np

from detectrank import limits
from detectrank.errors import listed
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table

_TOOL = ("tool", "name", "scanner", "detector", "product")
_COST = ("cost", "price", "licence", "license", "licence cost", "license cost")


def read_prices(source: Source, tools: Sequence[str]) -> dict[str, float]:
    """Return the price of each of these tools that the table has."""
    table = read_table(source, has(_TOOL, _COST), "the columns tool and cost")
    naming, costing = table.column(*_TOOL), table.column(*_COST)
    alike = {normalise(tool): tool for tool in tools}
    names = [n if n in tools else alike.get(normalise(n)) for n in table.names(naming, unique=True)]
    unknown = np.array([name is None for name in names])
    table.refuse(unknown, naming, "is not one of the tools", f"They are {listed(tools)}")
    is_repeat = np.array([name in names[:at] for at, name in enumerate(names)])
    table.refuse(is_repeat, naming, "has a price already", "Give each tool one row")
    prices = table.numbers(costing)
    is_wrong = (prices < 0) | (prices > limits.GREATEST_COST)
    table.refuse(is_wrong, costing, "is not a price", "Write 0 for a tool that is free")
    return dict(zip(filter(None, names), prices.tolist(), strict=True))
