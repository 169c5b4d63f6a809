"""The parts of a comparison that are about incidents."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import asdict

from detectrank.model.evaluation import Evaluation, Tool
from detectrank.model.incidents import IncidentFigures, Timeline
from detectrank.render.charts import timelines
from detectrank.render.charts.parts import MOST_TOOLS
from detectrank.render.document import DASH, Chart, Record, Section, Table, Text
from detectrank.render.numbers import amount, decimal, percent
from detectrank.render.views.comparison.settings import (
    best_first,
    chosen_settings,
    own_setting,
)
from detectrank.render.views.incidents.words import duration, moment, rounded
from detectrank.render.words import file_stem, heading, only_first

_MOST_COLUMNS = 8  # of tools, in the table of delays


def at_their_settings(result: Evaluation) -> Section:
    """Return the figures behind the decision, with a row for each setting that a scenario chose."""
    rows = [
        {
            **first_cells,
            "Caught": f"{figures.caught:,} of {figures.total:,}",
            "Median delay": duration(figures.median_delay_seconds),
            "False alarms a day": rounded(figures.false_alarms_per_day),
            "False alarms": amount(figures.false_alarms),
            "From alerts": amount(figures.alerts_outside),
        }
        for placing, first_cells in chosen_settings(result)
        if (figures := placing.incidents)
    ]
    table = Table.of(rows, words=("Tool", "Setting", "For"))
    return Section("Incidents, delay and false alarms", [table])


def sections(result: Evaluation) -> Iterator[Section]:
    if not (timeline := result.timeline):
        return
    judged = {tool.name: (tool, tool.incidents) for tool in best_first(result) if tool.incidents}
    rows = [_with_intervals(*each) for each in judged.values()]
    yield Section("With 95% intervals", [Table.of(rows, words=("Tool", "Setting"))])
    yield _nab([tool for tool, _ in judged.values()])
    figures = {name: own for name, (_, own) in judged.items()}
    yield Section("Timeline", list(_timelines(timeline, figures)))
    yield Section("Time to detect", list(_delay_chart(figures)))
    yield Section("Each incident", [_each_incident(timeline, figures)], detail=True)


def incident_columns(figures: IncidentFigures | None) -> Record:
    """Return a tool's columns of the CSV."""
    own = asdict(figures) if figures else {}
    counts = {f"incidents_{name}": own[name] for name in ("total", "caught") if own}
    return counts | {
        name: own[name] for name in own if name.startswith(("mean_", "median_", "alerts_"))
    }


def _with_intervals(tool: Tool, figures: IncidentFigures) -> dict[str, str]:
    def cell(name: str, value: float | None, shown: Callable[[float | None], str]) -> str:
        ends = figures.intervals.get(name)
        return f"{shown(value)} ({shown(ends[0])} to {shown(ends[1])})" if ends else shown(value)

    return {
        "Tool": tool.name,
        "Setting": own_setting(tool) or DASH,
        "Caught": cell("recall", figures.recall, partial(percent, places=0)),
        "Median delay": cell("median_delay_seconds", figures.median_delay_seconds, duration),
        "False alarms a day": cell("false_alarms_per_day", figures.false_alarms_per_day, rounded),
    }


def _nab(tools: list[Tool]) -> Section:
    from detectrank.methods.incidents.nab import PROFILES

    scored = [tool for tool in tools if tool.metrics.get("nab_standard") is not None]
    if not scored:
        return Section("", [])
    rows = [
        [tool.name, *(decimal(tool.metrics[name], 2) for name in PROFILES)]
        for tool in sorted(scored, key=lambda tool: -(tool.metrics["nab_standard"] or 0))
    ]
    note = "Each is at the threshold that is best for it on these data, as NAB sets it."
    return Section(
        "NAB's scores", [Table(["Tool", *map(heading, PROFILES)], rows), Text(note, "note")]
    )


def _timelines(timeline: Timeline, figures: dict[str, IncidentFigures]) -> Iterator[Chart]:
    drawn = dict(list(figures.items())[:MOST_TOOLS])
    for place, lane in enumerate(timeline.lanes):
        caption = (
            "Shaded bands are incidents. A dot is the first alert in one, and a stroke marks any "
            "alerts, at each tool's own setting." + only_first(MOST_TOOLS, len(figures))
        )
        if place == 0 and timeline.streams > len(timeline.lanes):
            caption += f" Of {timeline.streams:,} streams, those with most incidents are drawn."
        yield Chart(
            file_stem("timeline", place + 1, lane.stream or ""),
            f"Incidents and alerts in {lane.stream}" if lane.stream else "Incidents and alerts",
            caption,
            partial(timelines.timeline, timeline, place, drawn),
        )


def _delay_chart(figures: dict[str, IncidentFigures]) -> Iterator[Chart]:
    if any(each.caught for each in figures.values()):
        yield Chart(
            "delays",
            "From each incident's start to its first alert",
            "A dot is an incident that was caught, and the stroke is the median. On the right is "
            "how many were caught." + only_first(MOST_TOOLS, len(figures)),
            partial(timelines.delays, dict(list(figures.items())[:MOST_TOOLS])),
        )


def _each_incident(timeline: Timeline, figures: dict[str, IncidentFigures]) -> Table:
    shown = list(figures)[:_MOST_COLUMNS]
    rows = [
        [
            incident.name,
            moment(incident.start),
            *(duration(figures[name].delays_seconds[at]).replace(DASH, "missed") for name in shown),
        ]
        for at, incident in enumerate(timeline.incidents)
    ]
    title = f"Delay, for the best {len(shown)} tools" if len(shown) < len(figures) else "Delay"
    return Table(["Incident", "Start", *shown], rows, title, left=(0, 1))
