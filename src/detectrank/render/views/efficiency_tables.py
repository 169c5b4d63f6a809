"""The tables of a rating of units."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from detectrank.methods.dea import summary
from detectrank.model.efficiency import Classifier, Efficiency, Unit
from detectrank.render.document import DASH, Block, Control, Table, Text
from detectrank.render.numbers import amount, decimal, percent


def marked_new(result: Efficiency) -> list[Unit]:
    """Return the new units, named so that they can be listed among the others."""
    return [replace(unit, name=f"{unit.name} (new)") for unit in result.new]


def standings(result: Efficiency, units: Sequence[Unit]) -> Iterator[Block]:
    rows = [
        [
            unit.name,
            _marked_score(unit),
            str(unit.tier),
            _super_efficiency(unit) if unit.tier == 1 else DASH,
            _step(result, unit),
            DASH if unit.status == "efficient" else _peers(unit.peers),
        ]
        for unit in units
    ]
    columns = ["Unit", "Score", "Tier", "Super-efficiency", "Next tier", "Peers to copy (weight)"]
    yield Table(columns, rows, left=(0, 5))
    if any(unit.status == "weakly efficient" for unit in units):
        yield Text(
            "Weak: scores 1, but its peers do better on some figure: see its targets.", "note"
        )
    if any(unit.super_efficiency == "infeasible" for unit in units):
        yield Text("Infeasible: no mix of the other units can match this one at all.", "note")


def new_units(result: Efficiency) -> Iterator[Block]:
    if not result.new:
        return
    yield Text("Placed by linear program against the tiers, which they leave unchanged.", "note")
    yield from standings(result, result.new)
    if any(unit.tier > len(result.tiers) for unit in result.new):
        yield Text(f"Tier {len(result.tiers) + 1} is below every tier of the table.", "note")
    if tried := result.new[0].predictions:
        rows = [
            [
                unit.name,
                str(unit.tier),
                *(_class(each.tier, each.tiers) for each in unit.predictions),
            ]
            for unit in result.new
        ]
        columns = ["Unit", "Tier", *(f"{each.tiers} tiers ({each.kernel})" for each in tried)]
        yield Table(columns, rows, "The exact tier, beside the best SVMs' guesses")


def classifier(result: Efficiency) -> Iterator[Block]:
    if result.score_as_feature and result.classifier:
        text = "The score is a feature here, which gives the answer away: tier 1 is a score of 1."
        yield Text(text, "warning")
    if result.classifier:
        rows = [
            [
                str(each.tiers),
                each.kernel,
                percent(each.accuracy),
                percent(each.baseline),
                str(each.folds),
            ]
            for each in result.classifier
        ]
        yield Table(["Tiers", "Kernel", "Accuracy", "Baseline", "Folds"], rows, left=(1,))
        if len({each.tiers for each in result.classifier}) > 1:
            means = summary.mean_accuracies(result.classifier)
            rows = [[kernel, *map(percent, mean)] for kernel, mean in means.items()]
            yield Table(["Kernel", "Accuracy", "Baseline"], rows, "Means over the numbers of tiers")
        text = "Cross-validated, with scaling and tuning inside the folds."
        yield Text(f"{text} The baseline always guesses the largest tier.", "note")


def confusion(record: Classifier) -> Table:
    classes = [_class(tier, record.tiers) for tier in range(1, record.tiers + 1)]
    by_tier = zip(classes, record.confusion, record.precision, record.recall, strict=True)
    rows = [
        [name, *map(amount, guesses), percent(precision), percent(recall)]
        for name, guesses, precision, recall in by_tier
    ]
    columns = ["True tier", *(f"Guessed {name}" for name in classes), "Precision", "Recall"]
    return Table(columns, rows, f"{record.tiers} tiers, {record.kernel} kernel")


def tiers(result: Efficiency) -> Table:
    rows = [
        [
            str(tier.tier),
            amount(tier.units),
            score_text(tier.lowest_score),
            score_text(tier.highest_score),
        ]
        for tier in result.tiers
    ]
    return Table(["Tier", "Units", "Lowest score", "Highest score"], rows, left=())


def bands(result: Efficiency) -> Table:
    rows = [
        [
            "1" if low == 1 else f"{low:.1f} to under {low + 1 / summary.BANDS:.1f}",
            amount(units),
            percent(units / len(result.units)),
        ]
        for low, units in summary.score_bands(result.units).items()
    ]
    return Table(["Score", "Units", "Share"], rows)


def search(result: Efficiency, units: Sequence[Unit]) -> Control:
    """Return the control that finds any unit, with all that it needs to know in one row."""

    def changes(unit: Unit, targets: dict[str, float]) -> str:
        moved = {name: value for name, value in targets.items() if value != unit.values[name]}
        return "\n".join(map("{}: {}".format, moved, _moves(unit, moved))) or DASH

    def row(unit: Unit) -> list[str]:
        peers = DASH if unit.status == "efficient" else _peers(unit.peers)
        own = [unit.name, _marked_score(unit), str(unit.tier)]
        return [*own, peers, changes(unit, unit.targets), _step(result, unit)]

    return Control("units", lambda: {"units": list(map(row, units))})


def targets(result: Efficiency, units: Sequence[Unit]) -> Iterator[Block]:
    names = [column.name for column in result.columns]
    if rows := [[unit.name, *_moves(unit, unit.targets)] for unit in units]:
        yield Table(["Unit", *names], rows, "From today's figures to the mix of the unit's peers")
    slack = [unit for unit in units if any(unit.slacks.values())]
    if rows := [[unit.name, *map(amount, unit.slacks.values())] for unit in slack]:
        yield Table(["Unit", *names], rows, "Slacks: the part of each change beyond the score")


def next_tiers(result: Efficiency, units: Sequence[Unit]) -> Iterator[Block]:
    moving = [each.name for each in result.columns if each.treated_as == result.orientation]
    rows = [
        [
            unit.name,
            str(step.tier),
            *_moves(unit, {name: step.targets[name] for name in moving}),
            _peers(step.peers),
        ]
        for unit in units
        if (step := unit.next_tier)
    ]
    if rows:
        yield Text("The least change in proportion that reaches the tier above.", "note")
        yield Table(["Unit", "To tier", *moving, "Peers"], rows, left=(0, len(moving) + 2))


def scale(units: Sequence[Unit]) -> list[Block]:
    rows = [
        [
            unit.name,
            *map(score_text, (unit.constant_score, unit.variable_score, unit.scale_efficiency)),
            unit.returns_to_scale or DASH,
        ]
        for unit in units
    ]
    text = "The CCR score over the BCC score. Returns increase where a unit is below its best size."
    columns = ["Unit", "CCR", "BCC", "Scale efficiency", "Returns to scale"]
    return [Text(text, "note"), Table(columns, rows, left=(0, 4))]


def score_text(score: float | None) -> str:
    """Return three decimals, or as many as show that the score is neither 0 nor 1."""
    text = decimal(score)
    if score is None or float(text) not in (0, 1) or score in (0, 1):
        return text
    return decimal(score, 6) if score > 0.5 else f"{score:.1e}"


def _marked_score(unit: Unit) -> str:
    return score_text(unit.score) + (" (weak)" if unit.status == "weakly efficient" else "")


def _super_efficiency(unit: Unit) -> str:
    score = unit.super_efficiency
    return score if score == "infeasible" else decimal(score)


def _step(result: Efficiency, unit: Unit) -> str:
    if unit.next_tier is None:
        return DASH
    sign = "-" if result.orientation == "input" else "+"
    return f"{result.orientation}s {sign}{percent(abs(unit.next_tier.change))}"


def _moves(unit: Unit, targets: dict[str, float]) -> Iterator[str]:
    for name, target in targets.items():
        value = unit.values[name]
        yield amount(value) if value == target else f"{amount(value)} to {amount(target)}"


def _peers(peers: dict[str, float]) -> str:
    weights = (f"{weight:,.2f}" if weight >= 0.01 else f"{weight:.1g}" for weight in peers.values())
    return ", ".join(map("{} ({})".format, peers, weights)) or DASH


def _class(tier: int, tiers: int) -> str:
    return f"{tier}+" if tier == tiers else str(tier)
