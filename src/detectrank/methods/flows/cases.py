"""Flows as cases to resample. One rule catches all the flows of a scan or none of them, so an
attack is drawn whole, and so are the benign flows between two hosts.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.methods.counting import MOST_GROUPS, count_outcomes
from detectrank.methods.inference.targets import group_sizes
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.flows import FlowMatches, Flows
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.times import HOUR

PAUSE = HOUR  # after which the same kind of attack on or from a host is another attack


class FlowCases(Struct, frozen=True, kw_only=True, dict=True):
    """A row for each labelled flow that any tool flags, and then for each set of like others."""

    flagged: Ints  # the flows of the first rows, in order
    attack: Bools
    category: Ints | None  # where any kind of attack is named
    group: Ints
    weights: SampleWeights

    def rows_of(self, matches: FlowMatches) -> tuple[Bools, Ints]:
        """Tell which matches are on labelled flows, and return the rows of those."""
        is_case = np.isin(matches.flow, self.flagged, kind="table")
        return is_case, self.flagged.searchsorted(matches.flow[is_case])

    def strictest(self, matches: FlowMatches) -> Ints:
        """Return the strictest grade at which a tool flags each row, or -1."""
        grades = np.full(len(self.attack), -1)
        is_case, rows = self.rows_of(matches)
        np.maximum.at(grades, rows, matches.grade[is_case])
        return grades

    def outcomes(self, columns: Sequence[Bools]) -> OutcomeCounts:
        rows, sizes, group = self._merged
        category = None if self.category is None else self.category[rows]
        flags, weights = [column[rows] for column in columns], SampleWeights(sizes, sizes)
        outcomes = count_outcomes(self.attack[rows], flags, weights, category, group)
        return replace(outcomes, group_total=int(self.group.max()) + 1, has_bursts=True)

    @cached_property
    def _merged(self) -> tuple[Ints, Floats, Ints]:
        """Some rows, their weights and groups, with millions of pairs of hosts merged just once."""
        group, sizes = self.group % MOST_GROUPS, self.weights.weight_sum
        is_quiet = ~self.attack
        is_quiet[: len(self.flagged)] = False
        others, quiet = (~is_quiet).nonzero()[0], is_quiet.nonzero()[0]
        totals = np.bincount(group[quiet], sizes[quiet])
        used = totals.nonzero()[0]
        rows = np.append(others, quiet[:1].repeat(len(used)))  # any such row stands for them all
        return rows, np.append(sizes[others], totals[used]), np.append(group[others], used)

    @cached_property
    def independent(self) -> tuple[float, float]:
        """How many equally large groups the attack flows amount to, and the benign ones."""
        return group_sizes(self.attack, self.weights, self.group)

    def groups(self, members: Bools) -> int:
        return int(np.count_nonzero(np.bincount(self.group[members])))


def flow_cases(flows: Flows, matches: Sequence[FlowMatches]) -> FlowCases:
    is_flagged = np.zeros(len(flows), bool)
    for each in matches:
        is_flagged[each.flow] = True
    is_labelled = flows.attack | flows.benign
    is_flagged &= is_labelled
    group = groups_of(flows) if flows.group is None else flows.group
    rows = pl.DataFrame({"attack": flows.attack, "category": categories(flows), "group": group})
    others = rows.lazy().filter(is_labelled & ~is_flagged).group_by(rows.columns).len()
    one_each = rows.filter(is_flagged).with_columns(len=pl.lit(1, pl.get_index_type()))
    rows = pl.concat([one_each, others.collect(engine="streaming")])
    sizes = rows["len"].cast(pl.Float64).to_numpy()
    return FlowCases(
        flagged=is_flagged.nonzero()[0],
        attack=rows["attack"].to_numpy(),
        category=rows["category"].to_numpy() if any(flows.category.names) else None,
        group=rows["group"].rank("dense").cast(pl.Int64).to_numpy() - 1,
        weights=SampleWeights(sizes, sizes),
    )


def groups_of(flows: Flows) -> Ints:
    """Return a number for each pair of hosts, and a negative one for each attack."""
    source, destination = flows.five_tuples.source, flows.five_tuples.destination
    hosts = len(flows.five_tuples.addresses)
    group = np.minimum(source, destination).astype(np.int64) * hosts
    group += np.maximum(source, destination)
    group[flows.attack] = -_attacks(flows, flows.attack.nonzero()[0], hosts)
    return group


def _attacks(flows: Flows, rows: Ints, hosts: int) -> Ints:
    """Number the attacks from 1. An attack is the flows of one kind that share a host and run on.

    Of a flow's two hosts, it is the one with more flows of that kind: the source of a scan, or the
    target of a flood.
    """
    kind = flows.category.codes[rows].astype(np.int64) * hosts
    tuples = flows.five_tuples
    ends = pl.DataFrame(
        {"end": np.append(kind + tuples.source[rows], kind + tuples.destination[rows])}
    )
    source, destination = np.split(ends["end"].to_numpy(), 2)
    of_source, of_destination = np.split(ends.select(pl.len().over("end"))["len"].to_numpy(), 2)
    # Between equals the lower number decides, so that the direction of a flow does not matter.
    is_source = np.where(
        of_source == of_destination, source < destination, of_source > of_destination
    )
    host = np.where(is_source, source, destination)
    attacks = pl.DataFrame({"host": host, "start": flows.start[rows], "end": flows.end[rows]})
    in_order = attacks.with_row_index().sort("host", "start")
    pause = pl.col("start") - pl.col("end").cum_max().shift().over("host")
    numbers = np.zeros(len(rows), np.int64)
    starts = in_order.select((pause > PAUSE).fill_null(True).cum_sum()).to_series()
    numbers[in_order["index"].to_numpy()] = starts.to_numpy()
    return numbers


def categories(flows: Flows) -> Ints:
    """Return each attack flow's kind, and for the other flows the number after the last kind."""
    return np.where(flows.attack, flows.category.codes, len(flows.category.names))
