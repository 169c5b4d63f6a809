"""Scanners matched to a key, as a sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detectrank.evaluate.samples.sample import Column, Entrant, Sample
from detectrank.methods.patterns import tally, with_strays
from detectrank.model.arrays import Ints
from detectrank.model.patterns import Patterns
from detectrank.model.scored import ScoredScans
from detectrank.model.totals import Total, Totals


def scans_sample(scored: ScoredScans) -> Sample:
    vulnerable = np.array([case.vulnerable for case in scored.cases])
    places = [(case.category, case.project) for case in scored.cases]
    parts = sorted(set(places), key=lambda part: (part[0], part[1] or ""))
    numbers = {part: number for number, part in enumerate(parts)}
    part = np.array([numbers[place] for place in places])
    group = None if scored.groups is None else np.unique(scored.groups, return_inverse=True)[1]
    settings = [{each.name: each for each in scan.settings} for scan in scored.scans]
    has_safe_cases = not vulnerable.all()
    # True negatives mean something only if the key lists every place where a false alarm can lie.
    is_open = scored.key.complete or scored.key.pooled
    knows_fp, knows_tn = has_safe_cases or is_open, has_safe_cases and not is_open

    def outcomes(columns: Sequence[Column], part: Ints | None = part) -> Patterns:
        chosen = [settings[tool][str(setting)] for tool, setting in columns]
        patterns = tally(vulnerable, [each.flagged for each in chosen], None, part, group)
        strays = [each.stray_alarms for each in chosen]
        patterns = with_strays(patterns, strays, [tool for tool, _ in columns])
        return replace(patterns, knows_fp=knows_fp, knows_tn=knows_tn)

    entrants = [
        Entrant(
            name=scan.name,
            origin=scored.key.name,
            reported=scan.settings[0].name,
            settings=list(own),
            own=outcomes([(tool, name) for name in own], None) if len(own) > 1 else None,
            problems=scan.problems,
            to_mark={name: each.unjudged for name, each in own.items() if scored.key.pooled},
            scan=scan,
        )
        for tool, (scan, own) in enumerate(zip(scored.scans, settings, strict=True))
    ]
    kinds = {(case.category, case.vulnerable) for case in scored.cases}
    both_in_each = len(kinds) == 2 * len({category for category, _ in kinds})
    has_owasp_score = not is_open and (scored.key.policy == "owasp" or both_in_each)
    sizes = (float(np.count_nonzero(member)) for member in (vulnerable, ~vulnerable))
    totals = Totals(*(Total(size, size) for size in sizes))
    return Sample(
        entrants,
        outcomes,
        totals,
        knows_tn,
        parts,
        has_owasp_score=has_owasp_score,
        has_false_alarms=knows_fp,
    )
