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
_TPR = ("tpr", "true positive rate", "recall", "detection rate", "sensitivity")
_TNR = ("tnr", "true negative rate", "specificity")
_PERCENT = ("%", "(%)", "[%]")
_MOST_EXACT = 2**53
_FLOAT_DIGITS = 15  # rounding to these makes 1 - 0.9 equal 0.1


def _or_percent(names: tuple[str, ...]) -> list[str]:
    return [name + unit for name in names for unit in ("", *_PERCENT)]


is_counts = has(_TP, _FP, _FN)
is_rates = has(_or_percent(_FPR + _TNR), _or_percent(_FNR + _TPR))


def read_counts(table: InputTable) -> dict[str, OperatingPoints]:
    """Return each tool's counts. Where `tn` is missing or empty, it is NaN."""
    tp, fp, fn = (count_column(table, table.column(*names)) for names in (_TP, _FP, _FN))
    column = table.find(*_TN)
    tn = count_column(table, column, optional=True) if column else np.full(len(tp), np.nan)
    cause = "with its fn leaves the tool no attacks or vulnerabilities to find"
    table.refuse(tp + fn == 0, table.column(*_TP), cause, "Correct the counts")
    return _by_tool(table, tp, fp, fn, tn)


def read_rates(table: InputTable) -> dict[str, OperatingPoints]:
    """Return each tool's settings, as counts out of one attack and one benign event."""
    (fpr, tnr), (fnr, tpr) = _rates(table, _FPR, _TNR), _rates(table, _FNR, _TPR)
    return _by_tool(table, tpr, fpr, fnr, tnr)


def count_column(table: InputTable, column: str, optional: bool = False) -> Floats:
    counts = table.numbers(column, whole=True, optional=optional)
    table.refuse(counts < 0, column, "is a negative count", "Counts are 0 or more")
    table.refuse(counts > _MOST_EXACT, column, "is too large to be exact", "Correct it")
    return counts + 0.0


def _rates(
    table: InputTable, names: tuple[str, ...], opposite: tuple[str, ...]
) -> tuple[Floats, Floats]:
    """Return a rate and its complement, from a column of either."""
    column = table.find(*_or_percent(names))
    given = _rate(table, column or table.column(*_or_percent(opposite)))
    rest = (1 - given).round(_FLOAT_DIGITS)
    return (given, rest) if column else (rest, given)


def _rate(table: InputTable, column: str) -> Floats:
    rates = table.numbers(column)
    if column.endswith(_PERCENT):
        is_bare = np.array(["%" not in cell for cell in table.text(column)])
        rates = np.where(is_bare, (rates / 100).round(_FLOAT_DIGITS), rates)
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
