"""What a panel's result says."""

from collections.abc import Iterator

from detectrank.methods import panel_summary
from detectrank.model.panel import Consensus, Expert, Panel
from detectrank.model.scenario import study_heading
from detectrank.render.charts import panel as charts
from detectrank.render.document import DASH, Block, Chart, Document, Section, Table, Text, series
from detectrank.render.numbers import decimal, percent
from detectrank.render.panel_words import judgment_words
from detectrank.render.study_tables import consensus_records

_SIDE_BY_SIDE = 4
_MOST_NAMED = 8
_MOST_DOTS = 500


def document(panel: Panel) -> Document:
    sections = [
        Section("Weights", list(_weights(panel))),
        Section("Consistency", list(_consistency(panel))),
        Section("Answers to reconsider", list(_reconsider(panel))),
        Section("Every expert", [_experts(each) for each in panel.scenarios], detail=True),
        Section("Procedure", [Text(_procedure(panel))], detail=True),
    ]
    shown = [section for section in sections if section.blocks]
    return Document("What the panel values", shown, consensus_records(panel))


def _weights(panel: Panel) -> Iterator[Block]:
    yield from (Text(_verdict(scenario), "lead") for scenario in panel.scenarios)
    for start in range(0, len(panel.scenarios), _SIDE_BY_SIDE):
        group = panel.scenarios[start : start + _SIDE_BY_SIDE]
        criteria = dict.fromkeys(name for scenario in group for name in scenario.weights)
        rows = [
            [study_heading(name), *(_weight(each, name) for each in group)] for name in criteria
        ]
        yield Table(["Criterion", *(scenario.name for scenario in group)], rows)
    caption = "Each criterion's weight in each scenario"
    if any(scenario.intervals for scenario in panel.scenarios):
        note = "In brackets: 95% intervals, from resampling the experts."
        if panel_summary.has_narrow_intervals(panel):
            note += " With so few experts they are too narrow."
        yield Text(note, "note")
        caption += ", with a line for its 95% interval"
    yield Chart("panel-weights", "Weights", f"{caption}.", lambda: charts.weights_chart(panel))
    yield from (Text(note, "warning") for note in panel.notes)


def _verdict(scenario: Consensus) -> str:
    most = max(scenario.weights.values())
    leads = panel_summary.heaviest(scenario)
    if len(leads) == len(scenario.weights):
        return f"{scenario.name}: all criteria weigh the same."
    names = series([study_heading(name) for name in leads])
    if len(leads) > 1:
        return f"{scenario.name}: {names} weigh most ({percent(most)} each)."
    sure = scenario.p_heaviest.get(leads[0])
    how_sure = "" if sure is None else f", and leads in {percent(sure, 0)} of resampled panels"
    return f"{scenario.name}: {names} weighs most ({percent(most)}){how_sure}."


def _weight(scenario: Consensus, criterion: str) -> str:
    weight = percent(scenario.weights.get(criterion))
    if criterion not in scenario.intervals:
        return weight
    low, high = (percent(bound, 0).removesuffix("%") for bound in scenario.intervals[criterion])
    return f"{weight} ({low}-{high})"


def _consistency(panel: Panel) -> Iterator[Block]:
    limit, scale = panel.procedure.cr_limit, panel.procedure.scale
    size = max(len(scenario.experts) for scenario in panel.scenarios)
    yield _panel_consistency(panel) if size > 1 else _expert_consistency(panel)
    agreement = " W is 1 when all put the criteria in one order." if size > 1 else ""
    yield Text(
        "CR, the consistency ratio, is 0 for answers that never contradict each other; under "
        f"{limit:g} is accepted. The stricter matched CR measures against random answers on the "
        f"same scale ({scale}).{agreement}",
        "note",
    )
    for scenario in panel.scenarios:
        yield from _warnings(scenario)
    caption = f"Each expert's consistency ratio. From the line ({limit:g}) on, they are rejected."
    if size > _MOST_DOTS:
        caption += (
            f" At most {_MOST_DOTS} are drawn for each scenario, evenly spaced by their ratio."
        )
    yield Chart(
        "panel-consistency",
        "Consistency",
        caption,
        lambda: charts.consistency_chart(panel, _MOST_DOTS),
    )


def _panel_consistency(panel: Panel) -> Table:
    rows = [
        [
            scenario.name,
            f"{len(scenario.accepted):,} of {len(scenario.experts):,}",
            decimal(scenario.median_cr),
            f"{panel_summary.passing_matched_cr(scenario, panel.procedure.cr_limit):,}",
            _agreement(scenario.agreement),
        ]
        for scenario in panel.scenarios
    ]
    columns = ["Scenario", "Accepted", "Median CR", "Pass matched CR", "Agreement (W)"]
    return Table(columns, rows, left=(0, 4))


def _expert_consistency(panel: Panel) -> Table:
    rows = [
        [scenario.name, decimal(expert.cr), decimal(expert.matched_cr)]
        for scenario in panel.scenarios
        for expert in scenario.experts
    ]
    return Table(["Scenario", "CR", "Matched CR"], rows)


def _agreement(concordance: float | None) -> str:
    if concordance is None:
        return DASH
    return f"{decimal(concordance, 2)} {panel_summary.strength_of(concordance)}"


def _warnings(scenario: Consensus) -> Iterator[Text]:
    if flat := [expert for expert in scenario.experts if expert.all_equal]:
        effect = "That is consistent, so it counts, but it says nothing and evens out the weights"
        yield Text(f"{scenario.name}: {_named(flat)} called all pairs equal. {effect}.", "warning")
    if gappy := [expert for expert in scenario.experts if expert.missing]:
        effect = "They were filled in to fit the other answers, which flatters the CR"
        yield Text(f"{scenario.name}: {_named(gappy)} left pairs out. {effect}.", "warning")


def _named(experts: list[Expert]) -> str:
    names = [str(expert.id) for expert in experts[:_MOST_NAMED]]
    if len(experts) > _MOST_NAMED:
        names.append(f"{len(experts) - _MOST_NAMED:,} more")
    return f"{'experts' if len(experts) > 1 else 'expert'} {series(names)}"


def _reconsider(panel: Panel) -> Iterator[Block]:
    rows = [
        [scenario.name, str(expert.id), decimal(expert.cr), *_advice(expert)]
        for scenario in panel.scenarios
        for expert in scenario.experts
        if not expert.accepted or (expert.reconsider and len(scenario.experts) == 1)
    ]
    if rows:
        rejected = any(not expert.accepted for each in panel.scenarios for expert in each.experts)
        who = "Rejected, and left out of these scenarios" if rejected else "Accepted, but shaky"
        yield Text(f"{who}. Each row has the one answer whose change would help most.")
        columns = ["Scenario", "Expert", "CR", "They said", "The rest suggests", "CR then"]
        yield Table(columns, rows, left=(0, 1, 3, 4))


def _advice(expert: Expert) -> list[str]:
    if (hint := expert.reconsider) is None:
        return ["no one change helps", DASH, DASH]
    said, fits = (judgment_words(hint.a, hint.b, ratio) for ratio in (hint.given, hint.suggested))
    return [said, fits, decimal(hint.cr)]


def _experts(scenario: Consensus) -> Table:
    rows = [
        [
            str(expert.id),
            decimal(expert.cr),
            decimal(expert.matched_cr),
            percent(expert.weight) if expert.accepted else "rejected",
            *(percent(expert.priorities.get(name)) for name in scenario.weights),
        ]
        for expert in scenario.experts
    ]
    columns = ["Expert", "CR", "Matched CR", "Say", *map(study_heading, scenario.weights)]
    return Table(columns, rows, scenario.name)


def _procedure(panel: Panel) -> str:
    procedure = panel.procedure
    vector = "row geometric means" if procedure.priorities == "geometric" else "the eigenvector"
    say = "by their familiarity" if procedure.by_familiarity else "equally"
    text = (
        f"Priorities are {vector}, on the {procedure.scale} scale. Experts with a CR under "
        f"{procedure.cr_limit:g} are weighted {say}, and their {procedure.aggregate} are pooled by "
        "the geometric mean."
    )
    if any(scenario.intervals for scenario in panel.scenarios):
        text += f" Intervals are from {procedure.replicates:,} resamples, seed {procedure.seed}."
    return text
