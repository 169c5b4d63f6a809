"""`compare`: score tools against ground truth, and rank them for each scenario."""

from typing import Unpack

from msgspec import structs

from detectrank import limits
from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.api.inputs import in_words, loaded_inputs, sentences
from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs, Request
from detectrank.evidence.options import InputOptions
from detectrank.methods import mcdm
from detectrank.methods.comparison.compare import RankingOptions, compare_datasets
from detectrank.methods.comparison.scenarios import with_criteria
from detectrank.methods.metric_options import MetricOptions
from detectrank.model.agreement import ScannerAgreement
from detectrank.model.arguments import TableInput
from detectrank.model.evaluation import Evaluation
from detectrank.model.panel import Panel
from detectrank.model.scenario import PRESETS, Criterion, Scenario
from detectrank.readers.criteria import read_criteria
from detectrank.readers.scenarios import read_scenarios
from detectrank.readers.source import open_source

_GREATEST_BETA = 1000


@type_checked
def compare(
    *inputs: TableInput,
    weights: TableInput | Panel | None = None,
    criteria: TableInput | None = None,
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

    Given the reports of several scanners and no `truth`, the result has only their `agreement`.

    Parameters
    ----------
    *inputs
        Scanner reports, counts tables or labelled score tables. Each is a path, ``"NAME=PATH"``, a
        data frame, or a list or mapping of those.
    weights
        Your own scenarios: a table, a mapping of metrics to weights, a mapping of names to such
        mappings, or the result of `detectrank.weights`.
    criteria
        A table of further criteria, such as price.
    method
        How criteria become one score: "wpm" is their weighted product, "wsm" their weighted sum.
    base_rate
        The share of your own events that are attacks, such as 0.01.
    beta
        How many times as much recall matters as precision, in F-beta.
    partial_auc
        Also give the area under the ROC curve up to this false-positive rate, or between two.
    as_reported
        Rank each tool as it was run, not at its best setting for the scenario.
    intervals
        Say how sure each figure and each ranking is.
    replicates
        How many resamples to draw.
    seed
        The seed for resampling.

    Examples
    --------
    >>> counts = [
    ...     {"tool": "wide", "tp": 980, "fp": 1770, "fn": 20, "tn": 8230},
    ...     {"tool": "narrow", "tp": 460, "fp": 50, "fn": 540, "tn": 9950},
    ... ]
    >>> ranking = detectrank.compare(counts, base_rate=0.001).ranking("best-effort")
    >>> ranking.order[0].tool, ranking.verdict.outcome
    ('narrow', 'clear')
    """
    checks.check_base_rate(base_rate)
    checks.check_number("--beta", beta, 0, _GREATEST_BETA)
    fpr_range = None if partial_auc is None else _fpr_range(partial_auc)
    plan = checks.plan_of(replicates, seed)
    metrics = MetricOptions(base_rate=base_rate, beta=beta, fpr_range=fpr_range)
    loaded = loaded_inputs(inputs, Request(options=options, metrics=metrics, may_lack_key=True))
    if loaded.agreement:
        return _without_key(loaded, loaded.agreement)
    scenarios, extra = _priorities(loaded, weights, criteria, options.get("sheet"))
    if intervals:
        draws = replicates * sum(tool.is_counted for tool in loaded.tools)
        limits.DRAWS.check(draws)
        limits.RANKED_DRAWS.check(draws * len(scenarios))
    how = RankingOptions(
        scenarios=scenarios,
        are_presets=weights is None,
        criteria=extra,
        method=method,
        as_reported=as_reported,
        with_draws=intervals,
    )
    found = compare_datasets(loaded.datasets, how, metrics, plan)
    caveats = in_words([*loaded.notes, *found.caveats])
    return Evaluation(
        tools=[
            structs.replace(found.tools[tool.name], problems=sentences(tool.problems))
            for tool in loaded.tools
        ],
        rankings=found.rankings,
        method=method,
        presets=weights is None,
        base_rate=found.base_rate,
        cases_differ=found.cases_differ,
        common_base_rate=found.common_base_rate,
        beta=float(beta),
        fpr_range=fpr_range,
        replicates=replicates if intervals and any(t.is_counted for t in loaded.tools) else 0,
        seed=seed,
        group=loaded.group,
        tests=found.tests,
        overlaps=found.overlaps,
        key=loaded.key,
        cases=loaded.cases,
        inputs=loaded.provenance(),
        timeline=loaded.timeline,
        caveats=caveats,
        notes=caveats + in_words(found.method_notes),
    )


def _without_key(loaded: LoadedInputs, agreement: ScannerAgreement) -> Evaluation:
    if loaded.datasets:
        cause = "reports cannot be ranked beside other inputs without an answer key"
        raise InputError(cause, "Add --truth KEY; detectrank key draft makes one from the reports")
    inputs, notes = loaded.provenance(), in_words(loaded.notes)
    return Evaluation(tools=[], rankings=[], agreement=agreement, inputs=inputs, notes=notes)


def _fpr_range(given: float | tuple[float, float]) -> tuple[float, float]:
    low, high = given if isinstance(given, tuple) else (0, given)
    checks.check_fpr_range(low, high)
    return float(low), float(high)


def _priorities(
    loaded: LoadedInputs,
    weights: TableInput | Panel | None,
    criteria: TableInput | None,
    sheet: str | None,
) -> tuple[list[Scenario], list[Criterion]]:
    """Read the scenarios and any further criteria, adding their files to the inputs."""
    scenarios, extra = list(PRESETS.values()), []
    if criteria is not None:
        source = open_source(criteria, sheet)
        extra = read_criteria(source, sorted(tool.name for tool in loaded.tools))
        loaded.inputs.append(source.provenance("criteria"))
    if weights is not None:
        scenarios, files = read_scenarios(weights, [each.name for each in extra], sheet)
        loaded.inputs += files
    return [with_criteria(scenario, extra) for scenario in scenarios], extra
