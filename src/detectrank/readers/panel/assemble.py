"""Everyone's responses, put together into one stack of matrices for each scenario."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import isnan

import numpy as np

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.methods.metrics import metric_name
from detectrank.model.arrays import Bools
from detectrank.model.judgments import Judgments
from detectrank.model.names import normalise
from detectrank.model.scenario import PANEL_METRICS, PRESETS
from detectrank.readers.panel.answers import Response, criterion_key, expert_key, unordered

_DIGITS = re.compile("[0-9]+")
_NUMBER_WIDTH = 20  # numbers in names are padded to this, so that they sort as text


def assemble(responses: list[Response], order: Sequence[str] | None, fill: bool) -> list[Judgments]:
    """Return the scenarios, with names in an `order` that does not depend on that of the input.

    An expert who answered nothing in a scenario has no part in it.
    """
    experts = {response.expert for response in responses}
    limits.EXPERTS.check(len(experts))
    places = {expert: _natural(str(expert)) for expert in experts}
    scenarios = _in_order((response.scenario for response in responses), PRESETS)
    limits.SCENARIOS.check(len(scenarios))
    names = _in_order(map(metric_name, criteria_of(responses)), order or PANEL_METRICS)
    limits.CRITERIA.check(len(names))
    groups: dict[str, list[Response]] = defaultdict(list)
    for response in sorted(responses, key=lambda response: places[response.expert]):
        groups[normalise(response.scenario)].append(response)
    asked = {key: set(map(criterion_key, criteria_of(group))) for key, group in groups.items()}
    pairs = sum(len(groups[key]) * len(keys) * (len(keys) - 1) // 2 for key, keys in asked.items())
    limits.JUDGMENTS.check(pairs)
    return [
        _judgments(scenario, [n for k, n in names.items() if k in asked[key]], groups[key], fill)
        for key, scenario in scenarios.items()
    ]


def criteria_of(responses: Iterable[Response]) -> set[str]:
    """Return every spelling of every criterion."""
    return {
        name for pair in set().union(*(response.ratios for response in responses)) for name in pair
    }


def _in_order(spellings: Iterable[str], first: Iterable[str]) -> dict[str, str]:
    """Return one spelling for each normalised name: those in `first`, then the rest sorted."""
    names = {normalise(name): name for name in sorted(set(spellings), reverse=True)}
    places = {criterion_key(name): place for place, name in enumerate(first)}
    return dict(
        sorted(
            names.items(), key=lambda each: (places.get(each[0], len(places)), _natural(each[0]))
        )
    )


def _natural(name: str) -> tuple[str, str]:
    """Sort 2 before 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(_NUMBER_WIDTH), name.casefold()), name


def _judgments(
    scenario: str, criteria: list[str], responses: list[Response], fill: bool
) -> Judgments:
    _refuse_repeats(responses)
    answered = [response for response in responses if not all(map(isnan, response.ratios.values()))]
    if not answered:
        cause = f"nobody has answered for scenario {quoted(scenario)}"
        raise responses[0].error(
            next(iter(responses[0].ratios), None), cause, "Fill it in or remove it"
        )
    keys = list(map(criterion_key, criteria))
    places = {name: keys.index(criterion_key(name)) for name in criteria_of(answered)}
    rows = [places[a] for response in answered for a, _ in response.ratios]
    columns = [places[b] for response in answered for _, b in response.ratios]
    values = np.array([ratio for response in answered for ratio in response.ratios.values()])
    who = np.repeat(np.arange(len(answered)), [len(response.ratios) for response in answered])
    ratios = np.where(np.eye(len(keys)), 1.0, np.full((len(answered), 1, 1), np.nan))
    ratios[who, rows, columns], ratios[who, columns, rows] = values, 1 / values

    known = ~np.isnan(ratios)
    incomplete = np.flatnonzero(~known.all((1, 2)))
    linked = _linked(known[incomplete])
    for index, links in zip(incomplete.tolist(), linked, strict=True):
        if not (fill and links.all()):
            raise _incomplete(answered[index], criteria, known[index], links)
    return Judgments(scenario, criteria, [response.expert for response in answered], ratios)


def _refuse_repeats(responses: list[Response]) -> None:
    first: dict[str, Response] = {}
    for response in responses:
        if (other := first.setdefault(expert_key(response.expert), response)) is not response:
            also = other.error(None, "", "").file
            cause = f"respondent {quoted(response.expert)} is repeated: they are also in {also}"
            raise response.error(None, cause, "Keep one set of answers for each respondent")


def _linked(known: Bools) -> Bools:
    """Return which criteria a chain of answers links with the first."""
    linked = known[:, 0]
    for _ in range(known.shape[-1]):
        linked = np.matmul(known, linked[..., None])[..., 0]
    return linked


def _incomplete(response: Response, criteria: list[str], known: Bools, linked: Bools) -> InputError:
    gaps = (pair for pair in combinations(range(len(criteria)), 2) if not known[pair])
    i, j = next(pair for pair in gaps if linked.all() or linked[pair[0]] != linked[pair[1]])
    key = unordered(criteria[i], criteria[j])
    cell = next((pair for pair in response.ratios if unordered(*pair) == key), None)
    who = f"expert {quoted(response.expert)} in scenario {quoted(response.scenario)}"
    pair = f"{quoted(criteria[i])} against {quoted(criteria[j])}"
    if linked.all():
        remedy = "Add the answer, or pass --fill-missing to estimate it from their others"
        return response.error(cell, f"{pair} is missing for {who}", remedy)
    near, far = (listed(np.array(criteria)[side]) for side in (linked, ~linked))
    cause = f"the comparisons of {who} are disconnected: none links {near} with {far}"
    return response.error(cell, cause, f"Add an answer such as {pair}")
