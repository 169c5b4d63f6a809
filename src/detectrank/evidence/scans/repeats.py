"""What a result saves of a scanner's repeated runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from detectrank.methods import runs as statistics
from detectrank.methods.matching.how_many import counted_strays
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import counts_of, metrics_of
from detectrank.model.arrays import Bools, Floats
from detectrank.model.evaluation import Counts, Repeats, Run, Vote
from detectrank.model.matches import Match
from detectrank.model.outcomes import RunNoise
from detectrank.model.scored import RunOutcome, ScanSetting, ScoredScan, ScoredScans


def run_noise(
    scan: ScoredScan, settings: Sequence[ScanSetting], columns: list[int], vulnerable: Bools
) -> RunNoise:
    """Return the errors of a scanner's mean counts at some settings, which are these columns."""
    counts = np.stack([_raised(setting, vulnerable) for setting in settings], -1)
    counts *= len(settings[0].share) / len(vulnerable)  # a draft's marks stand for all its rows
    return RunNoise(columns, *statistics.errors_of_means(counts[b] for b in _blocks(scan)))


def saved_runs(
    scan: ScoredScan, scored: ScoredScans, vulnerable: Bools, mean: Confusion
) -> list[Run]:
    """Return each run's counts with all its findings."""
    sizes = Counter((case.project, case.vulnerable) for case in scored.cases)
    setting, is_vulnerable = scan.settings[0], vulnerable.tolist()
    by_name: dict[str, dict[str, Floats]] = defaultdict(dict)
    for run, (flagged, strays) in zip(scan.runs, _marked(setting, vulnerable), strict=True):
        flaws, safe = (sum(sizes[p, kind] for p in run.projects) for kind in (True, False))
        caught = sum(is_vulnerable[case] for case in flagged)
        wrong = len(flagged) - caught
        block = "+".join(filter(None, run.projects))
        cells = [caught, wrong + strays.total(), flaws - caught, safe - wrong]
        by_name[run.name][block] = np.array(cells, dtype=float)
    return [
        Run(
            name,
            _counts(np.sum(list(blocks.values()), 0), mean),
            {block: _counts(cells, mean) for block, cells in blocks.items()},
        )
        for name, blocks in sorted(by_name.items(), key=lambda run: (len(run[0]), run[0]))
    ]


def repeats_of(
    scan: ScoredScan,
    scored: ScoredScans,
    vulnerable: Bools,
    mean: Confusion,
    options: MetricOptions,
) -> Repeats:
    """Return how a scanner's runs differ, and what voting among them would give."""
    setting, blocks = scan.settings[0], _blocks(scan)
    share = setting.share[: len(vulnerable)]
    is_unsteady = (share > 0) & (share < 1)
    raised = _raised(setting, vulnerable)
    caught, alarms = statistics.spread_of_one_run(raised[block] for block in blocks).tolist()
    return Repeats(
        always=int(np.count_nonzero(vulnerable & (share == 1))),
        sometimes=int(np.count_nonzero(vulnerable & is_unsteady)),
        never=int(np.count_nonzero(vulnerable & (share == 0))),
        spread={"tp": caught} | ({} if np.isnan(mean.fp) else {"fp": alarms}),
        unsteady=[scored.cases[case].id for case in np.flatnonzero(is_unsteady).tolist()],
        votes=_votes(scan, scored.key.line_tolerance, vulnerable, mean, options),
    )


def _votes(
    scan: ScoredScan, tolerance: int, vulnerable: Bools, mean: Confusion, options: MetricOptions
) -> list[Vote]:
    flaws: Counter[tuple[int, int]] = Counter()
    safe: Counter[tuple[int, int]] = Counter()
    strays: Counter[tuple[int, int]] = Counter()
    blocks, by_run = _blocks(scan), _marked(scan.settings[0], vulnerable)
    for block in blocks:
        for case, times in Counter(case for at in block for case in by_run[at].flagged).items():
            (flaws if vulnerable[case] else safe)[times, len(block)] += 1
        own = [_strays(scan.runs[at].table.rows, by_run[at].strays.total()) for at in block]
        strays.update((times, len(block)) for times in statistics.strays_by_runs(own, tolerance))
    votes = []
    for voters, needed in statistics.quorums(max(map(len, blocks))):
        caught, wrong, outside = (
            statistics.kept_by_vote(items, voters, needed) for items in (flaws, safe, strays)
        )
        cells = [caught, wrong + outside, vulnerable.sum() - caught, (~vulnerable).sum() - wrong]
        counts = _like(np.array(cells, dtype=float), mean)
        votes.append(Vote(voters, needed, counts_of(counts), metrics_of(counts, options)))
    return votes


def _strays(matches: Sequence[Match], counted: float) -> list[Match]:
    return [matches[at] for at in counted_strays(matches, counted)]


def _blocks(scan: ScoredScan) -> list[list[int]]:
    """Return the positions of the runs on each set of projects."""
    blocks = defaultdict(list)
    for at, run in enumerate(scan.runs):
        blocks[run.projects].append(at)
    return list(blocks.values())


def _marked(setting: ScanSetting, vulnerable: Bools) -> Sequence[RunOutcome]:
    """Return each run's outcome without the rows of a draft that nobody has marked."""
    if len(setting.share) == len(vulnerable):
        return setting.by_run
    return [RunOutcome({c for c in cases if c < len(vulnerable)}, s) for cases, s in setting.by_run]


def _raised(setting: ScanSetting, vulnerable: Bools) -> Floats:
    """Return the catches and the false alarms of each run."""
    by_run = _marked(setting, vulnerable)
    caught = np.array([vulnerable[list(each.flagged)].sum() for each in by_run])
    raised = np.array([len(each.flagged) + each.strays.total() for each in by_run])
    return np.column_stack([caught, raised - caught]).astype(float)


def _like(cells: Floats, mean: Confusion) -> Confusion:
    """Return these cells, with those unknown that are unknown in the tool's mean counts."""
    tp, fp, fn, tn = cells + 0 * np.array(mean.cells)
    return Confusion(tp, fp, fn, tn, quiet=None if mean.quiet is None else cells[3])


def _counts(cells: Floats, mean: Confusion) -> Counts:
    return counts_of(_like(cells, mean))
