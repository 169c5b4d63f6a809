"""All that another package needs to add a reader of reports or of keys.

The package names a `ReportFormat` or a `KeyFormat` under the entry point ``detectrank.readers``.
docs/plugins.md has an example of each.
"""

from detectrank.errors import InputError
from detectrank.model.scan import Case, Finding, Key, Package, ToolRun
from detectrank.readers.cwes import cwes_in
from detectrank.readers.input_file import InputFile, JsonObject
from detectrank.readers.registry import KeyFormat, ReportFormat

__all__ = [
    "Case",
    "Finding",
    "InputError",
    "InputFile",
    "JsonObject",
    "Key",
    "KeyFormat",
    "Package",
    "ReportFormat",
    "ToolRun",
    "cwes_in",
]
