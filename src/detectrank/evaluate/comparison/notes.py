"""What a reader must know about how a comparison's figures came about."""

from collections.abc import Iterator, Sequence

from detectrank.errors import listed
from detectrank.evaluate.comparison.trial import Trial, has_enough_cases
from detectrank.methods.bootstrap import group_count, largest_group
from detectrank.methods.combinations import most_tools
from detectrank.methods.patterns import is_plain, totals
from detectrank.model.evaluation import Ranking
from detectrank.model.patterns import Patterns
from detectrank.model.scenario import STAND_INS, Criterion
from detectrank.model.verdict import FEWEST_CASES, FEWEST_GROUPS


def caveats(
    rankings: Sequence[Ranking],
    trials: Sequence[Trial],
    dropped: Sequence[str],
    base_rate_unused: bool,
) -> Iterator[str]:
    """Yield the notes that bear on the decision."""
    if base_rate_unused:
        yield "The base rate was not applied: that takes true negatives, and there are none."
    if not any(trial.patterns.knows_fp for trial in trials):
        yield "No false alarm can show here, so the tools are ranked by what they catch alone."
    elif dropped:
        yield (
            f"Undefined for every tool, and so left out of the ranking: {', '.join(dropped)}. "
            "The other metrics share the weight."
        )
    knowing = [trial.patterns.knows_tn for trial in trials]
    lacking = [each.name for t in trials if not t.patterns.knows_tn for each in t.contenders]
    if any(knowing) and lacking:
        yield f"Ranked last for lack of true negatives (tn): {listed(lacking)}."
    if not any(each.reported.draws for each in trials[0].contenders):
        return
    shortages: dict[str, list[str]] = {}
    for trial in trials:
        if not has_enough_cases(trial.patterns):
            shortages.setdefault(_shortage(trial.patterns), []).extend(
                each.name for each in trial.contenders
            )
    for shortage, names in shortages.items():
        whom = f", for {listed(names)}" if len(trials) > 1 else ""
        yield f"Too little data to say how sure{whom}: {shortage}."
    if any(trial.patterns.groups is None and not is_plain(trial.patterns) for trial in trials):
        yield (
            "Intervals take each weighted row for one observation. If a weight is the number of "
            "events in its row, pass --weights-are-counts."
        )


def method_notes(
    rankings: Sequence[Ranking], trials: Sequence[Trial], criteria: Sequence[Criterion]
) -> Iterator[str]:
    """Yield the notes on how the figures were worked out."""
    placings = [placing for ranking in rankings for placing in ranking.order]
    if not any(trial.patterns.knows_tn for trial in trials) and any(
        name in ranking.weights for ranking in rankings for name in STAND_INS.values()
    ):
        yield (
            "True negatives mean nothing here, so F2 stands in for informedness and F0.5 for "
            "markedness."
        )
    if gaps := {p.tool: None for p in placings if None in p.criteria.values()}:
        yield f"A metric that is undefined counts as its worst value, for {listed(gaps)}."
    if any(placing.above_chance is False for placing in placings):
        yield (
            "A tool that is not shown to beat guessing ranks below all that are, and by how near "
            "it comes to that."
        )
    if any(placing.cross_fitted for placing in placings):
        yield (
            "A tool with several settings is ranked at its best one for each scenario. Its counts "
            "are those of that setting. Its score is cross-fitted: it comes from cases that did "
            "not choose the setting."
        )
    if unscaled := [each.name for each in criteria if each.best is None]:
        yield (
            f"With no best and worst value, {listed(unscaled)} is scaled by the mean of all tools "
            "in the criteria file."
        )
    detectors = [d for trial in trials for each in trial.contenders if (d := each.entrant.detector)]
    if any(detector.threshold_chosen for detector in detectors):
        yield (
            "With no --threshold, a detector's own counts are at its point of greatest "
            "informedness. That point was chosen on these data, which flatters them and their "
            "intervals."
        )
    for trial in trials:
        if len(trial.contenders) > (most := most_tools(trial.patterns)):
            yield f"The best pairs and triples are sought among the {most} best tools."
    if not any(each.reported.draws for each in trials[0].contenders):
        return
    if len(trials) > 1:
        yield (
            "Tools from counts tables or from separate inputs share no known cases, so they are "
            "resampled independently and get no paired test."
        )
    for trial in trials:
        if trial.contenders[-1].entrant.detector and not trial.sample.auc_covariance:
            yield "The table was streamed: every figure is exact, but AUCs get no paired test."


def _shortage(patterns: Patterns) -> str:
    if patterns.groups is not None and group_count(patterns) < FEWEST_GROUPS - 1e-9:
        groups, largest = patterns.group_total, largest_group(patterns)
        if groups < FEWEST_GROUPS:
            return f"there are under {FEWEST_GROUPS} groups"
        return f"of the {groups:,} groups, one holds {largest:.0%} of a class; add more of its size"
    attacks, _ = totals(patterns)
    kind = "attacks or flaws" if 0 < attacks.size < FEWEST_CASES - 1e-9 else "safe cases"
    return f"there are under {FEWEST_CASES} {kind}"
