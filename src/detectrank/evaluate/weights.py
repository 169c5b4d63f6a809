"""From a panel's answers to scenario weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from detectrank import limits
from detectrank.errors import InputError, listed
from detectrank.methods.panel import consensus
from detectrank.model.judgments import ExpertId, Judgments, Scale
from detectrank.model.panel import (
    CR_LIMIT,
    Aggregate,
    Panel,
    Priorities,
    Procedure,
    check_choice,
    check_cr_limit,
)
from detectrank.readers.panel.answers import expert_key
from detectrank.readers.panel.assemble import assemble
from detectrank.readers.panel.read import familiarity_of, read_answers, scale_of
from detectrank.readers.source import open_source

_NAMELESS = (
    "The answers name no experts, so they are numbered by row. Familiarity rows were matched by "
    "timestamp where both tables have only that, and otherwise by that number."
)


def weights(
    *preferences: Any,
    familiarity: Any = None,
    cr_limit: float = CR_LIMIT,
    priorities: Priorities = "geometric",
    scale: Scale | None = None,
    equal_experts: bool = False,
    aggregate: Aggregate = "priorities",
    fill_missing: bool = False,
    intervals: bool = True,
    replicates: int = 2000,
    seed: int = 0,
    criteria: Sequence[str] | None = None,
    sheet: str | None = None,
) -> Panel:
    """Return each scenario's consensus weights, who was rejected, and how sure the weights are.

    Each of the `preferences` is a path, glob or data frame (a Google Forms export, a long table, a
    pairwise matrix or saved questionnaire answers), or an array or nested list: one matrix, or
    one for each expert, whose rows `criteria` names. The other options are the command's.
    """
    check_cr_limit(cr_limit)
    check_choice("priorities", priorities, Priorities)
    check_choice("aggregate", aggregate, Aggregate)
    if scale is not None:
        check_choice("scale", scale, Scale)
    limits.REPLICATES.check(replicates)
    if replicates < 100 or seed < 0:
        raise InputError("--replicates is under 100, or --seed is negative", "Raise it")

    inputs = read_answers(preferences, scale, criteria, sheet)
    if not inputs:
        raise InputError("there are no answers to read", "Name at least one file")
    responses = [each for answers in inputs for each in answers.responses]
    scenarios = assemble(responses, inputs[0].criteria if len(inputs) == 1 else None, fill_missing)
    rated = None if familiarity is None or equal_experts else open_source(familiarity, sheet)
    means = {} if equal_experts else familiarity_of(inputs, rated)
    procedure = Procedure(
        cr_limit=float(cr_limit),
        priorities=priorities,
        scale=scale_of(inputs) or scale or "1-9",
        aggregate=aggregate,
        by_familiarity=bool(means),
        replicates=int(replicates) if intervals else 0,
        seed=int(seed),
    )
    results = []
    for judgments in scenarios:
        say = np.array([means.get(expert_key(expert), 1.0) for expert in judgments.experts])
        results.append(consensus(judgments, say, procedure))
    provenance = [answers.source.provenance("preferences") for answers in inputs]
    everyone = {expert_key(each.expert): each.expert for each in responses}
    notes = [note for judgments in scenarios if (note := _absent(judgments, everyone))]
    nameless = any(each.timestamps is not None for each in inputs)
    return Panel(
        scenarios=results,
        procedure=procedure,
        inputs=provenance + ([rated.provenance("familiarity")] if rated else []),
        notes=[*notes, _NAMELESS] if rated and nameless else notes,
    )


def _absent(judgments: Judgments, everyone: dict[str, ExpertId]) -> str | None:
    keys = sorted(everyone.keys() - map(expert_key, judgments.experts))
    who = f"{len(keys):,} of the {len(everyone):,} experts ({listed(map(everyone.get, keys))})"
    return f"{judgments.scenario}: there are no answers from {who}." if keys else None
