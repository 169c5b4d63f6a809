"""What a reader must know about how a comparison's figures came about."""

from collections.abc import Iterator, Sequence

import numpy as np

from detectrank.methods.comparison.resampled import ResampledDataset
from detectrank.methods.counting import totals
from detectrank.methods.ensembles import most_tools
from detectrank.methods.inference.bootstrap import (
    has_enough_cases,
    has_enough_groups,
    is_enough,
    largest_group,
)
from detectrank.model.evaluation import Ranking
from detectrank.model.notes import Note
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.scenario import STAND_INS, Criterion
from detectrank.model.verdict import FEWEST_GROUPS


def caveats(
    datasets: Sequence[ResampledDataset], dropped: Sequence[str], with_draws: bool
) -> Iterator[Note]:
    """Yield the notes that bear on the decision."""
    if not any(each.outcomes.knows_fp for each in datasets):
        yield Note("by-recall-alone")
    elif dropped:
        yield Note("metrics-dropped", {"metrics": dropped})
    lacking = [tool.name for each in datasets if not each.outcomes.knows_tn for tool in each.tools]
    if lacking and any(each.outcomes.knows_tn for each in datasets):
        yield Note("lacks-true-negatives", {"tools": lacking})
    if not with_draws:
        return
    shortages: dict[str, tuple[Note, list[str]]] = {}
    for each in datasets:
        if each.dataset.is_counted and not has_enough_cases(each.outcomes):
            shortage = _shortage(each.outcomes)
            _, names = shortages.setdefault(repr(shortage), (shortage, []))
            names += [tool.name for tool in each.tools]
    for shortage, names in shortages.values():
        yield Note("too-little-data", {"why": shortage, "tools": names if datasets[1:] else []})
    if any(_has_weighted_rows(each.outcomes) for each in datasets):
        yield Note("weights-are-observations")


def method_notes(
    rankings: Sequence[Ranking],
    datasets: Sequence[ResampledDataset],
    criteria: Sequence[Criterion],
    with_draws: bool,
) -> Iterator[Note]:
    """Yield the notes on how the figures were worked out."""
    placings = [placing for ranking in rankings for placing in ranking.order]
    weighed = {name for ranking in rankings for name in ranking.weights}
    if not any(each.outcomes.knows_tn for each in datasets) and weighed & {*STAND_INS.values()}:
        yield Note("stand-ins")
    if gaps := {p.tool: None for p in placings if None in p.criteria.values()}:
        yield Note("undefined-is-worst", {"tools": list(gaps)})
    if any(placing.above_chance is False for placing in placings):
        yield Note("guessing-ranks-last")
    if any(placing.cross_fitted for placing in placings):
        yield Note("cross-fitted")
    if unscaled := [each.name for each in criteria if each.best is None]:
        yield Note("scaled-by-mean", {"criteria": unscaled})
    if any(tool.evidence.reported_was_chosen for each in datasets for tool in each.tools):
        yield Note("threshold-chosen")
    for each in datasets:
        if len(each.tools) > (most := most_tools(each.outcomes)):
            yield Note("ensembles-of-best", {"tools": most})
    if not with_draws:
        return
    if sum(each.dataset.is_counted for each in datasets) > 1:
        yield Note("unpaired")


def _has_weighted_rows(outcomes: OutcomeCounts) -> bool:
    is_even = np.array_equal(outcomes.weight_sum, outcomes.squared_weight_sum)
    return outcomes.groups is None and not is_even


def _shortage(outcomes: OutcomeCounts) -> Note:
    if outcomes.amounts is not None:
        incidents = totals(outcomes).attacks.weight_sum
        return Note("few-incidents", {"incidents": incidents, "episodes": outcomes.group_total})
    if not has_enough_groups(outcomes):
        if outcomes.group_total < FEWEST_GROUPS:
            return Note("few-groups")
        sizes = {"groups": outcomes.group_total, "largest": largest_group(outcomes)}
        return Note("uneven-groups", sizes)
    attacks, _ = totals(outcomes)
    return Note("few-attacks" if attacks.size and not is_enough(attacks.size) else "few-safe-cases")
