"""Everyone's sheets, put together into one stack of matrices for each scenario."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import isnan

import numpy as np

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.model.arrays import Bools
from detectrank.model.judgments import Judgments
from detectrank.model.names import fold
from detectrank.model.scenario import PANEL_METRICS, PRESETS, metric_name
from detectrank.readers.panel.answers import Sheet, criterion_key, expert_key, unordered

_DIGITS = re.compile("[0-9]+")
_NUMBER_WIDTH = 20  # numbers in names are padded to this, so that they sort as text


def assemble(sheets: list[Sheet], order: Sequence[str] | None, fill: bool) -> list[Judgments]:
    """Return the scenarios, with names in an `order` that does not depend on that of the input.

    An expert who answered nothing in a scenario has no part in it.
    """
    experts = {sheet.expert for sheet in sheets}
    limits.EXPERTS.check(len(experts))
    places = {expert: _natural(str(expert)) for expert in experts}
    scenarios = _in_order((sheet.scenario for sheet in sheets), PRESETS)
    limits.SCENARIOS.check(len(scenarios))
    names = _in_order(map(metric_name, criteria_of(sheets)), order or PANEL_METRICS)
    limits.CRITERIA.check(len(names))
    groups: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sorted(sheets, key=lambda sheet: places[sheet.expert]):
        groups[fold(sheet.scenario)].append(sheet)
    asked = {key: set(map(criterion_key, criteria_of(group))) for key, group in groups.items()}
    pairs = sum(len(groups[key]) * len(keys) * (len(keys) - 1) // 2 for key, keys in asked.items())
    limits.JUDGMENTS.check(pairs)
    return [
        _judgments(scenario, [n for k, n in names.items() if k in asked[key]], groups[key], fill)
        for key, scenario in scenarios.items()
    ]


def criteria_of(sheets: Iterable[Sheet]) -> set[str]:
    """Return every spelling of every criterion."""
    return {name for pair in set().union(*(sheet.ratios for sheet in sheets)) for name in pair}


def _in_order(spellings: Iterable[str], first: Iterable[str]) -> dict[str, str]:
    """Return one spelling for each folded name: those in `first`, then the rest by the alphabet."""
    names = {fold(name): name for name in sorted(set(spellings), reverse=True)}
    places = {criterion_key(name): place for place, name in enumerate(first)}
    return dict(
        sorted(
            names.items(), key=lambda each: (places.get(each[0], len(places)), _natural(each[0]))
        )
    )


def _natural(name: str) -> tuple[str, str]:
    """Sort 2 before 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(_NUMBER_WIDTH), name.casefold()), name


def _judgments(scenario: str, criteria: list[str], sheets: list[Sheet], fill: bool) -> Judgments:
    _refuse_repeats(sheets)
    answered = [sheet for sheet in sheets if not all(map(isnan, sheet.ratios.values()))]
    if not answered:
        cause = f"nobody has answered for scenario {quoted(scenario)}"
        raise sheets[0].error(next(iter(sheets[0].ratios), None), cause, "Fill it in or remove it")
    keys = list(map(criterion_key, criteria))
    places = {name: keys.index(criterion_key(name)) for name in criteria_of(answered)}
    rows = [places[a] for sheet in answered for a, _ in sheet.ratios]
    columns = [places[b] for sheet in answered for _, b in sheet.ratios]
    values = np.array([ratio for sheet in answered for ratio in sheet.ratios.values()])
    who = np.repeat(np.arange(len(answered)), [len(sheet.ratios) for sheet in answered])
    ratios = np.where(np.eye(len(keys)), 1.0, np.full((len(answered), 1, 1), np.nan))
    ratios[who, rows, columns], ratios[who, columns, rows] = values, 1 / values

    known = ~np.isnan(ratios)
    incomplete = np.flatnonzero(~known.all((1, 2)))
    linked = _linked(known[incomplete])
    for index, links in zip(incomplete.tolist(), linked, strict=True):
        if not (fill and links.all()):
            raise _incomplete(answered[index], criteria, known[index], links)
    return Judgments(scenario, criteria, [sheet.expert for sheet in answered], ratios)


def _refuse_repeats(sheets: list[Sheet]) -> None:
    first: dict[str, Sheet] = {}
    for sheet in sheets:
        if (other := first.setdefault(expert_key(sheet.expert), sheet)) is not sheet:
            also = other.error(None, "", "").file
            cause = f"respondent {quoted(sheet.expert)} is repeated: they are also in {also}"
            raise sheet.error(None, cause, "Keep one set of answers for each respondent")


def _linked(known: Bools) -> Bools:
    """Return which criteria a chain of answers links with the first."""
    linked = known[:, 0]
    for _ in range(known.shape[-1]):
        linked = np.matmul(known, linked[..., None])[..., 0]
    return linked


def _incomplete(sheet: Sheet, criteria: list[str], known: Bools, linked: Bools) -> InputError:
    gaps = (pair for pair in combinations(range(len(criteria)), 2) if not known[pair])
    i, j = next(pair for pair in gaps if linked.all() or linked[pair[0]] != linked[pair[1]])
    key = unordered(criteria[i], criteria[j])
    cell = next((pair for pair in sheet.ratios if unordered(*pair) == key), None)
    who = f"expert {quoted(sheet.expert)} in scenario {quoted(sheet.scenario)}"
    pair = f"{quoted(criteria[i])} against {quoted(criteria[j])}"
    if linked.all():
        remedy = "Add the answer, or pass --fill-missing to estimate it from their others"
        return sheet.error(cell, f"{pair} is missing for {who}", remedy)
    near, far = (listed(np.array(criteria)[side]) for side in (linked, ~linked))
    cause = f"the comparisons of {who} are disconnected: none links {near} with {far}"
    return sheet.error(cell, cause, f"Add an answer such as {pair}")
