"""`survey`: a questionnaire for a panel."""

import os
import warnings
from collections.abc import Mapping, Sequence
from math import comb
from pathlib import Path
from typing import cast

from detectrank import limits
from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.files import write_files
from detectrank.methods.metrics import metric_name
from detectrank.methods.panel_summary import unweighable
from detectrank.model.arguments import DataFrame, FilePath
from detectrank.model.judgments import AskedScale
from detectrank.model.panel import CR_LIMIT
from detectrank.model.panel_notes import Unweighable
from detectrank.model.scenario import PANEL_METRICS, PRESETS, scenario_name
from detectrank.questionnaire.page import questionnaire
from detectrank.readers.panel.topics import is_file, read_topics
from detectrank.readers.source import paths_of
from detectrank.render.panel_words import note_text

Topics = Sequence[str] | Mapping[str, str] | FilePath | DataFrame


@type_checked
def survey(
    out: FilePath,
    *,
    criteria: Topics | None = None,
    scenarios: Topics | None = None,
    scale: AskedScale = "1-5",
    cr_limit: float = CR_LIMIT,
    title: str | None = None,
    sheet: str | None = None,
) -> Path:
    """Write a questionnaire that works offline, and return its path.

    It warns of metrics that `compare` cannot weigh, such as `fpr` and `auc`.

    Parameters
    ----------
    out
        The page to write.
    criteria
        A list of names, a mapping of names to their meanings, or a table of the two. By default
        they are the study's five metrics.
    scenarios
        In the same form. By default they are the four presets.
    scale
        How many times as much one criterion may matter as another.
    cr_limit
        Ask respondents to look again from this consistency ratio up. Their answers carry it.
    title
        The page's heading.
    sheet
        The sheet to read, where a table is a workbook.

    Examples
    --------
    >>> criteria = {"recall": "", "price": "Costs little to run"}
    >>> detectrank.survey("panel.html", criteria=criteria, scenarios=["pull requests"]).name
    'panel.html'
    """
    checks.check_cr_limit(cr_limit)
    criteria = list(PANEL_METRICS) if criteria is None else criteria
    scenarios = list(PRESETS) if scenarios is None else scenarios
    compared = read_topics(criteria, "criterion", metric_name, sheet)
    situations = read_topics(scenarios, "scenario", scenario_name, sheet)
    if len(compared) < 2 or not situations:
        raise InputError("there is nothing to compare", "Name two criteria or more, and a scenario")
    limits.CRITERIA.check(len(compared))
    limits.SCENARIOS.check(len(situations))
    limits.QUESTIONS.check(comb(len(compared), 2) * len(situations))
    page = questionnaire(compared, situations, scale, cr_limit, title)
    files = (os.fspath(cast("FilePath", each)) for each in (criteria, scenarios) if is_file(each))
    write_files([(out, page)], [path for file in files for path in paths_of(file)])
    if names := unweighable(compared):
        warnings.warn(note_text(Unweighable(names)), stacklevel=3)
    return Path(out)
