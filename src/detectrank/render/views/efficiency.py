"""What a rating of units says."""

from collections import Counter
from collections.abc import Iterator, Sequence

from detectrank.methods.dea import summary
from detectrank.model.efficiency import Efficiency, Unit
from detectrank.render.charts import efficiency as charts
from detectrank.render.document import (
    Block,
    Chart,
    Document,
    Record,
    Section,
    Text,
    series,
)
from detectrank.render.views import efficiency_tables as tables

_MOST_PEERS_NAMED = 3
_MODELS = {"constant": "Constant returns to scale (CCR)", "variable": "Variable returns (BCC)"}
_MEANINGS = {
    "input": "a score of 0.8 means that the same outputs could be had for 80% of each input",
    "output": "a score of 0.8 means that the unit achieves 80% of what its inputs allow",
}
_CHARTS = {
    "frontier": (
        charts.frontier,
        "The units and their frontier",
        "Efficient units lie on the line. The further off it, the more a unit can gain.",
    ),
    "tiers": (
        charts.tiers,
        "Scores in each tier",
        "Each tier is the frontier of the units that are left, so tiers' scores may overlap.",
    ),
    "targets": (
        charts.targets,
        "What the lowest scorers must change",
        "The change in each figure that would make the unit efficient.",
    ),
}


def document(result: Efficiency) -> Document:
    ranked = summary.ranked(result.units)
    everyone = tables.marked_new(result) + ranked
    behind = [unit for unit in everyone if unit.status != "efficient"]
    pictures = [_chart(result, name) for name in ("tiers", "targets")] if behind else []
    sections = [
        Section("Efficiency", [*_answer(result, ranked), _chart(result, "frontier")]),
        Section("New units", list(tables.new_units(result))),
        Section("Tier classifier", list(tables.classifier(result))),
        Section("Tiers and targets", pictures),
        Section("Scores in bands", [tables.bands(result)]),
        Section("Find a unit", [tables.search(result, everyone)]),
        Section("Units", list(tables.standings(result, ranked))),
        Section("Tiers", [tables.tiers(result)], detail=True),
        Section("Targets", list(tables.targets(result, behind)), detail=True),
        Section("Next-tier targets", list(tables.next_tiers(result, behind)), detail=True),
        Section("Scale efficiency", tables.scale(everyone), detail=True),
        Section("Confusion matrices", list(map(tables.confusion, result.classifier)), detail=True),
    ]
    records = [_record(result, unit, False) for unit in result.units]
    records += [_record(result, unit, True) for unit in result.new]
    return Document("Efficiency", [section for section in sections if section.blocks], records)


def _answer(result: Efficiency, ranked: Sequence[Unit]) -> Iterator[Block]:
    statuses = Counter(unit.status for unit in ranked)
    lead = f"Efficient: {statuses['efficient']:,} of {len(ranked):,} units"
    if weak := statuses["weakly efficient"]:
        lead += f", and {weak:,} more only weakly"
    copied = summary.peer_counts(ranked).most_common(_MOST_PEERS_NAMED)
    models = [f"{name} (a peer of {times:,})" for name, times in copied]
    yield Text(f"{lead}. Most worth copying: {series(models)}." if models else f"{lead}.", "lead")
    if (worst := min(ranked, key=lambda unit: unit.score)).score < 1:
        rest = (
            ", of which the last holds all the rest"
            if len(result.tiers) == result.max_tiers
            else ""
        )
        yield Text(
            f"The units form {len(result.tiers):,} tiers{rest}. "
            f"{worst.name} scores lowest, at {tables.score_text(worst.score)}."
        )
    inputs, outputs = (
        series([column.name for column in result.columns if column.role == role])
        for role in ("input", "output")
    )
    yield Text(f"Inputs: {inputs}. Outputs: {outputs}.", "note")
    model = f"{_MODELS[result.returns]}, {result.orientation} orientation"
    yield Text(f"{model}: {_MEANINGS[result.orientation]}.", "note")
    yield from (Text(note, "note") for note in result.notes)
    yield from (Text(warning, "warning") for warning in result.warnings)


def _record(result: Efficiency, unit: Unit, new: bool) -> Record:
    step = unit.next_tier
    figures = {
        "value": unit.values,
        "target": unit.targets,
        "slack": unit.slacks,
        "next_tier": step.targets if step else dict.fromkeys(unit.values),
    }
    return {
        "name": unit.name,
        **({"new": new} if result.new else {}),
        "score": unit.score,
        "tier": unit.tier,
        "status": unit.status,
        "super_efficiency": unit.super_efficiency,
        "scale_efficiency": unit.scale_efficiency,
        "returns_to_scale": unit.returns_to_scale,
        "peers": "; ".join(f"{name} ({weight})" for name, weight in unit.peers.items()),
        "change_to_next_tier": step.change if step else None,
        **{f"{kind}_{name}": each[name] for kind, each in figures.items() for name in each},
        **{f"svm_tier_of_{each.tiers}": each.tier for each in unit.predictions},
    }


def _chart(result: Efficiency, name: str) -> Chart:
    draw, title, caption = _CHARTS[name]
    return Chart(name, title, caption, lambda: draw(result))
