"""Loading a command's inputs, and putting what was noticed about them into words."""

from collections.abc import Iterable
from dataclasses import replace

from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.evidence.load import load_inputs
from detectrank.model.notes import EMPTY_FILE, Note, Problem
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


def refuse_empty_files(loaded: LoadedInputs) -> None:
    empty = (each for each in loaded.problems if each.code == EMPTY_FILE)
    refuse_blocking(replace(each, blocking=True) for each in empty)


def sentences(problems: Iterable[Problem]) -> list[str]:
    return list(map(sentence, problems))


def in_words(notes: Iterable[Note]) -> list[str]:
    """Return each note's sentence, once."""
    return list(dict.fromkeys(map(worded, notes)))
