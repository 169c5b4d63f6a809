"""Why flows were missed or flagged, and what became of the alerts that flag none."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from detectrank.errors import InputError, listed, quoted
from detectrank.methods.flows.cases import categories, groups_of
from detectrank.methods.flows.matching import same_tuples
from detectrank.model.alerts import NO_PORT, FiveTuples
from detectrank.model.arrays import Bools, Ints
from detectrank.model.flows import (
    FATES,
    ON_BENIGN,
    ON_UNCLEAR,
    ON_UNLABELLED,
    WITH_PORTS,
    FlowMatches,
    Flows,
)
from detectrank.model.log_accounts import (
    MOST_LISTED,
    AlertFate,
    FlowAccount,
    LogAccount,
    WrongCases,
)
from detectrank.readers.five_tuples import plain_address

_REASONS = (
    "flagged",
    "alert-unclear",
    "alert-at-other-time",
    "attack-flagged-elsewhere",
    "no-alert",
)


def account_of(
    flows: Flows, matches: FlowMatches, asked: Sequence[str], at: str | None
) -> LogAccount:
    """Return all that a tool got wrong, or else all about some flows or an address."""
    alerts, same = matches.alerts, same_tuples(matches.alerts, flows)
    ids: pl.Series = flows.ids()
    flagged = np.zeros(len(flows), bool)
    flagged[matches.flow] = True
    start, stop = same.ranges()
    so_far = np.append(0, (matches.fate[same.order] == ON_UNCLEAR).cumsum())
    is_astray = np.isin(same.pair_tuple, same.five_tuple[matches.fate > ON_UNLABELLED])
    unclear, near = np.zeros((2, len(flows)), bool)
    unclear[same.flow[so_far[stop] > so_far[start]]] = True
    near[same.flow[is_astray]] = True
    group = groups_of(flows)
    in_part = flows.attack & np.isin(group, group[flagged & flows.attack])
    reason = np.select([flagged, unclear, near, in_part], range(4), 4)
    is_wrong = (flows.attack & ~flagged) | (flows.benign & flagged)
    rows, raised = is_wrong, matches.fate > ON_BENIGN
    if asked or at:
        rows = _named(ids, asked) | _at(flows.five_tuples, at)
        raised = np.isin(same.five_tuple, same.pair_tuple[rows[same.flow]]) | _at(
            alerts.five_tuples, at
        )
    shown = _spread(rows.nonzero()[0], categories(flows))
    rules = pl.DataFrame({"flow": matches.flow, "rule": matches.rule}).filter(
        pl.col("flow").is_in(shown)
    )
    rules_of = dict(rules.unique().sort("rule").group_by("flow").agg("rule").iter_rows())
    cases = [
        FlowAccount(
            id=ids[row],
            attack=bool(flows.attack[row]) if flows.attack[row] or flows.benign[row] else None,
            category=flows.category.names[flows.category.codes[row]],
            start=_time(flows.start[row]),
            end=_time(flows.end[row]),
            place=_place(flows.five_tuples, row),
            reason=_REASONS[reason[row]],
            rules=[name for rule in rules_of.get(row, ()) if (name := alerts.rule.names[rule])],
        )
        for row in shown.tolist()
    ]
    fates = [
        AlertFate(
            time=_time(alerts.time[row]),
            rule=alerts.rule.names[alerts.rule.codes[row]],
            place=_place(alerts.five_tuples, row),
            fate=FATES[matches.fate[row]],
        )
        for row in _spread(raised.nonzero()[0], matches.fate).tolist()
    ]
    named = {*(rule for case in cases for rule in case.rules), *(each.rule for each in fates)}
    return LogAccount(
        name=alerts.tool,
        fates=matches.fates,
        wrong=_tallies(flows, is_wrong, reason),
        cases=cases,
        alerts=fates,
        cases_left_off=int(rows.sum()) - len(cases),
        alerts_left_off=int(raised.sum()) - len(fates),
        messages={rule: alerts.messages[rule] for rule in sorted(named & alerts.messages.keys())},
    )


def _named(ids: pl.Series, asked: Sequence[str]) -> Bools:
    for name in asked:
        if not (ids == name).any():
            raise InputError(f"there is no flow {quoted(name)}", f"Their ids are {listed(ids, 3)}")
    return ids.is_in(list(asked)).to_numpy()


def _at(tuples: FiveTuples, at: str | None) -> Bools:
    """Tell which have an end at ``ADDRESS``, or at ``ADDRESS:PORT``."""
    if not at:
        return np.zeros(len(tuples.source), bool)
    address, port = plain_address(at), ""
    if not address:
        host, _, port = at.rpartition(":")
        if not (address := plain_address(host)) or not port.isdecimal():
            raise InputError(f"--at is {quoted(at)}", "Give ADDRESS or ADDRESS:PORT")
    code = tuples.addresses.index(address) if address in tuples.addresses else -1
    ends = ((tuples.source, tuples.source_port), (tuples.destination, tuples.destination_port))
    there: Bools = np.any([(a == code) & (not port or p == int(port)) for a, p in ends], axis=0)
    return there


def _spread(rows: Ints, kinds: Ints) -> Ints:
    """Return the first rows of each kind, so that one flood does not crowd out all else."""
    turn = pl.int_range(pl.len()).over("kind")
    frame = pl.DataFrame({"row": rows, "kind": kinds[rows]})
    return frame.bottom_k(MOST_LISTED, by=[turn, "row"])["row"].sort().to_numpy()


def _tallies(flows: Flows, is_wrong: Bools, reason: Ints) -> list[WrongCases]:
    columns = {"benign": flows.benign, "category": flows.category.codes, "reason": reason}
    counted = pl.DataFrame(columns).filter(is_wrong).group_by(*columns).len().sort(*columns)
    return [
        WrongCases(not benign, flows.category.names[category], _REASONS[why], size)
        for benign, category, why, size in counted.iter_rows()
    ]


def _time(instant: int) -> str:
    return str(np.datetime64(int(instant), "us"))


def _place(tuples: FiveTuples, row: int) -> str:
    protocol = tuples.protocol.names[tuples.protocol.codes[row]]
    ends = []
    for addresses, ports in (
        (tuples.source, tuples.source_port),
        (tuples.destination, tuples.destination_port),
    ):
        address = tuples.addresses[addresses[row]]
        if address and ports[row] != NO_PORT and protocol in ("", *WITH_PORTS):
            address = f"[{address}]:{ports[row]}" if ":" in address else f"{address}:{ports[row]}"
        ends.append(address or "?")
    return f"{protocol} {' > '.join(ends)}".strip() if ends != ["?", "?"] else protocol
