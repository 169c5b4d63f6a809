"""What the tools of one sample achieve together, each as reported."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from detectrank.evaluate.comparison.trial import Trial, has_enough_cases
from detectrank.evaluate.values import counts_of, metrics_of
from detectrank.methods import combinations
from detectrank.methods.combinations import Team
from detectrank.methods.metrics import Confusion
from detectrank.methods.patterns import count
from detectrank.methods.ranking import Judge
from detectrank.model.evaluation import Combination, Overlap

_FOLDS = 103  # a branch of a plan


def overlap_of(trial: Trial, base_rate: float | None, beta: float) -> Overlap:
    patterns, everyone = trial.patterns, tuple(range(len(trial.contenders)))
    both, alone, missed = combinations.overlap(patterns)
    teams = [Team(everyone, needed) for needed in combinations.quorums(patterns, len(everyone))]
    counts = combinations.count_teams(patterns, teams)
    votes = [
        _combination(trial, team, counts[at], base_rate, beta) for at, team in enumerate(teams)
    ]
    return Overlap(votes[0].tools, both.tolist(), alone.tolist(), missed, votes)


def best_teams(
    trial: Trial, judges: Sequence[Judge], to_beat: Sequence[Confusion], beta: float
) -> list[list[Combination]]:
    """Return each scenario's best pair and triple, with a cross-fitted score.

    Its gain is over the best of the scenario's counts `to_beat`, which are not cross-fitted: a
    pair must not seem better than one of its members only because that member had a choice.
    """
    best: list[list[Combination]] = [[] for _ in judges]
    if not has_enough_cases(trial.patterns) or any(judge.extra for judge in judges):
        return best
    judges = [judge.on_fixed_scale for judge in judges]
    tools = _shortlist(trial, judges)
    for size in range(2, min(len(tools), 3) + 1):
        teams, folds = combinations.fold_teams(
            trial.patterns, tools, size, trial.plan.branch(_FOLDS)
        )
        for own, judge, alone in zip(best, judges, to_beat, strict=True):
            choice = folds.choose(judge.merit)
            score, bar = float(judge.scores(choice.unseen[None])[0]), judge.scores(alone).max()
            team = _combination(trial, teams[choice.column], choice.seen, judge.base_rate, beta)
            own.append(replace(team, score=score, gain=float(score / bar - 1) if bar else 0.0))
    return best


def _shortlist(trial: Trial, judges: Sequence[Judge]) -> list[int]:
    """Return all the tools or, of very many, those that do best in some scenario."""
    counts = count(trial.patterns)
    places = np.min(
        [(-judge.merit(counts)).argsort(kind="stable").argsort() for judge in judges], 0
    )
    return sorted(places.argsort(kind="stable")[: combinations.most_tools(trial.patterns)].tolist())


def _combination(
    trial: Trial,
    team: Team,
    counts: Confusion,
    base_rate: float | None,
    beta: float,
) -> Combination:
    names = [trial.contenders[member].name for member in team.members]
    metrics = metrics_of(counts, base_rate, beta)
    return Combination(names, team.needed, counts_of(counts), metrics)
