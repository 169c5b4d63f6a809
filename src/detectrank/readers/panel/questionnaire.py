"""The file that a respondent saves from the page that `survey` writes."""

import re
import sys
from functools import partial
from typing import Annotated, Literal

import msgspec

from detectrank.errors import InputError, quoted
from detectrank.model.judgments import SCALES, AskedScale, Scale
from detectrank.model.names import normalise
from detectrank.model.scenario import scenario_name
from detectrank.readers.panel.answers import (
    AnswerError,
    Answers,
    Pair,
    Response,
    expert_id,
    ratio_of,
    unordered,
)
from detectrank.readers.panel.familiarity import FAMILIARITY, mean_familiarity
from detectrank.readers.source import Source
from detectrank.readers.text import head_text

_MARK = re.compile(rb'"detectrank_answers"\s*:')
Name = Annotated[str, msgspec.Meta(pattern=r"\S")]


class _Answer(msgspec.Struct):
    scenario: Name
    a: Name
    b: Name
    preferred: str
    intensity: int


class _Saved(msgspec.Struct):
    detectrank_answers: Literal[1]
    expert: Name
    scale: AskedScale
    familiarity: dict[str, Annotated[int, msgspec.Meta(ge=FAMILIARITY[0], le=FAMILIARITY[1])]]
    answers: Annotated[list[_Answer], msgspec.Meta(min_length=1)]
    cr_limit: Annotated[float, msgspec.Meta(gt=0, le=sys.float_info.max)] | None = None


def is_questionnaire(source: Source) -> bool:
    # Without its zero bytes, UTF-16 reads as ASCII.
    return source.frame is None and bool(_MARK.search(source.head.replace(b"\0", b"")))


def read_questionnaire(source: Source, scale: Scale | None) -> Answers:
    try:
        saved = msgspec.json.decode(head_text(source), type=_Saved, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        remedy = "Ask the respondent to save them again from the questionnaire"
        raise source.error(f"the saved answers are damaged ({error})", remedy) from error
    scale = scale or saved.scale
    if len(SCALES[scale]) != len(SCALES[saved.scale]):
        raise source.error(f"these answers are on the {saved.scale} scale", "Leave out --scale")
    expert = expert_id(saved.expert)
    responses: dict[str, Response] = {}
    seen = set()
    for number, answer in enumerate(saved.answers, 1):
        scenario, pair = scenario_name(answer.scenario), (answer.a, answer.b)
        if (key := (normalise(scenario), unordered(*pair))) in seen:
            cause = f"{quoted(answer.a)} against {quoted(answer.b)} is repeated"
            raise source.error(cause, "Keep one answer", f"answer {number}")
        seen.add(key)
        response = responses.setdefault(
            key[0], Response(expert, scenario, {}, partial(_error, source))
        )
        try:
            response.ratios[pair] = ratio_of(*pair, answer.preferred, str(answer.intensity), scale)
        except AnswerError as fault:
            part, cause, remedy = fault.args
            raise source.error(cause, remedy, f"answer {number}, {quoted(part)}") from None
    rated = {expert: mean_familiarity(saved.familiarity.values())} if saved.familiarity else {}
    return Answers(source, list(responses.values()), scale, lambda: rated, cr_limit=saved.cr_limit)


def _error(source: Source, _: Pair | None, cause: str, remedy: str) -> InputError:
    return source.error(cause, remedy)
