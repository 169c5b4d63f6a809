"""Whether a setting's promise held on later data, in a buyer's words."""

from collections.abc import Iterator

from detectrank.model.tuning import LaterCheck, Point, TunedTool, Tuning
from detectrank.render.document import DASH, Record, Section, Table, Text, series
from detectrank.render.numbers import percent
from detectrank.render.views.incidents.words import moment, per_day
from detectrank.render.views.tuning.sentences import figure_of
from detectrank.render.views.tuning.settings import best_first, setting_of
from detectrank.render.words import shown_name, shown_names

_FIGURES = {
    "tpr": "recall",
    "fpr": "false-positive rate",
    "precision": "precision",
    "false_alarms_per_day": "false alarms a day",
}
_OUTCOMES = {"held": "held", "unsure": "missed, within luck", "broke": "did not hold"}


def checked(result: Tuning, tool: TunedTool) -> Iterator[Text]:
    """Yield what became of a tool's setting on the data of --check-on."""
    if check := tool.check:
        said = f"On the later data, the promise of {shown_name(tool)} "
        said += "was narrowly missed" if check.outcome == "unsure" else _OUTCOMES[check.outcome]
        yield Text(f"{said}: it {_did(check.later)}. {_why(check)}", "lead")


def held_out(result: Tuning, tool: TunedTool) -> Iterator[Text]:
    """Yield what choosing on the earlier periods achieves in the later ones."""
    check = tool.held_out_later
    if check and not (tool.check and check.outcome == "held"):  # the user's later data say more
        setting = setting_of(tool, check.later)
        how = f"With {setting}, chosen on the data before" if setting else "From"
        name = shown_name(tool)
        said = f"{how} {moment(check.since or '')}, {name} {_did(check.later)}"
        said += " after that." if setting else "."
        yield Text(f"{said} {_why(check)}", "plain" if check.outcome == "held" else "warning")


def has_broken(tool: TunedTool) -> bool:
    """Tell whether later data are known to have missed the target."""
    return any(each and each.target_met is False for each in (tool.check, tool.held_out_later))


def on_later_data(result: Tuning) -> Section:
    names, checks = shown_names(result.tools), [(t, t.check) for t in best_first(result) if t.check]
    rows = [
        {
            "Tool": names[tool.name],
            "Setting": setting_of(tool, check.later) or DASH,
            **{
                _FIGURES[name].capitalize(): f"{figure_of(check.earlier, name)} to "
                + figure_of(check.later, name)
                for name in ("tpr", _of_alarms(checks[0][1].later))
            },
            "Promise": _OUTCOMES[check.outcome],
        }
        for tool, check in checks
    ]
    tables = [Table.of(rows, words=("Tool", "Setting", "Promise"))] if rows else []
    return Section("From these data to the later data", tables)


def record(tool: TunedTool) -> Record:
    if not (check := tool.check):
        return {}
    figures = {f"later_{name}": getattr(check.later, name) for name in _FIGURES}
    return {"promise": check.outcome} | figures


def _of_alarms(point: Point) -> str:
    return next(
        (name for name in ("false_alarms_per_day", "fpr") if getattr(point, name) is not None),
        "precision",
    )


def _did(point: Point) -> str:
    ends = point.intervals.get("tpr")
    said = f"catches {percent(point.tpr)}" + (
        f" ({' to '.join(map(percent, ends))})" if ends else ""
    )
    if point.false_alarms_per_day is not None:
        return f"{said} of incidents, with {per_day(point.false_alarms_per_day)}"
    name = _of_alarms(point)
    return f"{said}, at a {_FIGURES[name]} of {figure_of(point, name)}"


def _why(check: LaterCheck) -> str:
    target = {
        True: "It meets the target.",
        False: "It misses the target"
        + (", but luck could explain that." if not check.worse else "."),
        None: "",
    }[check.target_met]
    changes = [
        f"its {_FIGURES[name]} went from {figure_of(check.earlier, name)} "
        f"to {figure_of(check.later, name)}"
        for name in check.worse
    ]
    change = f"Beyond what luck explains, {series(changes)}." if changes else ""
    if check.outcome == "held":
        change = "Nothing is shown to have got worse."
    return " ".join(filter(None, (target, change)))
