"""Alert logs among a command's inputs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from detectrank.errors import InputError
from detectrank.evidence.alerts.flows import load as flows
from detectrank.evidence.alerts.logs import read_tools
from detectrank.evidence.incidents.load import found_incidents, signal_of
from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request
from detectrank.evidence.options import InputOptions
from detectrank.readers.empty_outputs import is_empty_log, unexplained
from detectrank.readers.source import Source, named_inputs, open_source
from detectrank.readers.tables.read import what_is_there

_TRUTHS = "a table of labelled flows, or of incidents with start and end"


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    empty = next((each.source for each in inputs if is_empty_log(each.source)), None)
    if empty and request.options.get("truth") is None:
        raise unexplained(empty)
    clock, truth = request.clock, truth_of(request.options)
    with ThreadPoolExecutor(1) as pool:  # a large table takes as long to look over as its log
        finding = pool.submit(flows.tables_of_flows, [replace(truth, rest=()), *truth.rest])
        tools = read_tools(loaded, inputs, clock)
    if tables := finding.result():
        loaded.record(truth, "truth")
        flows.add_dataset(loaded, tools, flows.flows_in(tables, request.options, clock))
        return
    if found_incidents(loaded, truth, request):
        loaded.signals += map(signal_of, tools)
        return
    if empty:  # only the truth could have shown that it is a log
        raise unexplained(empty)
    raise truth.error(f"this is no truth for alert logs{what_is_there(truth)}", f"Give {_TRUTHS}")


def truth_of(options: InputOptions) -> Source:
    """Return the flows or the incidents. Several files are parts of one table."""
    given = options.get("truth")
    named = [] if given is None else named_inputs(given)
    if not named:
        raise InputError("alert logs need a truth to be judged by", f"Give --truth {_TRUTHS}")
    first, *rest = (
        file for _, each in named for file in open_source(each, options.get("sheet")).files()
    )
    return replace(first, rest=tuple(rest))
