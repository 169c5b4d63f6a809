"""The way in: each input's layout is recognised by its content."""

import os
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from detectrank import limits
from detectrank.errors import quoted
from detectrank.model.judgments import Scale
from detectrank.model.names import normalise
from detectrank.progress import track
from detectrank.readers.panel.answers import Answers, expert_key
from detectrank.readers.panel.assemble import criteria_of
from detectrank.readers.panel.familiarity import mean_familiarity, read_familiarity
from detectrank.readers.panel.form import is_form, read_form
from detectrank.readers.panel.long import is_long, read_long
from detectrank.readers.panel.matrix import is_array, read_array, read_matrix
from detectrank.readers.panel.questionnaire import is_questionnaire, read_questionnaire
from detectrank.readers.source import Source, named_inputs, open_source, paths_of
from detectrank.readers.tables.read import find_table, read_table

_LAYOUTS = (
    "pairs such as '1. Recall vs. Precision' and '1. Determine how much', nor with "
    "expert, scenario, a, b, preferred and intensity, nor with the criteria of a square matrix"
)


def read_answers(
    given: Sequence[Any], scale: Scale | None, criteria: Sequence[str] | None, sheet: str | None
) -> list[Answers]:
    """Return what each input says. The files of a glob may each have their own layout."""
    sources = [pair for each in given for pair in _sources(each, sheet)]
    limits.EXPERTS.check(len(sources))
    inputs = []
    for place, (name, source) in enumerate(track(sources, "Reading answers"), 1):
        if name is None and len(sources) > 1:
            name = Path(source.name).stem if source.frame is None else str(place)
        inputs.append(_read(source, scale, criteria, name))
    return inputs


def scale_of(inputs: list[Answers]) -> Scale | None:
    """Return the one scale of the inputs that have any."""
    scaled = [each for each in inputs if each.scale]
    for each in scaled:
        if each.scale != scaled[0].scale:
            other = f"{scaled[0].source.label} is on {scaled[0].scale}"
            cause = f"these answers are on the {each.scale} scale, but {other}"
            raise each.source.error(cause, "Pool only answers that were given on one scale")
    return scaled[0].scale if scaled else None


def cr_limit_of(inputs: list[Answers]) -> float | None:
    """Return the one consistency limit of the inputs that state any."""
    stating = [each for each in inputs if each.cr_limit]
    for each in stating:
        if each.cr_limit != stating[0].cr_limit:
            other = f"{stating[0].source.label} under {stating[0].cr_limit:g}"
            cause = f"these answers were given under a consistency limit of {each.cr_limit:g}"
            raise each.source.error(f"{cause}, but {other}", "Choose one for all with --cr-limit")
    return stating[0].cr_limit if stating else None


def familiarity_of(inputs: list[Answers], source: Source | None) -> dict[str, float]:
    """Return everyone's familiarity by `expert_key`: from a table, or else from their answers.

    It is empty where nobody gave any.
    """
    responses = [response for each in inputs for response in each.responses]
    if source:
        found = [read_familiarity(source, inputs, criteria_of(responses))]
    else:
        found = [each.familiarity() for each in inputs]
    given = defaultdict(list)  # one person may have answered two questionnaires
    for expert, mean in chain.from_iterable(map(dict.items, found)):
        given[expert_key(expert)].append(mean)
    means = {key: mean_familiarity(values) for key, values in given.items()}
    for response in responses:
        if means and expert_key(response.expert) not in means:
            table = f"row in {source.label}" if source else "while others have"
            cause = f"respondent {quoted(response.expert)} has no familiarity {table}"
            remedy = "Give everyone's with --familiarity, or pass --equal-experts"
            raise response.error(None, cause, remedy)
    return means


def _sources(given: Any, sheet: str | None) -> list[tuple[str | None, Source]]:
    if is_array(given):
        return [(None, Source("the matrix", frame=given))]
    found: list[tuple[str | None, Source]] = []
    for name, each in named_inputs(given):
        source = open_source(each, sheet)
        if source.rest:
            found += [(None, open_source(path, sheet)) for path in paths_of(os.fspath(each))]
        else:
            found.append((name, source))
    return found


def _read(
    source: Source, scale: Scale | None, criteria: Sequence[str] | None, stem: str | None
) -> Answers:
    if is_array(source.frame):
        return read_array(source, source.frame, criteria, stem)
    if is_questionnaire(source):
        return read_questionnaire(source, scale)
    table = find_table(source, _is_header)
    if table is None and (matrix := read_matrix(source, stem)):
        return matrix
    table = table or read_table(source, _is_header, _LAYOUTS)
    read = read_long if is_long(list(map(normalise, table.columns))) else read_form
    return read(table, scale or "1-5", stem)


def _is_header(cells: list[str]) -> bool:
    return is_long(cells) or is_form(cells)
