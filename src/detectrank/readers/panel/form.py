"""An export of Google Forms, Microsoft Forms or Qualtrics: two columns for each pair.

Its headings are ``3. Precision vs. Recall - Best Effort`` and
``3. Determine how much - Best Effort``, or questions such as
``Which matters more: Precision or Recall?`` and ``By how much?``.
"""

import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import polars as pl

from detectrank import limits
from detectrank.errors import InputError, quoted
from detectrank.model.judgments import ExpertId, Scale
from detectrank.model.names import normalise
from detectrank.model.scenario import UNNAMED_SCENARIO, scenario_name
from detectrank.readers.panel.answers import (
    EXPERT,
    AnswerError,
    Answers,
    Pair,
    Response,
    ratio_of,
    respondents,
    unordered,
)
from detectrank.readers.panel.familiarity import familiarity_in
from detectrank.readers.tables.table import InputTable

_NUMBER = re.compile(r"q?([0-9]+(?:\.[0-9]+)*)[.):] ?", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs\.?|versus) ", re.IGNORECASE)
_OR = re.compile(" or ", re.IGNORECASE)
# What sets a pair off from the question around it.
_CLAUSE_END = re.compile(r"^(?:which|what)\b[^,:?]*, |[:?](?: |$)", re.IGNORECASE)
_WHICH_MORE = re.compile("(which|what).*(more|most|prefer)")
_DASH = re.compile(" [-\u2013\u2014] ")
_HOW_MUCH = re.compile("howmuch|howstrong|intensity")
_MOST_WORDS_IN_A_NAME = 3


class _Heading(NamedTuple):
    column: str
    number: str
    words: str
    scenario: str


class _Question(NamedTuple):
    pair: Pair
    columns: dict[str, str]  # for each part of the answer


def is_form(cells: list[str]) -> bool:
    pairs = ("vs" in cell or "versus" in cell or _WHICH_MORE.search(cell) for cell in cells)
    return any(map(_HOW_MUCH.search, cells)) and any(pairs)


def read_form(table: InputTable, scale: Scale, stem: str | None) -> Answers:
    table = _answers_only(table)
    experts, timestamps = respondents(table, stem)
    questions = _questions(table)
    limits.JUDGMENTS.check(len(table) * sum(map(len, questions.values())), table.source.label)
    responses = []
    for scenario, asked in questions.items():
        pairs = [question.pair for question in asked]
        ratios = zip(*(_ratios(table, question, scale) for question in asked), strict=True)
        responses += [
            Response(
                experts[row],
                scenario,
                dict(zip(pairs, given, strict=True)),
                partial(_error, table, row, asked),
            )
            for row, given in enumerate(ratios)
        ]
    criteria = {name for asked in questions.values() for each in asked for name in each.pair}
    rated = [column for column in table.columns if "familiar" in normalise(column)]
    rated = [column for column in rated if not _pair(_heading(column))]

    def familiarity() -> dict[ExpertId, float]:
        return dict(zip(experts, familiarity_in(table, rated, criteria), strict=True))

    return Answers(
        table.source, responses, scale, familiarity if rated else dict, timestamps=timestamps
    )


def _answers_only(table: InputTable) -> InputTable:
    """Return the table without Qualtrics' row of import ids, or the answers given in a preview."""
    first = pl.first().cast(pl.String).fill_null("")
    kept = table.where(~first.str.starts_with('{"ImportId"'))
    if column := table.find("response type"):
        kept = kept.where(pl.selectors.by_name(column).cast(pl.String).ne_missing("Survey Preview"))
    if kept.is_empty:
        raise table.error("the form has no answers", "Export it again once it has some")
    return kept


def _questions(table: InputTable) -> dict[str, list[_Question]]:
    """Return each scenario's pairs. An intensity goes by its number, or else by its place."""
    headings = list(map(_heading, table.columns))
    intensities = {
        h.column: h for h in headings if _HOW_MUCH.search(normalise(h.words)) and not _pair(h)
    }
    by_number = defaultdict(list)
    for heading in intensities.values():
        by_number[heading.number].append(heading)
    questions: dict[str, list[_Question]] = defaultdict(list)
    scenarios: dict[str, str] = {}
    seen = set()
    for heading, following in zip(headings, [*headings[1:], None], strict=True):
        if not (pair := _pair(heading)):
            continue
        scenario = scenarios.setdefault(normalise(heading.scenario), heading.scenario)
        key = (scenario, unordered(*pair))
        if key in seen or heading.column in table.repeated:
            raise table.error("this pair is asked twice", "Remove one", column=heading.column)
        seen.add(key)
        partner = _partner(heading, by_number[heading.number], following)
        if partner is None or intensities.pop(partner.column, None) is None:
            example = quoted(f"{heading.number or 1}. Determine how much")
            remedy = f"Add a column with the same number and scenario, such as {example}"
            raise table.error("this pair has no intensity column", remedy, column=heading.column)
        columns = {"b": heading.column, "preferred": heading.column, "intensity": partner.column}
        questions[scenario].append(_Question(pair, columns))
    for column, heading in intensities.items():
        if "familiar" not in normalise(column) and (heading.scenario in questions or not questions):
            remedy = "Head its pair's column like '1. Recall vs. Precision - Best Effort'"
            raise table.error("this intensity belongs to no pair", remedy, column=column)
    return questions


def _partner(pair: _Heading, alike: list[_Heading], following: _Heading | None) -> _Heading | None:
    """Return a pair's intensity column, given those that have the same number."""
    if not pair.number:
        return following
    ours = [each for each in alike if normalise(each.scenario) == normalise(pair.scenario)] or alike
    return ours[0] if len(ours) == 1 else following if following in ours else None


def _heading(column: str) -> _Heading:
    # Tools that tidy headings leave underscores or spaces where the dash was.
    text = " ".join(
        (column if " " in column else column.replace("_", " ")).replace("   ", " - ").split()
    )
    number = _NUMBER.match(text)
    words, *scenario = _DASH.split(text[number.end() :] if number else text, maxsplit=1)
    name = scenario_name(scenario[0].rstrip("?")) if scenario else UNNAMED_SCENARIO
    return _Heading(column, number[1] if number else "", words, name)


def _pair(heading: _Heading) -> Pair | None:
    is_choice = _WHICH_MORE.search(normalise(heading.words)) and not _VERSUS.search(heading.words)
    between = _OR if is_choice else _VERSUS
    clauses = [each for each in _CLAUSE_END.split(heading.words) if between.search(each)]
    names = between.split(clauses[0].strip("* ")) if len(clauses) == 1 else []
    return (names[0], names[1]) if len(names) == 2 else None


def _ratios(table: InputTable, question: _Question, scale: Scale) -> list[float]:
    cells = (table.text(question.columns[part]) for part in ("preferred", "intensity"))
    ratios: list[float] = []
    try:
        for preferred, intensity in zip(*cells, strict=True):
            ratios.append(ratio_of(*question.pair, preferred, intensity, scale))
    except AnswerError as fault:
        part, cause, remedy = fault.args
        if part == "preferred" and len(question.pair[0].split()) > _MOST_WORDS_IN_A_NAME:
            remedy = "Head the column with the two names alone, such as 'Recall vs. Precision'"
        raise table.error(cause, remedy, len(ratios), question.columns[part]) from None
    return ratios


def _error(
    table: InputTable, row: int, asked: list[_Question], pair: Pair | None, cause: str, remedy: str
) -> InputError:
    columns = (question.columns["preferred"] for question in asked if question.pair == pair)
    return table.error(cause, remedy, row, next(columns, table.find(*EXPERT)))
