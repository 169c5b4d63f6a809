"""Recognising each input by its content, and bringing them all to samples."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from detectrank import limits, progress
from detectrank.errors import InputError, listed
from detectrank.evaluate.samples.from_counts import counts_samples
from detectrank.evaluate.samples.from_scans import scans_sample
from detectrank.evaluate.samples.from_scores import Cutoffs, scores_sample
from detectrank.evaluate.samples.sample import Entrant, Sample
from detectrank.evaluate.scans import Matching, is_report
from detectrank.evaluate.worded_scans import score_scans
from detectrank.methods.roc.sketch import Focus
from detectrank.model.names import fold
from detectrank.model.result import Input
from detectrank.model.scored import ScoredScans
from detectrank.readers.counts import is_counts, is_rates, read_counts, read_rates
from detectrank.readers.scores.read import read_scores
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions, find_roles
from detectrank.readers.source import Source, named_inputs, open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table, read_table, what_is_there
from detectrank.readers.tables.table import InputTable

_KNOWN = (
    "Counts need the columns tool,tp,fp,fn; scores need a label column (--label); "
    "a key goes after --truth; detectrank formats lists the reports"
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Everything that the user said about how to read the inputs."""

    matching: Matching
    layout: ScoreOptions
    cutoffs: Cutoffs
    sheet: str | None = None


@dataclass
class Intake:
    samples: list[Sample] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scans: ScoredScans | None = None

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for sample in self.samples for entrant in sample.entrants]


def take_in(given: Any, reading: Reading, focus: Focus, for_tuning: bool = False) -> Intake:
    """Return the samples in any mix of reports, counts tables and score tables."""
    sources = [(name, open_source(each, reading.sheet)) for name, each in named_inputs(given)]
    if not sources:
        raise InputError("there is no input", "Give reports, a counts table or a score table")
    reports, tables = [], []
    for name, source in sources:
        if is_report(source) and not _has_own_label(source, reading.layout):
            reports += [(name, each) for each in source.files()]
        else:
            tables.append((name, source))
    intake, truth = Intake(), reading.matching.truth
    if reports:
        scans = score_scans(
            reports, reading.matching, sheet=reading.sheet, group=reading.layout.group
        )
        intake = Intake([scans_sample(scans)], list(scans.inputs), list(scans.notes), scans)
    truths = []  # with no report to score, they can only be labels
    if truth is not None and not reports:
        truths = [open_source(each, reading.sheet) for _, each in named_inputs(truth)]
    for source in filter(is_report, truths):
        raise source.error("this is a report, not a key", "Give the key after --truth")
    with ThreadPoolExecutor(1) as pool:
        hashed = [pool.submit(source.provenance, "table") for _, source in tables]
        scored = _add_counts(intake, tables, reading.layout, for_tuning)
        if truths and not all("label" in roles.context for _, roles in scored):
            hashed += [pool.submit(source.provenance, "labels") for source in truths]
            scored += [(None, _labels(source, reading.layout)) for source in truths]
        elif truths:
            intake.notes.append("No input needed the key in --truth.")
        if scored:
            _add_scores(intake, scored, reading, focus)
        intake.inputs += [each.result() for each in hashed]
    _check_options(intake, reading)
    _name_apart(intake)
    return intake


def _has_own_label(source: Source, layout: ScoreOptions) -> bool:
    """Tell whether the user named a label column here, which no table of findings has."""
    return layout.label != ScoreOptions.label and find_table(source, has(layout.label)) is not None


def _labels(source: Source, layout: ScoreOptions) -> ColumnRoles:
    table = read_table(source, has("id", layout.label), f"the columns id and {layout.label}")
    return replace(find_roles(table, layout), detectors=[])


def _add_counts(
    intake: Intake,
    sources: Sequence[tuple[str | None, Source]],
    layout: ScoreOptions,
    for_tuning: bool,
) -> list[tuple[str | None, ColumnRoles]]:
    """Add the tables of counts and rates, and return the others, which hold scores or labels."""
    tests = is_counts, is_rates, layout.is_header()
    scored = []
    for name, source in sources:
        progress.tell(f"Reading {source.name}")
        if (table := find_table(source, lambda cells: any(test(cells) for test in tests))) is None:
            cause = f"not a known report, counts table or score table{what_is_there(source)}"
            raise source.error(cause, _KNOWN)
        headings = [fold(column) for column in table.columns]
        if has(layout.label)(headings) or not (is_counts(headings) or is_rates(headings)):
            scored.append((name, find_roles(table, layout)))
        elif is_counts(headings):
            counts = read_counts(table)
            intake.samples += counts_samples(counts, name, source.name, row_each=not for_tuning)
        elif for_tuning:
            intake.samples += counts_samples(read_rates(table), name, source.name, is_counted=False)
        else:
            raise source.error("this table has rates but no counts", "Give it to detectrank tune")
    return scored


def _add_scores(
    intake: Intake, tables: list[tuple[str | None, ColumnRoles]], reading: Reading, focus: Focus
) -> None:
    for wanted in reading.layout.score:
        if not any(roles.table.find(wanted) for _, roles in tables):
            tables[0][1].table.column(wanted)
    names = dict(zip((roles.table for _, roles in tables), _detector_names(tables), strict=True))
    labelled = [roles for _, roles in tables if "label" in roles.context]
    others = [roles for _, roles in tables if "label" not in roles.context]
    if others and len(labelled) != 1:
        raise _no_labels(others[0].table, reading.layout.label, len(labelled))
    for roles in labelled:
        origins = {
            n: each.table.source.name for each in (roles, *others) for n in names[each.table]
        }
        if not origins:
            remedy = "Name one with --score, or add a file of scores with the same ids"
            raise roles.table.error("there is no column of scores", remedy)
        scores = read_scores(roles, others, list(origins), reading.layout)
        intake.samples.append(scores_sample(scores.events, origins, reading.cutoffs, focus))
        intake.notes.append(f"Positive means the label {listed(scores.attack_labels)}.")
    intake.notes += [note for _, roles in tables for note in roles.notes]


def _detector_names(tables: list[tuple[str | None, ColumnRoles]]) -> list[list[str]]:
    """Return each table's detectors: by column, with the given name or the file's where needed."""
    times = Counter(column for name, roles in tables if not name for column in roles.detectors)
    taken: set[str] = set()
    named = []
    for name, roles in tables:
        own = []
        for column in roles.detectors:
            prefix = name or (Path(roles.table.source.name).stem if times[column] > 1 else None)
            alone = len(roles.detectors) == 1
            own.append(
                _unused(column if not prefix else prefix if alone else f"{prefix} {column}", taken)
            )
        named.append(own)
    return named


def _no_labels(table: InputTable, label: str, labelled: int) -> InputError:
    if labelled:
        return table.error("its ids could be those of several labelled tables", "Give only one")
    if table.find("vulnerable"):
        return table.error("this is an answer key", "Give it after --truth, with the reports")
    cause = f"there is no column {label!r} among {listed(table.columns, 12)}"
    return table.error(cause, "Name it with --label, or add a file with id and label")


def _check_options(intake: Intake, reading: Reading) -> None:
    """Refuse options that would silently do nothing."""
    limits.TOOLS.check(len(intake.entrants))
    detectors = [entrant.name for entrant in intake.entrants if entrant.detector]
    named = (*reading.cutoffs.thresholds, *reading.cutoffs.lower)
    if unknown := [name for name in named if fold(name) not in map(fold, detectors)]:
        remedy = f"The detectors are {listed(detectors)}" if detectors else "Give a score table"
        raise InputError(f"there is no detector {listed(unknown)}", remedy)
    if not detectors and (reading.cutoffs.threshold is not None or reading.layout.score):
        raise InputError("--threshold and --score are for score tables", "Leave them out")
    if reading.layout.group and not detectors and not intake.scans:
        raise InputError("counts have no cases to group", "Leave out --group")


def _name_apart(intake: Intake) -> None:
    """Add the file's name to tools of one name."""
    times = Counter(entrant.name for entrant in intake.entrants)
    taken: set[str] = set()
    for sample in intake.samples:
        for position, entrant in enumerate(sample.entrants):
            name = f"{entrant.name} ({entrant.origin})" if times[entrant.name] > 1 else entrant.name
            sample.entrants[position] = replace(entrant, name=_unused(name, taken))


def _unused(name: str, taken: set[str]) -> str:
    numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    taken.add(free := next(each for each in numbered if each not in taken))
    return free
