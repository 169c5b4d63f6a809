"""What a comparison says."""

from dataclasses import replace

from msgspec.structs import asdict

from detectrank.model.evaluation import Evaluation, Tool
from detectrank.model.verdict import CLEAR_SHARE
from detectrank.render.document import Document, Record, Section, Text, series
from detectrank.render.views.comparison import (
    agreement,
    figures,
    pairs,
    rankings,
    recalls,
    runs,
    tools,
    what_if,
)
from detectrank.render.views.comparison.cases import cases_section
from detectrank.render.views.comparison.decision import decision
from detectrank.render.views.comparison.settings import (
    at_their_settings,
    best_first,
    is_ranked_otherwise,
)
from detectrank.render.views.incidents import comparison as incidents
from detectrank.render.views.periods import by_period
from detectrank.render.views.problems import problems_section
from detectrank.render.views.rules import by_rule
from detectrank.render.words import (
    exact_percent,
    interval_columns,
    names_or_number,
    shown_name,
    shown_names,
)

_METHODS = {
    "wsm": "the weighted sum",
    "wpm": "the weighted product",
    "topsis": "TOPSIS closeness",
    "vikor": "VIKOR's Q, of which the lowest is best",
}


def document(result: Evaluation) -> Document:
    if result.agreement:
        return agreement.document(result, result.agreement)
    sections = [
        decision(result),
        (incidents.at_their_settings if result.timeline else at_their_settings)(result),
        *incidents.sections(result),
        recalls.before_and_after(result),
        recalls.by_severity(result),
        tools.over_all_thresholds(result),
        rankings.scores(result),
        replace(
            tools.overview(result), for_page=is_ranked_otherwise(result) or bool(result.timeline)
        ),
        problems_section(result.tools),
        runs.steadiness(result),
        Section("Strengths and weaknesses", list(figures.categories(result))),
        rankings.project_winners(result),
        tools.by_project(result),
        by_period({tool.name: tool.periods for tool in best_first(result)}, for_page=True),
        what_if.other_weights(result),
        what_if.other_costs(result),
        cases_section(result),
        rankings.in_full(result),
        rankings.sensitivity(result),
        *tools.breakdowns(result),
        by_rule({shown_name(tool): tool.rules for tool in result.tools}),
        runs.each_run(result),
        runs.voting(result),
        pairs.together(result),
        pairs.tests(result),
        tools.every_metric(result),
        tools.findings(result),
        _method(result),
    ]
    records = [_record(result, tool) for tool in result.tools]
    return Document(
        "Comparison of tools",
        sections,
        records,
        _subtitle(result),
        one_screen=len(result.tools) == 2,
    )


def _subtitle(result: Evaluation) -> str:
    if result.timeline:
        return f"{names_or_number(result.tools)}, on {len(result.timeline.incidents):,} incidents"
    if not result.key:
        return names_or_number(result.tools)
    cases = len(result.cases) + result.key.estimated_rows
    scanners = [tool for tool in result.tools if tool.lists_cases]
    others = [tool for tool in result.tools if not tool.lists_cases]
    on_key = f"{names_or_number(scanners)}, on the {cases:,} cases of {result.key.name}"
    return f"{on_key}; {names_or_number(others)}, from other data" if others else on_key


def _method(result: Evaluation) -> Section:
    key = result.key and (
        f"Key: {result.key.name}, {len(result.cases):,} cases, {result.key.policy} matching."
    )
    notes = [note for note in result.notes if note not in (result.caveats or ())]
    texts = [Text(n, "note") for n in (key, _scoring(result), _versions(result), *notes) if n]
    return Section("Method", texts, for_page=result.caveats is not None)


def _scoring(result: Evaluation) -> str:
    weights = "the project's own preset weights" if result.presets else "your weights"
    text = f"Scores are {_METHODS[result.method]}, with {weights}."
    if not result.replicates:
        return text
    unit = f"whole groups by {result.group}" if result.group else "the cases"
    unit = "the incidents and of blocks of quiet time" if result.timeline else unit
    clear = f"to win clearly, a tool must be first in {exact_percent(CLEAR_SHARE)} of them"
    return f"{text} There were {result.replicates:,} resamples of {unit}; {clear}."


def _versions(result: Evaluation) -> str:
    names = shown_names(result.tools)
    versions = [f"{names[tool.name]} {tool.version}" for tool in result.tools if tool.version]
    return f"Versions: {series(versions)}." if versions else ""


def _record(result: Evaluation, tool: Tool) -> Record:
    record: Record = {"tool": tool.name, **asdict(tool.counts), "incomplete": tool.incomplete}
    if tool.threshold is not None:
        record["threshold"] = tool.threshold
    if tool.unjudged is not None:
        record["unjudged"] = tool.unjudged
    record |= incidents.incident_columns(tool.incidents) | tool.metrics
    record |= interval_columns(tool.intervals)
    for ranking in result.rankings:
        placing = next(each for each in ranking.order if each.tool == tool.name)
        setting = placing.setting if placing.threshold is None else placing.threshold
        own = {
            "rank": placing.rank,
            "score": placing.score,
            "p_best": placing.p_best,
            "setting": setting,
        }
        record |= {f"{ranking.scenario}_{name}": value for name, value in own.items()}
    return record
