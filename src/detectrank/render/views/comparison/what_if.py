"""What the page needs to rank the tools again under other weights, base rates and costs."""

from collections.abc import Iterator
from shlex import quote
from typing import Any

from detectrank.methods.inference.crossfit import unseen_at_corner
from detectrank.methods.metrics import RANKING_METRICS
from detectrank.model.evaluation import Breakdown, Evaluation, Placing, Ranking, Tool
from detectrank.model.scenario import PANEL_METRICS
from detectrank.render.document import Control, Section
from detectrank.render.views.comparison.answers import known_false_alarms
from detectrank.render.views.comparison.settings import setting_of
from detectrank.render.views.costs import SettingRates, costs_control
from detectrank.render.words import heading, setting_words, shown_names

_MOST_INPUTS_NAMED = 6
_FLAGS = {"key": "--truth", "criteria": "--criteria", "rule map": "--rule-map"}

_CountsRow = tuple[
    float | None, ...
]  # tp, fp, fn and tn; against incidents, alarms and timeliness too


def other_weights(result: Evaluation) -> Section:
    def data() -> dict[str, Any]:
        scenarios = [_scenario(result, ranking) for ranking in result.rankings]
        return {
            "method": result.method,
            "isProduct": result.method != "wsm" and result.format > 1,
            "baseRate": result.base_rate or result.common_base_rate,
            "commonBaseRate": result.common_base_rate,
            "takesBaseRate": any(tool.metrics["fpr"] is not None for tool in result.tools),
            "scenarios": scenarios,
            "choices": [(t.name, list(_choices(result, t))) for t in result.tools],
            "command": " ".join(_command(result)),
        }

    return Section(
        "Try your own weights", [Control("weights", data)] if len(result.tools) > 1 else []
    )


def other_costs(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    tools = [
        tool
        for tool in result.tools
        if tool.metrics["informedness"] is not None and not tool.incidents
    ]
    control = costs_control(
        lambda: {names[tool.name]: _options(tool) for tool in tools}, result.base_rate
    )
    return Section("Try your own costs", [control] if tools else [])


def _scenario(result: Evaluation, ranking: Ranking) -> dict[str, Any]:
    names, defined = shown_names(result.tools), ranking.order[0].metrics
    others = {name: 0.0 for name in (*PANEL_METRICS, "timeliness") if defined.get(name) is not None}
    return {
        "name": ranking.scenario,
        "criteria": [
            {"name": name, "label": heading(name), "weight": weight}
            for name, weight in ((others if result.presets else {}) | ranking.weights).items()
        ],
        "tieBreak": ranking.tie_break,
        "tools": [
            {
                "name": placing.tool,
                "label": names[placing.tool],
                "setting": setting_of(result, placing),
                "rank": placing.rank,
                "standing": placing.standing or int(bool(placing.above_chance)),
                "aboveChance": placing.above_chance,
                "counts": _cells(placing.held_out or placing),
                "others": [
                    each for each in placing.criteria.items() if each[0] not in RANKING_METRICS
                ],
            }
            for placing in ranking.order
        ],
    }


def _choices(result: Evaluation, tool: Tool) -> Iterator[tuple[str, _CountsRow, _CountsRow]]:
    """Yield the settings that the command chooses from, with the counts to choose and score by."""
    placings = [p for ranking in result.rankings for p in ranking.order if p.tool == tool.name]
    if not any(placing.cross_fitted for placing in placings):
        return
    if tool.curve and not tool.incidents:
        for setting, fpr, recall in _options(tool):
            seen = tool.counts.at_rates(fpr or 0, recall or 0)
            yield setting, seen, unseen_at_corner(*seen)
    elif tool.settings:
        yield from ((part.name, _cells(part), _cells(part)) for part in tool.settings)
    else:
        yield from ((setting_of(result, p), _cells(p), _cells(p.held_out or p)) for p in placings)


def _command(result: Evaluation) -> Iterator[str]:
    """Yield the words of the comparison's command, as far as a result records them."""
    yield "detectrank compare"
    inputs = [each for each in result.inputs if each.role != "weights"]
    roles = {"table", "report", *_FLAGS}
    if len(inputs) > _MOST_INPUTS_NAMED or not all(i.sha256 and i.role in roles for i in inputs):
        yield "YOUR-INPUTS"
    else:
        yield from (f"{_FLAGS.get(i.role, '')} {quote(i.name)}".strip() for i in inputs)
    if result.method == "wsm" or result.format == 1:
        yield "--method wsm"
    if result.seed:
        yield f"--seed {result.seed}"


def _cells(scored: Placing | Breakdown) -> _CountsRow:
    counts, metrics = scored.counts, scored.metrics
    if not counts.are_known:  # the page applies a base rate, so shares of each class will do
        recall, fpr = metrics["recall"] or 0, metrics["fpr"] or 0
        return recall, fpr, 1 - recall, 1 - fpr
    quiet = None if metrics["fpr"] is None else counts.tn
    sums = [metrics[name] for name in ("false_alarms", "timeliness") if name in metrics]
    return counts.tp, known_false_alarms(counts, metrics), counts.fn, quiet, *sums


def _options(tool: Tool) -> list[SettingRates]:
    if (curve := tool.curve) and not tool.yes_or_no:
        return [
            (setting_words(None, threshold, tool.lower_is_suspicious), curve.fpr[at], curve.tpr[at])
            for at in curve.hull
            if (threshold := curve.threshold[at]) is not None
        ]
    settings = [(part.name, part.metrics) for part in tool.settings] or [("", tool.metrics)]
    return [(name, metrics["fpr"], metrics["recall"]) for name, metrics in settings]
