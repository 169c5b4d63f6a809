"""Scanner reports among a command's inputs."""

from collections.abc import Sequence
from dataclasses import replace

from detectrank.evidence.inputs import GivenInput, LoadedInputs, Request
from detectrank.evidence.options import group_of
from detectrank.evidence.scans.dataset import KeyCases, scans_dataset
from detectrank.evidence.scans.doubts import with_doubts
from detectrank.evidence.scans.estimated import notes_on
from detectrank.evidence.scans.matched import match_reports
from detectrank.methods.matching.near_misses import Surroundings
from detectrank.model.names import normalise
from detectrank.model.notes import Note
from detectrank.model.verdict import FEWEST_GROUPS

_NO_GROUPS = "case"  # as the value of the option `group`


def add(loaded: LoadedInputs, inputs: Sequence[GivenInput], request: Request) -> None:
    options, baseline = request.options.copy(), request.baseline
    if baseline and baseline.key and not baseline.key.counts_dismissed:
        options["without_dismissed"] = True
    reports, group = [(given.name, given.source) for given in inputs], group_of(options)
    if options.get("truth") is None and request.may_lack_key:
        from detectrank.evidence.scans.agreement import add_agreement

        add_agreement(loaded, reports, options)
        if loaded.agreement:
            return
    by_case = group is not None and normalise(group) == _NO_GROUPS
    scored, key, policy = match_reports(
        reports, options, None if by_case else group, baseline.cases if baseline else ()
    )
    projects = [case.project or "" for case in scored.cases]
    may_group = group is None and not request.baseline and not scored.unmarked
    if may_group and len(set(projects)) >= FEWEST_GROUPS:
        scored, loaded.group = replace(scored, groups=projects), "project"
        loaded.notes.append(Note("by-project", {"projects": len(set(projects))}))
    elif by_case:
        loaded.group = None
    around = Surroundings(key, policy)
    cases = KeyCases(with_doubts(scored, around, options), around)
    loaded.datasets.append(scans_dataset(cases))
    loaded.key, loaded.cases = scored.key, scored.cases
    loaded.inputs += scored.inputs
    loaded.notes += [*scored.notes, *notes_on(cases.estimate)]
