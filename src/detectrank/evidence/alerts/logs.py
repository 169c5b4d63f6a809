"""Which files are one tool's log, and what each tool is called."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from detectrank.evidence.inputs import GivenInput, LoadedInputs, unused_name
from detectrank.model.alerts import Alerts
from detectrank.model.notes import Note
from detectrank.readers.logs.formats import log_format
from detectrank.readers.logs.read import read_alerts
from detectrank.readers.logs.rotation import before_rotation
from detectrank.readers.source import Source
from detectrank.readers.times import Clock


def read_tools(loaded: LoadedInputs, inputs: Sequence[GivenInput], clock: Clock) -> list[Alerts]:
    """Return each tool's alerts. Files of one name, or that only rotation parts, are one log."""
    logs: dict[tuple[str | None, object], list[Source]] = defaultdict(list)
    for given in inputs:
        for file in given.source.files():
            loaded.record(file, "log")
            log = before_rotation(Path(file.label)) if file.frame is None else file
            logs[given.name, None if given.name else log].append(file)
    own_names = _names([files[0] for files in logs.values()], [name for name, _ in logs])
    tools: list[Alerts] = []
    taken: set[str] = set()
    for ((given_name, _), files), own_name in zip(logs.items(), own_names, strict=True):
        found = read_alerts(files, clock)
        for each in found:
            name = each.tool or own_name
            if given_name:
                name = given_name if len(found) == 1 else f"{given_name} {each.tool}"
            tools.append(replace(each, tool=unused_name(name, taken)))
            loaded.notes += each.notes
        if len(files) > 1 and not given_name:
            loaded.notes.append(Note("log-rotated", {"files": [file.name for file in files]}))
    return tools


def _names(files: Sequence[Source], given: Sequence[str | None]) -> list[str]:
    """Return each log's tool, with what tells the paths apart where several are of one tool."""
    tools = [
        name or ((known := log_format(file)) and known.tool) or _stem(file)
        for file, name in zip(files, given, strict=True)
    ]
    times = Counter(tools)
    names = []
    for file, tool in zip(files, tools, strict=True):
        others = [each for each, its in zip(files, tools, strict=True) if its == tool]
        shared = set.intersection(*(set(_parts(each)) for each in others))
        own = "/".join(part for part in _parts(file) if part not in shared) or file.name
        names.append(f"{tool} ({own})" if times[tool] > 1 else tool)
    return names


def _stem(file: Source) -> str:
    return "alerts" if file.frame is not None else Path(file.name.removesuffix(".gz")).stem


def _parts(file: Source) -> list[str]:
    """Return the folder and the name, which are all of a path that a result may show."""
    return [*filter(None, [Path(file.label).parent.name]), _stem(file)]
