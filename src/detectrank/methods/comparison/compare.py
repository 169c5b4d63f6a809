"""A whole comparison, from datasets to figures and rankings."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct, structs

from detectrank import progress
from detectrank.methods import mcdm
from detectrank.methods.comparison import notes
from detectrank.methods.comparison.best_ensembles import best_ensembles, overlap_of
from detectrank.methods.comparison.paired_tests import paired_tests
from detectrank.methods.comparison.rankings import ranking_of, winners
from detectrank.methods.comparison.resampled import ResampledDataset, resample_dataset
from detectrank.methods.comparison.scenarios import adapted, on_defined_metrics
from detectrank.methods.comparison.tools import figures_of
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer, common_base_rate, criterion_scale
from detectrank.model.evaluation import Overlap, PairedTest, Ranking, Tool
from detectrank.model.notes import Note
from detectrank.model.scenario import Criterion, Scenario


class RankingOptions(Struct, frozen=True, kw_only=True):
    """How tools are to be ranked."""

    scenarios: Sequence[Scenario]
    are_presets: bool
    criteria: Sequence[Criterion]
    method: mcdm.Method
    as_reported: bool
    with_draws: bool


class Comparison(Struct, frozen=True, kw_only=True):
    tools: dict[str, Tool]
    rankings: list[Ranking]
    tests: list[PairedTest]
    overlaps: list[Overlap]
    base_rate: float | None  # the user's, where it could be applied
    common_base_rate: float | None
    cases_differ: bool
    caveats: list[Note]
    method_notes: list[Note]


def compare_datasets(
    datasets: Sequence[Dataset], how: RankingOptions, options: MetricOptions, plan: ResamplingPlan
) -> Comparison:
    """Return each tool's figures, and a ranking of them all for each scenario."""
    datasets = sorted(datasets, key=lambda dataset: min(tool.name for tool in dataset.tools))
    with_negatives = [dataset.totals for dataset in datasets if dataset.has_true_negatives]
    caveats = []
    if options.base_rate and not with_negatives:
        options, caveats = replace(options, base_rate=None), [Note("base-rate-unused")]
    common_rate = None if options.base_rate else common_base_rate(with_negatives)
    scored_at = replace(options, base_rate=options.base_rate or common_rate)
    wanted = _scorers(datasets, how, scored_at.base_rate)
    folding = None if how.as_reported else plan
    resampled = [
        resample_dataset(dataset, wanted, plan.branch(number), folding, how.with_draws)
        for number, dataset in enumerate(progress.track(datasets, "Resampling"))
    ]
    progress.tell("Ranking")
    rankings = _rankings(resampled, wanted, plan, scored_at)
    dropped = {
        name: None
        for scorer, ranking in zip(wanted, rankings, strict=True)
        for name in scorer.scenario.weights
        if name not in ranking.weights
    }
    sizes = {tuple(round(total.weight_sum, 6) for total in each.totals) for each in datasets}
    return Comparison(
        tools={t.name: figures_of(t, each, options) for each in resampled for t in each.tools},
        rankings=rankings,
        tests=[test for each in resampled if how.with_draws for test in paired_tests(each)],
        overlaps=[overlap_of(each, scored_at) for each in resampled if len(each.tools) > 1],
        base_rate=options.base_rate,
        common_base_rate=common_rate,
        cases_differ=len(sizes) > 1,
        caveats=[*caveats, *notes.caveats(resampled, list(dropped), how.with_draws)],
        method_notes=list(notes.method_notes(rankings, resampled, how.criteria, how.with_draws)),
    )


def _scorers(
    datasets: Sequence[Dataset], how: RankingOptions, base_rate: float | None
) -> list[ScenarioScorer]:
    names = sorted(tool.name for dataset in datasets for tool in dataset.tools)
    extra = {criterion.name: criterion_scale(criterion, names) for criterion in how.criteria}
    scenarios = (adapted(each, datasets, extra, how.are_presets) for each in how.scenarios)
    return [ScenarioScorer(scenario, how.method, base_rate, extra) for scenario in scenarios]


def _rankings(
    resampled: Sequence[ResampledDataset],
    wanted: Sequence[ScenarioScorer],
    plan: ResamplingPlan,
    options: MetricOptions,
) -> list[Ranking]:
    tools = sorted((tool for each in resampled for tool in each.tools), key=lambda tool: tool.name)
    by_scenario = list(zip(*(tool.estimates for tool in tools), strict=True))
    scorers = [
        on_defined_metrics(scorer, Confusion.stack(each.scored for each in estimates))
        for scorer, estimates in zip(wanted, by_scenario, strict=True)
    ]
    alone = [Confusion.stack(each.counts for each in estimates) for estimates in by_scenario]
    ensembles = [best_ensembles(each, scorers, alone, options) for each in resampled]
    return [
        structs.replace(
            ranking_of(tools, by_scenario[at], scorer, plan, options),
            best_combinations=[ensemble for best in ensembles for ensemble in best[at]],
            winners_by_project=_winners_by_project(resampled, scorer),
        )
        for at, scorer in enumerate(scorers)
    ]


def _winners_by_project(
    resampled: Sequence[ResampledDataset], scorer: ScenarioScorer
) -> dict[str, list[str]]:
    """Return who wins on each project's cases alone, with every tool as reported."""
    if len(resampled) > 1:
        return {}
    tools = resampled[0].tools
    projects, _ = tools[0].by_project
    merit = scorer.merit(Confusion.stack(tool.by_project[1] for tool in tools))
    names = [tool.name for tool in tools]
    return {project: winners(names, row) for project, row in zip(projects, merit, strict=True)}
