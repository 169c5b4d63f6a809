"""The tools' prices among the arguments of `tune`."""

from collections.abc import Mapping
from numbers import Real

from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs
from detectrank.methods.tuning.objectives import Objective
from detectrank.model.arguments import TableInput
from detectrank.model.notes import Note
from detectrank.readers.prices import read_prices
from detectrank.readers.source import open_source


def prices_of(
    given: TableInput | None,
    loaded: LoadedInputs,
    objective: Objective,
    events: float | None,
    sheet: str | None,
) -> dict[str, float]:
    """Return the prices in the unit of the objective's costs. Their file joins the inputs."""
    if given is None:
        return {}
    if not objective.costs:
        cause = "--tool-costs are added to the cost of misses and alarms"
        raise InputError(cause, "Give --miss-cost and --alarm-cost as the objective")
    if objective.base_rate is not None and events is None:
        cause = "a price is for a period, and with --base-rate the costs are per event"
        raise InputError(cause, "Give the number of events in that period with --events")
    if isinstance(given, Mapping) and all(isinstance(each, Real) for each in given.values()):
        given = {"tool": list(given), "cost": list(given.values())}
    source, names = open_source(given, sheet), [tool.name for tool in loaded.tools]
    prices = read_prices(source, names)
    loaded.inputs.append(source.provenance("prices"))
    if free := [name for name in names if name not in prices]:
        loaded.notes.append(Note("without-price", {"tools": free}))
    return {name: price / (events or 1) for name, price in prices.items()}
