"""What `tune` needs where time matters: the days that counts cover, and later inputs."""

from dataclasses import replace

from msgspec import structs

from detectrank.api.inputs import loaded_inputs
from detectrank.errors import InputError, listed
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.methods.dataset import Dataset
from detectrank.methods.tuning.objectives import BUDGET, Objective
from detectrank.model.arguments import TableInput
from detectrank.model.notes import Note


def over_days(objective: Objective, loaded: LoadedInputs, events: float | None) -> Objective:
    """Return the objective as it applies to incidents, which are counted as they came."""
    if not (timeline := loaded.timeline):
        if objective.name == BUDGET:
            cause = "--max-false-alarms-per-day is for tools that are judged against incidents"
            raise InputError(cause, "Give a table of start and end after --truth, or use --max-fpr")
        return objective
    remedy = "If each row of a labelled table is an event of its own, pass --independent-rows"
    if events is not None:
        raise InputError("--events does not apply to incidents", f"Leave it out. {remedy}")
    if objective.base_rate is not None:
        loaded.notes.append(Note("base-rate-not-by-day"))
    costs = objective.costs and replace(objective.costs, base_rate=None)
    return replace(objective, base_rate=None, costs=costs, days=timeline.days)


def later_inputs(
    given: TableInput | None, truth: TableInput | None, first: LoadedInputs, request: Request
) -> list[Dataset]:
    """Return the later datasets, read as the first were. Their files join the first's inputs."""
    if given is None:
        if truth is not None:
            raise InputError("--check-truth is the truth of --check-on", "Give that too")
        return []
    options, has_incidents = request.options.copy(), bool(first.datasets[0].timeline)
    options.pop("period", None)
    options["independent_rows"] = not has_incidents
    if truth is not None:
        options["truth"] = truth
    elif has_incidents and not all(signal.rows.is_scored for signal in first.signals):
        cause = "a log does not say which period it covers, so the later logs need their own truth"
        raise InputError(cause, "Give the later incidents with --check-truth")
    later = loaded_inputs(given, replace(request, options=options))
    names = [tool.name for tool in first.tools]
    if len(names) == len(later.tools) == 1:
        (only,) = later.datasets
        later.datasets = [replace(only, tools=[replace(only.tools[0], name=names[0])])]
    if not any(tool.name in names for tool in later.tools):
        cause = f"--check-on has none of the tools {listed(names)}"
        found = listed(tool.name for tool in later.tools)
        raise InputError(cause, f"It has {found}; name them with NAME=PATH")
    if any(bool(each.timeline) != has_incidents for each in later.datasets):
        cause = "the attacks in --check-on form no incidents, as the first ones do"
        raise InputError(cause, "Give it a time column, or pass --independent-rows")
    first.inputs += [structs.replace(f, role=f"later {f.role}") for f in later.provenance()]
    first.notes += [Note("in-later", {"note": n}) for n in later.notes if n not in first.notes]
    return later.datasets
