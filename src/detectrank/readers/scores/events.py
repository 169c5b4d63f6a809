"""Converted rows, or an engine's counts of them, as labelled events."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.errors import quoted
from detectrank.model.arrays import Bools
from detectrank.model.events import Coded, Events, SampleWeights
from detectrank.readers.scores.labels import plain
from detectrank.readers.tables.cells import tidy


class AttackLabels(Struct, frozen=True):
    """Whether each label, as it is spelled, means attack."""

    attacks: Mapping[str, bool]

    @property
    def names_attacks(self) -> bool:
        """Whether the labels tell kinds of attack apart, and so can serve as categories."""
        return len({plain(label) for label, attack in self.attacks.items() if attack}) > 1

    def of(self, labels: pl.Series) -> Bools:
        attacks = [label for label, attack in self.attacks.items() if attack]
        if labels.dtype.is_integer() or labels.dtype == pl.Boolean:
            numbers = [int({"true": 1, "false": 0}.get(label, label)) for label in attacks]
            return np.isin(labels.to_numpy(), numbers, kind="sort")
        return labels.is_in(attacks).to_numpy()


def to_events(
    rows: pl.DataFrame,
    meaning: AttackLabels,
    detectors: Mapping[str, str],
    coder: Callable[[pl.Series], Coded] | None = None,
) -> Events:
    """Return rows that have a label, the detectors' columns, and maybe the two sums of weights."""
    weights, coder = None, coder or coded
    if "weight_sum" in rows.columns:
        # Sums of fractions depend on their order, so the order must not be the file's.
        rows = rows.filter(pl.col("weight_sum") > 0).sort("weight_sum", "squared_weight_sum")
        weight_sum, squared_weight_sum = (
            rows["weight_sum"].to_numpy(),
            rows["squared_weight_sum"].to_numpy(),
        )
        if not (weight_sum == 1).all() or not (squared_weight_sum == 1).all():
            weights = SampleWeights(weight_sum, squared_weight_sum)
    category = "label" if "category" not in rows.columns and meaning.names_attacks else "category"
    return Events(
        meaning.of(rows["label"]) if "label" in rows.columns else np.zeros(rows.height, dtype=bool),
        {name: rows[column].to_numpy() for name, column in detectors.items()},
        weights,
        coder(rows[category]) if category in rows.columns else None,
        coder(rows["group"]) if "group" in rows.columns else None,
        rows["time"].to_numpy() if "time" in rows.columns else None,
        coder(rows["stream"]) if "stream" in rows.columns else None,
    )


def place_of(column: str) -> str:
    return f"column {quoted(column)}"


def coded(cells: pl.Series) -> Coded:
    """Return names without regard to the spaces around them or to letter case."""
    spelled = cells.unique().drop_nulls().cast(pl.String)
    shown = tidy(spelled).fill_null("")
    folded = shown.str.to_lowercase()
    names = pl.DataFrame({"folded": folded, "shown": shown}).group_by("folded").min().sort("folded")
    positions = names["folded"].search_sorted(folded)
    blank = 0 if names["folded"].first() == "" else len(names)
    codes = cells.cast(pl.String).replace_strict(spelled, positions, default=blank)
    return Coded([*names["shown"], ""], codes.to_numpy().astype(np.int64))
