"""What detectrank reads."""

from operator import attrgetter

from detectrank.model.formats import KnownFormat
from detectrank.readers.flows.formats import BUILT_IN as FLOW_FORMATS
from detectrank.readers.keys.formats import BUILT_IN as KEY_FORMATS
from detectrank.readers.logs.formats import BUILT_IN as LOG_FORMATS
from detectrank.readers.registry import with_plugins
from detectrank.readers.reports.formats import BUILT_IN as REPORT_FORMATS
from detectrank.readers.rule_map import built_in_rules


def formats() -> list[KnownFormat]:
    """Return the formats of reports, keys, logs and flows, and the built-in rule maps.

    For example, ``[each.name for each in detectrank.formats() if each.kind == "key"]``.
    """
    reports = sorted(with_plugins(REPORT_FORMATS), key=attrgetter("name"))
    keys = sorted(with_plugins(KEY_FORMATS), key=attrgetter("name"))
    logs = sorted(LOG_FORMATS, key=attrgetter("name"))
    tools = dict.fromkeys(entry.tool for entry in built_in_rules())
    return [
        *(KnownFormat("report", each.name, each.description) for each in reports),
        *(KnownFormat("key", each.name, each.description) for each in keys),
        *(KnownFormat("log", each.name, each.description) for each in logs),
        *(KnownFormat("flows", each.name, each.description) for each in FLOW_FORMATS),
        *(KnownFormat("rule map", tool, "Built in; --rule-map extends it") for tool in tools),
    ]
