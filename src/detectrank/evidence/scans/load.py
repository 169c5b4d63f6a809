"""Scanner reports among a command's inputs."""

from collections.abc import Sequence

from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request
from detectrank.evidence.options import DEFAULT_LABEL, group_of, label_of
from detectrank.evidence.scans.dataset import KeyCases, scans_dataset
from detectrank.evidence.scans.estimated import notes_on
from detectrank.evidence.scans.matched import match_reports
from detectrank.readers.reports.formats import is_report
from detectrank.readers.tables.header import IsHeader, has
from detectrank.readers.tables.read import find_table


def headers(request: Request) -> Sequence[IsHeader]:
    return ()  # the registry of report formats finds a table of findings


def accepts(given: GivenInput, request: Request) -> bool:
    """Tell a report. A table with the label column that the user named is none."""
    label = label_of(request.options)
    return is_report(given.source) and (
        label == DEFAULT_LABEL or find_table(given.source, has(label)) is None
    )


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    if not inputs:
        return
    options, baseline = request.options.copy(), request.baseline
    if baseline and baseline.key and not baseline.key.counts_dismissed:
        options["without_dismissed"] = True
    reports = [(given.name, each) for given in inputs for each in given.source.files()]
    scored, _, _ = match_reports(reports, options, group_of(options))
    cases = KeyCases(scored)
    loaded.datasets.append(scans_dataset(cases))
    loaded.key, loaded.cases = scored.key, scored.cases
    loaded.inputs += scored.inputs
    loaded.notes += [*scored.notes, *notes_on(cases.estimate)]
