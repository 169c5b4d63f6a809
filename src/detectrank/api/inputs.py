"""Loading a command's inputs, and putting what was noticed about them into words."""

from collections.abc import Iterable
from dataclasses import replace

from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.evidence.load import load_inputs
from detectrank.model.notes import BY_PLACE, EMPTY_FILE, Note, Problem
from detectrank.render.notes import cause, remedy, sentence, worded


def loaded_inputs(inputs: object, request: Request) -> LoadedInputs:
    """Return the datasets, unless a tool has a problem that stops the work."""
    loaded = load_inputs(inputs, request)
    if not request.options.get("accept_unmatched"):
        refuse_blocking(loaded.problems)
    return loaded


def refuse_blocking(problems: Iterable[Problem]) -> None:
    for problem in problems:
        if problem.blocking:
            raise InputError(cause(problem), remedy(problem), file=problem.file)


def refuse_hidden_falls(loaded: LoadedInputs) -> None:
    """Refuse the problems behind which a tool could get worse with no change in its counts."""
    problems = (each for tool in loaded.tools for each in tool.problems)
    hiding = (each for each in problems if each.code in (EMPTY_FILE, BY_PLACE))
    refuse_blocking(replace(each, blocking=True) for each in hiding)


def sentences(problems: Iterable[Problem]) -> list[str]:
    return list(map(sentence, problems))


def in_words(notes: Iterable[Note]) -> list[str]:
    """Return each note's sentence, once."""
    return list(dict.fromkeys(map(worded, notes)))
