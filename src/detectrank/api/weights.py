"""From a panel's answers to scenario weights."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.files import write_files
from detectrank.methods.panel import consensus
from detectrank.model.arguments import Array, FilePath, TableInput
from detectrank.model.judgments import Judgments, Scale
from detectrank.model.panel import CR_LIMIT, Aggregate, Consensus, Panel, Priorities, Procedure
from detectrank.model.panel_notes import (
    AbsentExperts,
    LimitFromAnswers,
    NobodyAccepted,
    PanelNote,
    StricterThanAsked,
    UnnamedExperts,
)
from detectrank.readers.panel.answers import Response, expert_key
from detectrank.readers.panel.assemble import assemble
from detectrank.readers.panel.read import cr_limit_of, familiarity_of, read_answers, scale_of
from detectrank.readers.source import open_source
from detectrank.render.panel_words import note_text, refusal
from detectrank.render.study_tables import study_tables


@type_checked
def weights(
    *preferences: TableInput | Array,
    familiarity: TableInput | None = None,
    cr_limit: float | None = None,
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

    Parameters
    ----------
    *preferences
        Paths, globs or data frames, each a Google Forms export, a long table, a pairwise matrix or
        saved questionnaire answers. Or an array or nested list: one matrix, or one for each expert.
    familiarity
        A table of how well each expert knows the criteria, from 1 to 5.
    cr_limit
        Accept an expert whose consistency ratio is under this. By default it is the limit that
        saved questionnaire answers state, or else 0.2.
    priorities
        How one expert's answers become weights: the rows' geometric means, or the eigenvector.
    scale
        A table's intensities: "1-5" (the default), Saaty's "1-9", or "stretched", which reads 1 to
        5 as 1, 3, 5, 7 and 9.
    equal_experts
        Give each accepted expert the same weight, whatever their familiarity.
    aggregate
        Pool the experts' priorities, or their judgments before priorities are found.
    fill_missing
        Estimate the pairs that an expert left out from their other answers.
    intervals
        Resample the experts for 95% intervals.
    replicates
        How many times to resample.
    seed
        The seed for resampling.
    criteria
        The names of an array's rows. By default they are C1, C2 and so on.
    sheet
        The sheet to read, where an input is a workbook.

    Examples
    --------
    >>> panel = detectrank.weights([[1, 3], [1 / 3, 1]], criteria=["recall", "precision"])
    >>> {name: round(weight, 2) for name, weight in panel.scenarios[0].weights.items()}
    {'recall': 0.75, 'precision': 0.25}
    """
    if cr_limit is not None:
        checks.check_cr_limit(cr_limit)
    checks.check_resampling(replicates, seed)
    inputs = read_answers(preferences, scale, criteria, sheet)
    if not inputs:
        raise InputError("there are no answers to read", "Name at least one file")
    responses = [each for answers in inputs for each in answers.responses]
    scenarios = assemble(responses, inputs[0].criteria if len(inputs) == 1 else None, fill_missing)
    rated = None if familiarity is None or equal_experts else open_source(familiarity, sheet)
    means = {} if equal_experts else familiarity_of(inputs, rated)
    procedure = Procedure(
        cr_limit=float(cr_limit or cr_limit_of(inputs) or CR_LIMIT),
        priorities=priorities,
        scale=scale_of(inputs) or scale or "1-9",
        aggregate=aggregate,
        by_familiarity=bool(means),
        replicates=replicates if intervals else 0,
        seed=seed,
        widened=True,
    )
    results = [_consensus(judgments, means, procedure) for judgments in scenarios]
    provenance = [answers.source.provenance("preferences") for answers in inputs]
    notes: list[PanelNote] = [*_absences(scenarios, responses)]
    asked = max(each.cr_limit or 0 for each in inputs)
    if cr_limit is None and procedure.cr_limit != CR_LIMIT:
        notes.append(LimitFromAnswers(procedure.cr_limit))
    elif procedure.cr_limit < asked:
        notes.append(StricterThanAsked(procedure.cr_limit, asked))
    if rated:
        provenance.append(rated.provenance("familiarity"))
        if any(each.timestamps is not None for each in inputs):
            notes.append(UnnamedExperts())
    return Panel(
        scenarios=results, procedure=procedure, inputs=provenance, notes=list(map(note_text, notes))
    )


@type_checked
def write_tables(panel: Panel, out: FilePath) -> list[Path]:
    """Write the consistency, expert-weight and consensus tables, and return their paths.

    Parameters
    ----------
    panel
        The result of `weights`.
    out
        The folder to write to.

    Examples
    --------
    >>> panel = detectrank.weights([[1, 3], [1 / 3, 1]], criteria=["recall", "precision"])
    >>> detectrank.write_tables(panel, "tables")[-1].name
    'Consensus_Priority_Vector_For_Each_Scenario_v01.csv'
    """
    tables = study_tables(panel, out)
    write_files(tables)
    return [path for path, _ in tables]


def _consensus(judgments: Judgments, means: dict[str, float], procedure: Procedure) -> Consensus:
    familiarity = np.array([means.get(expert_key(expert), 1.0) for expert in judgments.experts])
    found = consensus(judgments, familiarity, procedure)
    if isinstance(found, NobodyAccepted):
        raise refusal(found)
    return found


def _absences(
    scenarios: Sequence[Judgments], responses: Sequence[Response]
) -> Iterator[AbsentExperts]:
    everyone = {expert_key(response.expert): response.expert for response in responses}
    for judgments in scenarios:
        if keys := sorted(everyone.keys() - map(expert_key, judgments.experts)):
            yield AbsentExperts(judgments.scenario, [everyone[key] for key in keys], len(everyone))
