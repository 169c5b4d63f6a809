"""Tables of counts (``tool,tp,fp,fn,tn``) and of rates (``tool,setting,fpr,fnr``)."""

import numpy as np

from detectrank import limits
from detectrank.model.arrays import Floats
from detectrank.model.points import OperatingPoints
from detectrank.readers.tables.header import has
from detectrank.readers.tables.table import InputTable

_TOOL = ("tool", "name", "detector", "scanner", "model")
_TP = ("tp", "true positives", "true positive", "caught")
_FP = ("fp", "false positives", "false positive", "false alarms")
_FN = ("fn", "false negatives", "false negative", "missed")
_TN = ("tn", "true negatives", "true negative", "quiet")
_FPR = ("fpr", "false positive rate", "false alarm rate")
_FNR = ("fnr", "false negative rate", "miss rate")
_TPR = ("tpr", "true positive rate", "recall", "detection rate")
_MOST_EXACT = 2**53
_FLOAT_DIGITS = 15  # rounding to these makes 1 - 0.9 equal 0.1

is_counts = has(_TP, _FP, _FN)
is_rates = has(_FPR, _FNR + _TPR)


def read_counts(table: InputTable) -> dict[str, OperatingPoints]:
    """Return each tool's counts. Where `tn` is missing or empty, it is NaN."""
    tp, fp, fn = (_count(table, table.column(*names)) for names in (_TP, _FP, _FN))
    column = table.find(*_TN)
    tn = _count(table, column, optional=True) if column else np.full(len(tp), np.nan)
    cause = "with its fn leaves the tool no attacks or vulnerabilities to find"
    table.refuse(tp + fn == 0, table.column(*_TP), cause, "Correct the counts")
    return _by_tool(table, tp, fp, fn, tn)


def read_rates(table: InputTable) -> dict[str, OperatingPoints]:
    """Return each tool's settings, as counts out of one attack and one benign event."""
    fpr, other = (_rate(table, table.column(*names)) for names in (_FPR, _FNR + _TPR))
    tpr, fnr = (1 - other, other) if table.find(*_FNR) else (other, 1 - other)
    return _by_tool(table, tpr.round(_FLOAT_DIGITS), fpr, fnr.round(_FLOAT_DIGITS), 1 - fpr)


def _count(table: InputTable, column: str, optional: bool = False) -> Floats:
    counts = table.numbers(column, whole=True, optional=optional)
    table.refuse(counts < 0, column, "is a negative count", "Counts are 0 or more")
    table.refuse(counts > _MOST_EXACT, column, "is too large to be exact", "Correct it")
    return counts + 0.0


def _rate(table: InputTable, column: str) -> Floats:
    rates = table.numbers(column)
    remedy = "Write a fraction such as 0.05, or a percentage such as 5%"
    table.refuse((rates < 0) | (rates > 1), column, "is a rate outside [0, 1]", remedy)
    return rates


def _by_tool(table: InputTable, *cells: Floats) -> dict[str, OperatingPoints]:
    limits.SETTINGS.check(len(table), table.source.label)
    setting = table.find("setting", "threshold")
    tools = table.names(table.column(*_TOOL), unique=setting is None)
    settings = table.text(setting) if setting else [""] * len(tools)
    rows: dict[str, dict[str, int]] = {}
    for row, (tool, name) in enumerate(zip(tools, settings, strict=True)):
        if rows.setdefault(tool, {}).setdefault(name, row) != row:
            raise table.error("this tool and setting are repeated", "Keep one row", row, setting)
    limits.TOOLS.check(len(rows), table.source.label)
    return {
        tool: OperatingPoints(list(own), *(each[list(own.values())] for each in cells))
        for tool, own in rows.items()
    }
