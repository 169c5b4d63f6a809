"""Incidents as cases with names, so that a gate can say which were lost and which gained."""

from collections import Counter

from msgspec.structs import replace

from detectrank.model.evaluation import Tool
from detectrank.model.incidents import Incident, Timeline
from detectrank.model.scan import NO_CATEGORY, Case


def incident_cases(timeline: Timeline) -> list[Case]:
    """Return a case for each incident, in order of time. Those of one name are told apart."""
    times = Counter(each.name for each in timeline.incidents)
    cases = []
    for incident in sorted(timeline.incidents, key=_order):
        name = incident.name
        if times[name] > 1:
            name += f" ({', '.join(filter(None, (incident.stream, incident.start, incident.end)))})"
        cases.append(Case(name, True, incident.category or NO_CATEGORY))
    return cases


def with_caught(tool: Tool, timeline: Timeline, cases: list[Case]) -> Tool:
    """Return a tool that flags those it caught. Its timeline may name and order them otherwise."""
    if tool.incidents is None or len(tool.incidents.delays_seconds) != len(cases):
        return tool
    pairs = zip(timeline.incidents, tool.incidents.delays_seconds, strict=True)
    delays = [delay for _, delay in sorted(pairs, key=lambda pair: _order(pair[0]))]
    caught = [case.id for case, delay in zip(cases, delays, strict=True) if delay is not None]
    return replace(tool, flagged=caught)


def _order(incident: Incident) -> tuple[str, ...]:
    return incident.start, incident.end, incident.stream or "", incident.name
