"""`compare`: score tools against ground truth, and rank them for each scenario."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

import numpy as np
from msgspec import structs

from detectrank import progress
from detectrank.errors import InputError, quoted
from detectrank.evaluate import checks
from detectrank.evaluate.argument_types import type_checked
from detectrank.evaluate.comparison import notes
from detectrank.evaluate.comparison.pairs import paired_tests
from detectrank.evaluate.comparison.rankings import ranking_of, winners
from detectrank.evaluate.comparison.teams import best_teams, overlap_of
from detectrank.evaluate.comparison.tools import Terms, by_part, tool_of
from detectrank.evaluate.comparison.trial import Contender, Trial, run_trial
from detectrank.evaluate.options import InputOptions, reading_of
from detectrank.evaluate.samples.intake import Intake, take_in
from detectrank.methods import mcdm
from detectrank.methods.bootstrap import Plan
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import (
    Judge,
    by_recall_alone,
    common_base_rate,
    criterion_scale,
    only_criteria,
    with_criteria,
    without_true_negatives,
)
from detectrank.methods.roc.sketch import Focus
from detectrank.model.evaluation import Evaluation, Ranking
from detectrank.model.scenario import PRESETS, Criterion, Scenario
from detectrank.readers.criteria import read_criteria
from detectrank.readers.scenarios import read_scenarios
from detectrank.readers.source import open_source


@type_checked
def compare(
    *inputs: Any,
    weights: Any = None,
    criteria: Any = None,
    method: mcdm.Method = "wpm",
    base_rate: float | None = None,
    beta: float = 2.0,
    partial_auc: float | tuple[float, float] | None = None,
    as_reported: bool = False,
    intervals: bool = True,
    replicates: int = 1000,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Evaluation:
    """Return each tool's figures, a ranking for each scenario, and how sure they are.

    An input is a scanner report (give its key in `truth`), a counts table or a labelled score
    table: a path, ``"NAME=PATH"``, a data frame, or a list or mapping of those. `weights` is a
    table of scenarios, a mapping, or the result of `detectrank.weights`. `partial_auc` is the
    highest false-positive rate, or a range of them. The rest are the command's options.
    """
    checks.check_base_rate(base_rate)
    checks.check_choice("--method", method, mcdm.METHODS)
    checks.check_number("--beta", beta, 0, 1000)
    fpr_range = None if partial_auc is None else _fpr_range(partial_auc)
    plan, reading = checks.plan_of(replicates, seed), reading_of(options)
    terms = Terms(Focus(base_rate=base_rate, fpr_range=fpr_range), beta)
    intake = take_in(inputs, reading, terms.focus)
    names = sorted(entrant.name for entrant in intake.entrants)
    scenarios, extra = _priorities(intake, names, weights, criteria, reading.sheet)
    scaled = {criterion.name: criterion_scale(criterion, names) for criterion in extra}
    samples = sorted(intake.samples, key=lambda sample: min(each.name for each in sample.entrants))
    common_rate = None
    if not any(sample.has_true_negatives for sample in samples):
        scenarios = list(map(without_true_negatives, scenarios))
        if weights is None and not any(sample.has_false_alarms for sample in samples):
            scenarios = [by_recall_alone(each, scaled) for each in scenarios]
        terms = replace(terms, focus=replace(terms.focus, base_rate=None))
    elif base_rate is None:
        common_rate = common_base_rate(each.totals for each in samples if each.has_true_negatives)
    scored_at = terms.focus.base_rate or common_rate
    judges = [Judge(scenario, method, scored_at, scaled) for scenario in scenarios]
    trials = [
        run_trial(sample, judges, plan.branch(number), None if as_reported else plan, intervals)
        for number, sample in enumerate(progress.track(samples, "Resampling"))
    ]
    contenders = sorted((each for t in trials for each in t.contenders), key=lambda each: each.name)
    judges = [_on_defined_metrics(judge, contenders, at) for at, judge in enumerate(judges)]
    rankings = _rankings(trials, contenders, judges, plan, terms)

    cases = intake.scans.cases if intake.scans else []
    tools = {each.name: tool_of(each, t, cases, terms) for t in trials for each in t.contenders}
    dropped = {
        name: None
        for scenario, judge in zip(scenarios, judges, strict=True)
        for name in scenario.weights
        if name not in judge.scenario.weights
    }
    caveats = [
        *dict.fromkeys(intake.notes),
        *notes.caveats(rankings, trials, list(dropped), base_rate != terms.focus.base_rate),
    ]
    return Evaluation(
        tools=[tools[entrant.name] for entrant in intake.entrants],
        rankings=rankings,
        method=method,
        presets=weights is None,
        base_rate=terms.focus.base_rate,
        cases_differ=len({tuple(round(t.mass, 6) for t in each.totals) for each in samples}) > 1,
        common_base_rate=common_rate,
        beta=float(beta),
        fpr_range=fpr_range,
        replicates=replicates if intervals else 0,
        seed=seed,
        group=reading.layout.group,
        tests=[test for trial in trials if intervals for test in paired_tests(trial)],
        overlaps=[overlap_of(t, scored_at, beta) for t in trials if len(t.contenders) > 1],
        key=intake.scans.key if intake.scans else None,
        cases=cases,
        inputs=intake.inputs,
        caveats=caveats,
        notes=[*caveats, *notes.method_notes(rankings, trials, extra)],
    )


def _fpr_range(given: float | Sequence[float]) -> tuple[float, float]:
    is_pair = isinstance(given, Sequence) and len(given) == 2
    low, high = cast("Sequence[float]", given if is_pair else (0, given))
    checks.check_fpr_range(low, high)
    return float(low), float(high)


def _priorities(
    intake: Intake, tools: list[str], weights: Any, criteria: Any, sheet: str | None
) -> tuple[list[Scenario], list[Criterion]]:
    """Read the scenarios and any further criteria, adding their files to the intake's."""
    scenarios, extra = list(PRESETS.values()), []
    if criteria is not None:
        source = open_source(criteria, sheet)
        extra = read_criteria(source, tools)
        intake.inputs.append(source.provenance("criteria"))
    if weights is not None:
        scenarios, files = read_scenarios(weights, [each.name for each in extra], sheet)
        intake.inputs += files
    return [with_criteria(scenario, extra) for scenario in scenarios], extra


def _on_defined_metrics(judge: Judge, contenders: Sequence[Contender], scenario: int) -> Judge:
    """Return the judge without the metrics that the inputs cannot give for any tool."""
    counts = Confusion.stack(each.stands[scenario].scored for each in contenders)
    # With a case in every known cell, what is still undefined needs a cell that is not known.
    known = ~np.isnan(judge.values(counts.map(lambda cells: cells + 1)))
    kept = [name for at, name in enumerate(judge.scenario.weights) if known[:, at].any()]
    if (narrowed := only_criteria(judge.scenario, kept)) is None:
        cause = f"no metric that {quoted(judge.scenario.name)} weighs is defined for these tools"
        raise InputError(cause, "Give true negatives (safe cases), or weigh recall")
    return replace(judge, scenario=narrowed)


def _rankings(
    trials: list[Trial], contenders: list[Contender], judges: list[Judge], plan: Plan, terms: Terms
) -> list[Ranking]:
    progress.tell("Ranking")
    alone = [Confusion.stack(c.stands[at].counts for c in contenders) for at in range(len(judges))]
    teams = [best_teams(trial, judges, alone, terms.beta) for trial in trials]
    return [
        structs.replace(
            ranking_of(
                contenders, [each.stands[at] for each in contenders], judge, plan, terms.beta
            ),
            best_combinations=[team for best in teams for team in best[at]],
            winners_by_project=_winners_by_project(trials, judge),
        )
        for at, judge in enumerate(judges)
    ]


def _winners_by_project(trials: list[Trial], judge: Judge) -> dict[str, list[str]]:
    """Return who wins on each project's cases alone, with every tool as reported."""
    if len(trials) > 1:
        return {}
    contenders = trials[0].contenders
    parts = [by_part(each, trials[0], 1) for each in contenders]
    merit = judge.merit(Confusion.stack(counts for _, counts in parts))
    names = [each.name for each in contenders]
    return {project: winners(names, row) for project, row in zip(parts[0][0], merit, strict=True)}
