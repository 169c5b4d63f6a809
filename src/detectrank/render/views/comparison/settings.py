"""The tools in order, and each at the settings that the rankings chose for it."""

from collections.abc import Iterator

from detectrank.model.evaluation import Evaluation, Placing, Tool
from detectrank.render.document import DASH, Section, Table, series
from detectrank.render.numbers import amount
from detectrank.render.views.comparison.cases import linked_cells
from detectrank.render.words import (
    CELLS,
    cells,
    figure,
    heading,
    setting_words,
    shown_name,
    shown_names,
    with_setting,
)

_SHOWN = ("recall", "fpr", "precision")


def best_first(result: Evaluation) -> list[Tool]:
    """Return the tools by their places over all scenarios, any scenario's winner first."""
    places: dict[str, list[int]] = {}  # in the first ranking's order, which then settles ties
    for ranking in result.rankings:
        for placing in ranking.order:
            places.setdefault(placing.tool, []).append(placing.rank)
    order = sorted(places, key=lambda name: (1 not in places[name], sum(places[name])))
    return list(map(result.tool, order))


def setting_of(result: Evaluation, placing: Placing) -> str:
    """Return the setting at which a tool is ranked, or nothing if it has no other."""
    tool = result.tool(placing.tool)
    if tool.yes_or_no or not (tool.settings or tool.curve):
        return ""
    return setting_words(placing.setting, placing.threshold, tool.lower_is_suspicious)


def own_setting(tool: Tool) -> str:
    """Return the setting of a tool's own counts, or nothing if it has no other."""
    name = tool.settings[0].name if tool.settings else None
    return "" if tool.yes_or_no else setting_words(name, tool.threshold, tool.lower_is_suspicious)


def with_own_setting(tool: Tool) -> str:
    return with_setting(shown_name(tool), own_setting(tool))


def is_ranked_otherwise(result: Evaluation) -> bool:
    """Tell whether any tool is ranked at another setting than that of its own counts."""
    return any(
        setting_of(result, placing) != own_setting(result.tool(placing.tool))
        for ranking in result.rankings
        for placing in ranking.order
    )


def on_unseen_cases(placing: Placing) -> bool:
    """Tell whether a placing's counts are cross-fitted ones, as they are in format 1."""
    return placing.cross_fitted and placing.held_out is None


def chosen_settings(result: Evaluation) -> Iterator[tuple[Placing, dict[str, str]]]:
    """Yield each tool at each setting that a scenario chose, with the first cells of its row."""
    names = shown_names(best_first(result))
    uses: dict[str, dict[object, tuple[Placing, list[str]]]] = {name: {} for name in names}
    for ranking in result.rankings:
        for each in ranking.order:
            alike = setting_of(result, each), each.counts
            uses[each.tool].setdefault(alike, (each, []))[1].append(ranking.scenario)
    for name, own in uses.items():
        for placing, scenarios in own.values():
            setting = setting_of(result, placing) or DASH
            used_for = DASH if len(own) == 1 else series(scenarios)
            yield placing, {"Tool": names[name], "Setting": setting, "For": used_for}


def at_their_settings(result: Evaluation) -> Section:
    """Return the counts behind the decision, with a row for each setting that a scenario chose."""
    has_unjudged = any(tool.unjudged for tool in result.tools)
    rows = [
        {
            **first_cells,
            **dict(zip(CELLS, _cells(result.tool(placing.tool), placing), strict=True)),
            "Unjudged": amount(result.tool(placing.tool).unjudged) if has_unjudged else DASH,
            **{heading(metric): figure(metric, placing.metrics[metric]) for metric in _SHOWN},
        }
        for placing, first_cells in chosen_settings(result)
    ]
    unseen = any(on_unseen_cases(p) for ranking in result.rankings for p in ranking.order)
    title = "Counts at those settings" if is_ranked_otherwise(result) else "Counts"
    if not any(tool.counts.are_known for tool in result.tools):
        return Section("Rates", [Table.of(rows, words=("Tool", "Setting", "For"))])
    table = Table.of(rows, words=("Tool", "Setting", "For"), kept=CELLS)
    return Section(f"{title}, on unseen cases" if unseen else title, [table])


def _cells(tool: Tool, placing: Placing) -> list[str]:
    """Return the counts. Which cases a tool flags is saved only for all its findings."""
    is_own = placing.counts == tool.counts
    return linked_cells(tool, tool.counts) if is_own else cells(placing.counts)
