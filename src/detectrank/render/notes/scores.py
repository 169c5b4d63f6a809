"""The words for the problems and notes of score tables, by their codes."""

from collections.abc import Callable, Mapping, Sequence

from detectrank.errors import counted, listed, quoted

_LEFT_OUT = {
    "truth": "the truth again",
    "confidence": "confidence in the predicted class",
    "numbering": "row numbers or ids",
    "time": "time",
    "feature": "features",
    "unnamed": "no heading",
    "empty": "empty",
    "text": "text",
}
_MOST_NAMED = {"text": 8, "features": 8}


def _below_chance(lower: bool) -> str:
    remedy = (
        "If its high scores are the suspicious ones, drop --lower-is-suspicious or --lower-for"
        if lower
        else "If its low scores are the suspicious ones, pass --lower-is-suspicious, "
        "or --lower-for NAME to turn one detector"
    )
    return f"its AUC is below 0.5. {remedy}"


def _left_out(left_out: Mapping[str, str]) -> str:
    by_reason = {
        words: sorted(column for column, why in left_out.items() if why == reason)
        for reason, words in _LEFT_OUT.items()
    }
    return "; ".join(
        f"{listed(columns, _MOST_NAMED.get(words, len(columns)))} ({words})"
        for words, columns in by_reason.items()
        if columns
    )


def _columns(taken: Sequence[str], left_out: Mapping[str, str], weights: Sequence[str]) -> str:
    words = f"Columns scored: {listed(taken)}."
    if weights:
        words += f" Weights: {listed(weights)}."
    return f"{words} Left out: {_left_out(left_out)}." if left_out else words


WORDS: dict[str, Callable[..., str]] = {
    "auc-below-chance": _below_chance,
    "attack-labels": lambda labels: f"Positive means the label {listed(labels)}.",
    "columns": _columns,
    "tool-column": lambda column: f"{quoted(column)} names each row's tool.",
    "confidence-turned": lambda column, predicted: (
        f"{quoted(column)} is confidence in {quoted(predicted)}, so 1 minus it scores a non-alarm."
    ),
    "unknown-labels": lambda labels, rows: (
        f"Left out: {counted(rows, 'row')} labelled {listed(labels)}."
    ),
    "no-answer": lambda events: (
        f"it gave no answer on {counted(events, 'event')}, counted as no alarm"
    ),
    "equals-the-label": lambda: (
        "it equals the label in every row. If it is the truth, pick the detectors with --score"
    ),
    "may-be-confidence": lambda: (
        "this looks like confidence in the predicted class, which is not an attack score. "
        "If so, give the probability of attack"
    ),
    "rates-at-face-value": lambda: (
        "Published rates have no sample size, so nothing tells how sure the ranking is. "
        "They compare fairly only if they were measured on the same cases."
    ),
    "truth-unused": lambda: "No input needed the key in --truth.",
}
