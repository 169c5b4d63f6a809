"""Which inputs are tables of scores or of labels."""

from collections.abc import Sequence

from detectrank.evidence.inputs import GivenInput, Request
from detectrank.evidence.options import InputOptions, group_of, label_of
from detectrank.evidence.scores.cutoffs import several
from detectrank.readers.scores.headings import TIME
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.scores.roles import ScoreOptions
from detectrank.readers.tables.header import IsHeader, has


def headers(request: Request) -> Sequence[IsHeader]:
    tests = [score_options(request.options).is_header()]
    return tests if request.options.get("truth") is None else [*tests, has(TIME)]


def accepts(given: GivenInput, request: Request) -> bool:
    return given.table is not None


def score_options(options: InputOptions) -> ScoreOptions:
    return ScoreOptions(
        label=label_of(options),
        labelling=Labelling.of(options.get("positive"), options.get("negative")),
        score=several(options.get("score")),
        group=group_of(options),
        weights_are_counts=options.get("weights_are_counts", False),
    )
