"""The words for the problems and notes of score tables, by their codes."""

from collections.abc import Callable

from detectrank.errors import listed


def _below_chance(lower: bool) -> str:
    remedy = (
        "If its high scores are the suspicious ones, drop --lower-is-suspicious or --lower-for"
        if lower
        else "If its low scores are the suspicious ones, pass --lower-is-suspicious, "
        "or --lower-for NAME to turn one detector"
    )
    return f"its AUC is below 0.5. {remedy}"


WORDS: dict[str, Callable[..., str]] = {
    "auc-below-chance": _below_chance,
    "attack-labels": lambda labels: f"Positive means the label {listed(labels)}.",
    "not-scores": lambda columns: (
        f"Not read as scores, since they hold no numbers: {listed(columns)}."
    ),
    "truth-unused": lambda: "No input needed the key in --truth.",
}
