"""Labels, scores and weights that come as arrays."""

import numpy as np
from numpy.typing import ArrayLike

from detectrank.errors import InputError
from detectrank.model.arrays import Bools
from detectrank.model.events import Events, SampleWeights, Scores
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.scores.weights import NOT_NEGATIVE, check_weight_range


def read_arrays(
    labels: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike | None,
    labelling: Labelling,
    weights_are_counts: bool,
) -> Events:
    """Return the events of one detector, whose name is empty."""
    attack = _attacks(_column("labels", labels), labelling)
    values = _numbers("scores", scores, len(attack))
    if weights is None:
        return Events(attack, {"": values})
    weight_sum = _numbers("weights", weights, len(attack)).astype(float, copy=False)
    if (least := weight_sum.min()) < 0:
        raise InputError(
            "it is a negative weight", NOT_NEGATIVE, place=f"weights[{weight_sum.argmin()}]"
        )
    check_weight_range(weight_sum.max(), InputError)
    if least == 0:
        attack, values, weight_sum = (
            column[weight_sum > 0] for column in (attack, values, weight_sum)
        )
    return Events(
        attack, {"": values}, SampleWeights(weight_sum, weight_sum if weights_are_counts else None)
    )


def read_predictions(
    labels: ArrayLike, predictions: ArrayLike, labelling: Labelling
) -> tuple[Bools, Bools]:
    """Return which events are attacks and which are flagged. Both are in the labels' coding."""
    true, predicted = _column("labels", labels), _column("predictions", predictions)
    attack = _attacks(np.concatenate([true, predicted]), labelling)
    return attack[: len(true)], attack[len(true) :]


def _column(name: str, given: ArrayLike) -> Scores:
    if type(given) is np.ndarray and given.ndim == 1 and given.size:
        return given
    try:
        column = np.asanyarray(given)
    except ValueError as error:
        raise InputError(f"{name} is ragged", "Give one value for each event") from error
    if (mask := getattr(column, "mask", None)) is not None and mask.any():
        raise InputError("it is masked", "Remove that event", place=f"{name}[{mask.argmax()}]")
    if column.shape[1:] not in ((), (1,)) or not column.size:
        raise InputError(f"{name} has the shape {column.shape}", "Give one value for each event")
    return np.asarray(column).reshape(-1)


def _numbers(name: str, given: ArrayLike, length: int) -> Scores:
    column = _column(name, given)
    if len(column) != length:
        raise InputError(f"there are {length:,} labels but {len(column):,} {name}", "Give as many")
    if column.dtype.kind in "biu":
        return column.astype(np.int64) if column.itemsize < np.dtype(np.int64).itemsize else column
    try:
        column = column if column.dtype.kind == "f" else column.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} are not all numbers ({error})", "Convert them") from error
    if np.count_nonzero(finite := np.isfinite(column)) < length:
        row = finite.argmin()
        cause = "it is NaN" if np.isnan(column[row]) else "it is infinite"
        raise InputError(cause, "Correct or remove that event", place=f"{name}[{row}]")
    return column


def _attacks(labels: Scores, labelling: Labelling) -> Bools:
    if labels.dtype.kind in "biuf" and not labelling.positive and not labelling.negative:
        ones: Bools = labels if labels.dtype == bool else labels == 1
        if ones is labels or np.count_nonzero(ones) == np.count_nonzero(labels):
            return ones
    import polars as pl

    if labels.dtype == object:
        words = pl.Series(["" if label is None else str(label) for label in labels.tolist()])
    else:
        words = pl.Series(labels).cast(pl.String)
    distinct = words.unique()
    if missing := [word for word in distinct if word.strip().lower() in ("", "nan", "<na>")]:
        place = f"labels[{words.is_in(missing).arg_max()}]"
        raise InputError("the label is missing", "Fill it in or remove that event", place=place)
    meaning = labelling.attacks(distinct, None, "labels")
    return words.is_in([word for word, attack in meaning.items() if attack]).to_numpy()
