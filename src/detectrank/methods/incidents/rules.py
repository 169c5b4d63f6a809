"""A log's rules: the incidents that each catches, and the false alarms that it has a part in."""

from dataclasses import replace

import numpy as np

from detectrank.methods.incidents.alarms import opens_alarm
from detectrank.methods.incidents.response import Response
from detectrank.methods.rules import distinct_pairs
from detectrank.model.outcomes import ATTACK, STRAY
from detectrank.model.rules import RuleHits, RulesOff


def hits_of(response: Response) -> RuleHits | None:
    """Return a row for each incident, and then one for each false alarm with all rules on."""
    if not (rules := response.signal.rows.rule) or not any(rules.names):
        return None
    cases, quiet = response.cases, response.quiet
    incidents, opens = len(cases.start), opens_alarm(quiet.clock, quiet.reach)
    inside = rules.codes[response.inside]
    catching = [np.unique(inside[low:high]) for low, high in zip(*response.ranges, strict=True)]
    rows = np.repeat(np.arange(incidents), list(map(len, catching)))
    row, rule = distinct_pairs(
        np.append(rows, incidents + opens.cumsum() - 1),
        np.concatenate([*catching, rules.codes[quiet.rows]]),
    )
    lies_in = np.append(np.arange(incidents), incidents + quiet.stretch[opens])
    return RuleHits(
        names=rules.names,
        unjudged=np.zeros(len(rules.names)),
        kind=np.where(cases.attack[lies_in], ATTACK, STRAY),
        weight=np.ones(len(lies_in)),
        group=cases.group[lies_in],
        row=row,
        rule=rule,
    )


def without_rules(response: Response, off: RulesOff) -> Response:
    signal, rules = response.signal, response.signal.rows.rule
    assert rules is not None
    is_off = np.isin(np.array(rules.names), off.rules)[rules.codes]
    return replace(response, signal=replace(signal, level=np.where(is_off, -np.inf, signal.level)))
