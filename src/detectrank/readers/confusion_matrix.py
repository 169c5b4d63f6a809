"""A 2x2 confusion matrix whose axes are labelled. Which way it lies is never guessed."""

import re
from collections.abc import Sequence

import numpy as np

from detectrank.errors import listed
from detectrank.model.names import normalise
from detectrank.model.points import OperatingPoints
from detectrank.readers.counts import count_column
from detectrank.readers.scores.labels import Labelling, plain
from detectrank.readers.scores.predictions import usual_answer
from detectrank.readers.tables.table import InputTable

_ACTUAL = "actual(?:ly)?|ground.?truth|truth|true|reference|observed|real|y.?true|y.?test"
_PREDICTED = "predicted(?: as)?|predictions?|classified(?: as)?|y.?pred|pred"
_AXIS = re.compile(f"(?P<actual>{_ACTUAL})|{_PREDICTED}", re.IGNORECASE)
_AXIS_AND_CLASS = re.compile(
    rf"(?:(?P<actual>{_ACTUAL})|{_PREDICTED})[\s_:=(]*(?P<name>[^\\/|]+?)\)?", re.IGNORECASE
)
_NO_CLASS = {"label", "labels", "class", "classes", "value", "values", "condition"}
_MARGINS = {"all", "total", "totals", "sum"}


def is_matrix(cells: list[str]) -> bool:
    """Tell whether a header has a corner of one or two cells, and then two classes."""
    cells = _without_margin(cells)
    corner, classes = cells[:-2], [_split(cell) for cell in cells[-2:]]
    if len(corner) not in (1, 2) or not all(not cell or _AXIS.match(cell) for cell in corner):
        return False
    if all(axis is not None for axis, _ in classes) or len(_AXIS.findall("".join(corner))) == 2:
        return True
    return {usual_answer(plain(name)) for _, name in classes} == {True, False}


def read_matrix(table: InputTable, labelling: Labelling) -> OperatingPoints:
    *corner, first, second = _without_margin(table.columns, table.unnamed)
    names = table.text(corner[-1])
    if len(names) == 3 and normalise(names[-1]) in _MARGINS:
        names = names[:2]
    if len(names) != 2:
        remedy = "Give one row for attacks and one for benign cases"
        raise table.error(f"a confusion matrix has 2 rows, and this has {len(names):,}", remedy)
    rows, columns = [_split(name) for name in names], [_split(first), _split(second)]
    beside = table.text(corner[0]) if corner[1:] else []
    signs = {axis for axis, _ in rows} | {not axis for axis, _ in columns if axis is not None}
    signs |= {_is_actual(text) for text in (*beside, " ".join(corner))}
    if len(signs := signs - {None}) != 1:
        cause = "it is not clear whether the rows of this confusion matrix are actual or predicted"
        raise table.error(cause, r"Write 'actual \ predicted', or the reverse, in its corner")
    cells = np.column_stack([count_column(table, column)[:2] for column in (first, second)])
    if not signs.pop():
        cells, rows, columns = cells.T, columns, rows
    attack, benign = _attack_first(table, [name for _, name in rows], labelling)
    alarm, quiet = _attack_first(table, [name for _, name in columns], labelling)
    if not cells[attack].any():
        raise table.error("the confusion matrix has no attacks to find", "Correct the counts")
    places = (attack, alarm), (benign, alarm), (attack, quiet), (benign, quiet)
    return OperatingPoints([""], *(np.array([cells[place]]) for place in places))


def _without_margin(headings: Sequence[str], unnamed: frozenset[str] = frozenset()) -> list[str]:
    kept = list(headings)
    while kept and (normalise(kept[-1]) in (*_MARGINS, "") or kept[-1] in unnamed):
        kept.pop()
    return kept


def _split(text: str) -> tuple[bool | None, str]:
    """Return whether "Predicted attack" is on the actual axis, if it says, and its class."""
    found = None if _AXIS.fullmatch(text) else _AXIS_AND_CLASS.fullmatch(text)
    if found is None or normalise(found["name"]) in _NO_CLASS:
        return None, text
    return bool(found["actual"]), found["name"]


def _is_actual(text: str) -> bool | None:
    """Tell whether the first axis that a corner names, which is that of the rows, is actual."""
    found = _AXIS.search(text)
    return None if found is None else bool(found["actual"])


def _attack_first(table: InputTable, names: list[str], labelling: Labelling) -> tuple[int, int]:
    said = set(map(plain, (*labelling.positive, *labelling.negative)))
    meaning = [usual_answer(plain(name)) for name in names]
    if said.intersection(map(plain, names)) or None in meaning:
        attacks = labelling.attacks(names, table.source.label, "the confusion matrix")
        meaning = [attacks[name] for name in names]
    if meaning[0] == meaning[1]:
        cause = f"{listed(names)} are not one attack class and one benign class"
        raise table.error(cause, "Name the attack with --positive")
    return (0, 1) if meaning[0] else (1, 0)
