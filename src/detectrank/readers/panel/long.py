"""A long table: a row for each answer, ``expert,scenario,a,b,preferred,intensity``."""

from functools import cache, partial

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
    expert_id,
    expert_key,
    numbered,
    ratio_of,
    unordered,
)
from detectrank.readers.tables.header import has
from detectrank.readers.tables.table import InputTable

_PAIR, _ANSWER = ("a", "b"), ("preferred", "intensity")

is_long = has(*_PAIR, *_ANSWER)


def read_long(table: InputTable, scale: Scale, stem: str | None) -> Answers:
    """Return the answers. Without an expert or a scenario column, there is only one of it."""
    limits.JUDGMENTS.check(len(table), table.source.label)
    columns = {part: table.column(part) for part in (*_PAIR, *_ANSWER)}
    who, when = table.find(*EXPERT), table.find("scenario")
    rows = zip(
        table.names(who) if who else [str(numbered(1, stem)[0])] * len(table),
        table.names(when) if when else [UNNAMED_SCENARIO] * len(table),
        *(table.names(columns[part]) for part in _PAIR),
        *(table.text(columns[part]) for part in _ANSWER),
        strict=True,
    )
    responses: dict[tuple[str, str], tuple[Response, dict[Pair, int]]] = {}

    def error(places: dict[Pair, int], pair: Pair | None, cause: str, remedy: str) -> InputError:
        if pair is None:
            return table.error(cause, remedy, min(places.values()), who)
        return table.error(cause, remedy, places[unordered(*pair)], columns["preferred"])

    @cache
    def response_of(name: str, scenario: str) -> tuple[Response, dict[Pair, int]]:
        expert, scenario = expert_id(name), scenario_name(scenario)
        places: dict[Pair, int] = {}
        response = Response(expert, scenario, {}, partial(error, places))
        return responses.setdefault((expert_key(expert), normalise(scenario)), (response, places))

    for row, (name, scenario, a, b, preferred, intensity) in enumerate(rows):
        response, places = response_of(name, scenario)
        if places.setdefault(unordered(a, b), row) != row:
            raise table.error(_repeated(response.expert, a, b), "Keep one answer", row, who)
        try:
            response.ratios[a, b] = ratio_of(a, b, preferred, intensity, scale)
        except AnswerError as fault:
            part, cause, remedy = fault.args
            raise table.error(cause, remedy, row, columns[part]) from None
    return Answers(table.source, [response for response, _ in responses.values()], scale)


def _repeated(expert: ExpertId, a: str, b: str) -> str:
    pair = f"{quoted(a)} against {quoted(b)}"
    return f"respondent {quoted(expert)} has a repeated answer for {pair} in this scenario"
