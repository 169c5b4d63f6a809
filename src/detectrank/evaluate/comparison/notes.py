"""What a reader must know about how a comparison's figures came about."""

from collections.abc import Iterator, Sequence

from detectrank.errors import listed
from detectrank.evaluate.comparison.trial import Trial, has_enough_cases
from detectrank.methods.combinations import most_tools
from detectrank.methods.patterns import is_plain, totals
from detectrank.model.evaluation import Ranking
from detectrank.model.scenario import Criterion
from detectrank.model.verdict import FEWEST_CASES, FEWEST_GROUPS


def ranking_notes(
    rankings: Sequence[Ranking], dropped: Sequence[str], criteria: Sequence[Criterion]
) -> Iterator[str]:
    placings = [placing for ranking in rankings for placing in ranking.order]
    if dropped:
        yield (
            f"Undefined for every tool, and so left out of the ranking: {', '.join(dropped)}. "
            "The other metrics share the weight."
        )
    gaps = {p.tool: None for p in placings if None in p.criteria.values()}
    if gaps:
        yield f"A metric that is undefined counts as its worst value, for {listed(gaps)}."
    below = {placing.tool: None for placing in placings if not placing.above_chance}
    if below and any(placing.above_chance for placing in placings):
        yield (
            "Where a tool is not shown to beat guessing (informedness 0, less or undefined), it "
            f"ranks below all that are: {listed(below)}."
        )
    if any(placing.cross_fitted for placing in placings):
        yield (
            "A tool with several settings is ranked at its best one for each scenario. Its figures "
            "there are cross-fitted: counted on cases that did not choose the setting."
        )
    if unscaled := [each.name for each in criteria if each.best is None]:
        yield (
            f"With no best and worst value, {listed(unscaled)} is scaled by the mean of all tools "
            "in the criteria file."
        )


def sample_notes(trials: Sequence[Trial], resampled: bool) -> Iterator[str]:
    detectors = [d for trial in trials for each in trial.contenders if (d := each.entrant.detector)]
    if any(detector.threshold_chosen for detector in detectors):
        yield (
            "With no --threshold, a detector's counts are at its point of greatest informedness. "
            "That point was chosen on these data, which flatters them and their intervals."
        )
    if len({tuple(round(total.mass, 6) for total in totals(t.patterns)) for t in trials}) > 1:
        yield "The tools were judged on different numbers of cases, which may differ in difficulty."
    for trial in trials:
        if len(trial.contenders) > (most := most_tools(trial.patterns)):
            yield f"The best pairs and triples are sought among the {most} best tools."
    if resampled:
        yield from _resampling_notes(trials)


def _resampling_notes(trials: Sequence[Trial]) -> Iterator[str]:
    if len(trials) > 1:
        yield (
            "Tools from counts tables or from separate inputs share no known cases, so they are "
            "resampled independently and get no paired test."
        )
    if few := [
        each.name for t in trials if not has_enough_cases(t.patterns) for each in t.contenders
    ]:
        grouped = any(trial.patterns.groups is not None for trial in trials)
        groups = f", or {FEWEST_GROUPS} groups" if grouped else ""
        yield (
            f"Too few cases for most intervals to mean anything (under {FEWEST_CASES} of a class"
            f"{groups}): {listed(few)}."
        )
    if any(trial.patterns.groups is None and not is_plain(trial.patterns) for trial in trials):
        yield (
            "Intervals take each weighted row for one observation. If a weight is the number of "
            "events in its row, pass --weights-are-counts."
        )
    for trial in trials:
        if trial.contenders[-1].entrant.detector and not trial.sample.auc_covariance:
            yield "The table was streamed: every figure is exact, but AUCs get no paired test."
