"""What a tuning says."""

from collections.abc import Iterator

from msgspec.structs import asdict

from detectrank.model.tuning import TunedTool, Tuning
from detectrank.render.document import DASH, Document, Record, Section, Table, Text
from detectrank.render.numbers import amount, percent
from detectrank.render.views.incidents.comparison import incident_columns
from detectrank.render.views.periods import by_period
from detectrank.render.views.problems import notes_section, problems_section
from detectrank.render.views.tuning import figures, later, listed, money, rules
from detectrank.render.views.tuning.decision import decision
from detectrank.render.views.tuning.sentences import figure_of, interval, terms, with_interval
from detectrank.render.views.tuning.settings import (
    best_first,
    goal_of,
    is_as_counted,
    other_costs,
    setting_of,
    without_tool,
)
from detectrank.render.words import (
    CELLS,
    cells,
    heading,
    interval_columns,
    names_or_number,
    shown_names,
)

_FEW_STRETCHES = 12
_TOOLS_IN_DECISION = 2
_NESTED = (
    "counts",
    "workload",
    "intervals",
    "incidents",
)  # the fields of a point that are no cells


def document(result: Tuning) -> Document:
    # A result in format 1 has no verdict to lead with, and shows its tables at once.
    is_brief = result.format > 1
    is_many = len(result.tools) > _TOOLS_IN_DECISION and result.tools[0].price is None
    sections = [
        decision(result),
        later.on_later_data(result),
        money.in_money(result),
        rules.rules_section(result),
        Section("Each tool at its best", list(_best(result)), is_brief and not is_many),
        listed.every_setting(result),
        Section("Counts and intervals", list(_counts_and_intervals(result)), is_brief),
        Section(f"Per {amount(result.events)} events", list(_workload(result)), is_brief),
        by_period({tool.name: tool.periods for tool in best_first(result)}, for_page=is_many),
        Section("The trade-off", list(figures.trade_off(result))),
        Section("What each setting costs", list(figures.costs(result))),
        other_costs(result),
        Section("Savings", list(_savings(result)), is_brief),
        Section(
            "Which setting costs least, by slope",
            list(_slopes(result)),
            is_brief or len(result.envelope) > _FEW_STRETCHES,
        ),
        Section("Method", [Text(note, "note") for note in _method(result)], is_brief),
        problems_section(result.tools),
        notes_section(result),
    ]
    records = [_record(result, tool) for tool in result.tools]
    return Document("Tuning", sections, records, names_or_number(result.tools))


def _method(result: Tuning) -> Iterator[str]:
    if said := terms(result):
        yield said
    if result.format == 1:  # it has the rest among its notes
        return
    bests = [tool.best for tool in result.tools if tool.best]
    if any(tool.held_out_later for tool in result.tools):
        yield (
            "Each setting was chosen on these data, which flatters it. The held-out figures come "
            "from choosing on the earlier periods alone, and trying that choice on the later ones."
        )
    elif any(tool.held_out for tool in result.tools):
        yield (
            "Each setting was chosen on these data, which flatters it. The held-out figures come "
            "from cross-validation: cases that did not choose the setting. A tool with one setting "
            "has none."
        )
    if any(best.intervals for best in bests):
        yield "Each range is a 95% interval of what the recommended setting does on new data."
    if result.base_rate is None and not is_as_counted(result) and any(b.counts for b in bests):
        yield "Precision, F1 and C_ID are at the data's share of attacks; --base-rate sets yours."


def _heading(name: str) -> str:
    return heading("recall" if name == "tpr" else name)


def _figures(result: Tuning, *more: str) -> list[str]:
    """Return the names of the figures to tabulate: both rates, and what the objective judges."""
    names = ["tpr", "fpr", *more, goal_of(result)]
    if is_as_counted(result):
        alarms = "false_alarms_per_day" if result.timeline else "precision"
        names = [alarms if name == "fpr" else name for name in names]
    return list(dict.fromkeys(names))


def _best(result: Tuning) -> Iterator[Table]:
    names, shown = shown_names(result.tools), _figures(result, "precision")
    points = [(names[tool.name], tool, tool.best) for tool in best_first(result) if tool.best]
    rows = [
        [name, setting_of(tool, best) or DASH, *(figure_of(best, each) for each in shown)]
        for name, tool, best in points
    ]
    if result.objective.name == "cost":
        rows += [
            ["(no tool)", setting_of(None, end), *(figure_of(end, each) for each in shown)]
            for end in without_tool(result)
        ]
    if rows:
        yield Table(["Tool", "Setting", *map(_heading, shown)], rows, left=(0, 1))


def _counts_and_intervals(result: Tuning) -> Iterator[Table]:
    names, tools, shown = shown_names(result.tools), best_first(result), _figures(result)
    columns = ["Tool", *map(_heading, shown)]
    met = [(names[tool.name], tool.best) for tool in tools if tool.best]
    if rows := [
        [name, *cells(best.counts)] for name, best in met if best.counts and not result.timeline
    ]:
        yield Table(["Tool", *CELLS], rows, "Counts in these data")
    if rows := [
        [names[t.name], *(figure_of(t.held_out, n) for n in shown)] for t in tools if t.held_out
    ]:
        yield Table(columns, rows, "Held out: on cases that did not choose the setting")
    rows = [
        [name, *(interval(n, best.intervals[n]) if n in best.intervals else DASH for n in shown)]
        for name, best in met
        if best.intervals
    ]
    if rows:
        yield Table(columns, rows, "95% intervals")
    rows = [
        [names[tool.name], setting_of(tool, point) or DASH, *(figure_of(point, n) for n in shown)]
        for tool in tools
        if (point := tool.face_value)
    ]
    if rows:
        title = "At face value, with no promise for new data"
        yield Table(["Tool", "Setting", *columns[1:]], rows, title, left=(0, 1))


def _workload(result: Tuning) -> Iterator[Table]:
    names = shown_names(result.tools)
    points = [(names[tool.name], tool.best) for tool in best_first(result) if tool.best]
    points += [(f"({end.setting})", end) for end in without_tool(result) if points]
    shown = "alarms", "caught", "false_alarms", "misses", "cost"
    rows = [
        [name, *(with_interval(getattr(work, each), work.intervals.get(each)) for each in shown)]
        for name, point in points
        if (work := point.workload)
    ]
    if rows:
        yield Table(["Tool", "Alarms", "Caught", "False alarms", "Missed", "Cost"], rows)


def _savings(result: Tuning) -> Iterator[Table]:
    if result.objective.name != "cost":
        return
    names, ends = shown_names(result.tools), without_tool(result)
    columns = ["Tool", "Against flagging nothing", "Against flagging everything"][: len(ends) + 1]
    rows = [
        [names[t.name], amount(t.saving_against_nothing), amount(t.saving_against_everything)]
        for t in best_first(result)
    ]
    yield Table(columns, [row[: len(columns)] for row in rows])


def _slopes(result: Tuning) -> Iterator[Text | Table]:
    if result.slope is not None:
        yield Text(
            f"Indifference slope: {amount(result.slope)}. One more point of false-positive rate is "
            "worth it only if it gains more than that many points of recall.",
            "note",
        )
    names, tools = shown_names(result.tools), {tool.name: tool for tool in result.tools}
    rows = [
        [
            names[each.tool] if each.tool else "(no tool)",
            setting_of(tools.get(each.tool or ""), each) or DASH,
            amount(each.slope_from),
            "and up" if each.slope_to is None else amount(each.slope_to),
            percent(each.tpr),
            percent(each.fpr, 2),
        ]
        for each in result.envelope
    ]
    if rows:
        yield Text("Slope = (1 - base rate) x false-alarm cost / (base rate x miss cost).", "note")
        yield Table(["Tool", "Setting", "From slope", "To", "Recall", "FPR"], rows, left=(0, 1))


def _record(result: Tuning, tool: TunedTool) -> Record:
    record: Record = {
        "tool": tool.name,
        "winner": tool.name in result.winners,
        "incomplete": tool.incomplete,
    }
    if best := tool.best:
        record |= {name: value for name, value in asdict(best).items() if name not in _NESTED}
        if not result.timeline:
            del record["false_alarms_per_day"]
        record |= asdict(best.counts) if best.counts else {}
        record |= incident_columns(best.incidents) | later.record(tool) | money.record(tool)
        record |= interval_columns(best.intervals)
        if best.workload:
            work = asdict(best.workload)
            record |= {f"{name}_per_events": work[name] for name in work if name != "intervals"}
    return record
