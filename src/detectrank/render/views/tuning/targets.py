"""What a tuning promises of its target, and why it may promise nothing."""

from collections.abc import Iterator
from math import floor, inf

from detectrank.model.tuning import Point, TunedTool, Tuning
from detectrank.render.document import Answer, Text
from detectrank.render.numbers import amount
from detectrank.render.views.tuning.later import has_broken
from detectrank.render.views.tuning.sentences import achievement, classes, used
from detectrank.render.views.tuning.settings import merit_of
from detectrank.render.words import exact_percent, shown_names, some


def promise(result: Tuning, winner: TunedTool, best: Point) -> Iterator[Text]:
    """Yield how far the winner's target can be relied on, and which tools fell short of it."""
    if result.objective.target is None:
        return
    if not best.counts:
        yield Text("Rates have no sample size, so they are taken at face value.", "warning")
    elif not result.objective.confidence:
        yield Text("The data are taken at face value: new data may miss the target.", "warning")
    elif has_broken(winner):
        said = f"The target holds with {_confidence(result)} only while data stay like these."
        yield Text(said, "warning")
    else:
        said = f"The target holds on new data with {_confidence(result)}."
        if (bolder := winner.face_value) and (bolder.tpr, bolder.counts) != (best.tpr, best.counts):
            said += f" {_at_face_value(result, winner, bolder)}"
        yield Text(said)
    yield from _left_out(result, best)


def not_shown(result: Tuning, situation: str) -> Iterator[Answer | Text]:
    """Yield the answer where no setting of any tool is shown to meet the target."""
    hopeful = [tool for tool in result.tools if tool.face_value] or result.tools
    nearest = min(hopeful, key=lambda tool: tool.sample_needed or inf)
    yield Answer(
        situation=situation,
        choice="no setting can be recommended",
        standing="Too little data"
        if result.timeline
        else "Too few groups"
        if result.group
        else "Too few cases",
        evidence=f"the target cannot be shown with {_confidence(result)}",
        caveats=[_shortfall(result, nearest)],
        mood="bad",
    )
    options = [(tool, tool.face_value) for tool in result.tools if tool.face_value]
    if not options:
        yield Text("No setting meets the target on these data either.")
        return
    tool, point = max(options, key=lambda option: merit_of(result, option[1]))
    yield Text(f"{_at_face_value(result, tool, point)} --confidence 0 accepts that.")


def _left_out(result: Tuning, best: Point) -> Iterator[Text]:
    names, unmet = shown_names(result.tools), [tool for tool in result.tools if not tool.best]
    if failed := [names[tool.name] for tool in unmet if not tool.face_value]:
        yield Text(f"No setting meets the target for {some(failed)}.")
    if not (unproven := [(tool, tool.face_value) for tool in unmet if tool.face_value]):
        return
    said = f"Not shown to meet the target: {some([names[tool.name] for tool, _ in unproven])}."
    tool, point = max(unproven, key=lambda option: merit_of(result, option[1]))
    if merit_of(result, point) > merit_of(result, best):
        said += f" {_shortfall(result, tool)} {_at_face_value(result, tool, point)}"
    yield Text(said)


def _confidence(result: Tuning) -> str:
    return f"{exact_percent(result.objective.confidence)} confidence"


def _at_face_value(result: Tuning, tool: TunedTool, point: Point) -> str:
    return f"At face value, with no promise: {used(tool, point)} {achievement(result, point)}."


def _shortfall(result: Tuning, tool: TunedTool) -> str:
    if tool.sample_needed is None:
        return "No number of cases can show a target that leaves no margin."
    attacks, benign = classes(result)
    unit = attacks if result.objective.name == "min-recall" else benign
    unit = f"groups with {unit}" if result.group else unit
    size = tool.sample_size or 0
    if result.objective.name == "max-false-alarms":
        return (
            f"That takes at least {amount(tool.sample_needed)} days, and these count as {size:.2g}."
        )
    have = f"there are {amount(size)}" if size % 1 == 0 else f"these count as {amount(floor(size))}"
    return f"That takes at least {amount(tool.sample_needed)} {unit}, and {have}."
