"""The words for the notes on how tools were ranked or tuned, by their codes."""

from collections.abc import Callable, Sequence

from detectrank.errors import listed
from detectrank.model.notes import Note
from detectrank.model.verdict import FEWEST_CASES, FEWEST_GROUPS


def _too_little_data(why: Note, tools: Sequence[str]) -> str:
    whom = f", for {listed(tools)}" if tools else ""
    return f"Too little data to say how sure{whom}: {WORDS[why.code](**why.values)}."


def _few_incidents(incidents: float, episodes: int) -> str:
    if incidents < FEWEST_CASES:
        return f"there are under {FEWEST_CASES} incidents"
    if episodes < min(incidents, FEWEST_CASES):
        return f"the {incidents:,.0f} incidents follow on each other, and count as {episodes}"
    return "there is too little quiet time; a shorter --stretch gives more stretches"


WORDS: dict[str, Callable[..., str]] = {
    # What bears on the decision
    "base-rate-unused": lambda: (
        "The base rate was not applied: that takes true negatives, and there are none."
    ),
    "by-recall-alone": lambda: (
        "No false alarm can show here, so the tools are ranked by what they catch alone."
    ),
    "metrics-dropped": lambda metrics: (
        f"Undefined for every tool, and so left out of the ranking: {', '.join(metrics)}. "
        "The other metrics share the weight."
    ),
    "lacks-true-negatives": lambda tools: (
        f"Ranked last for lack of true negatives (tn): {listed(tools)}."
    ),
    "weights-are-observations": lambda: (
        "Intervals take each weighted row for one observation. If a weight is the number of "
        "events in its row, pass --weights-are-counts."
    ),
    "too-little-data": _too_little_data,
    "few-groups": lambda: f"there are under {FEWEST_GROUPS} groups",
    "uneven-groups": lambda groups, largest: (
        f"of the {groups:,} groups, one holds {largest:.0%} of a class; add more of its size"
    ),
    "few-incidents": _few_incidents,
    "few-attacks": lambda: f"there are under {FEWEST_CASES} attacks or flaws",
    "few-safe-cases": lambda: f"there are under {FEWEST_CASES} safe cases",
    "without-price": lambda tools: f"Taken as free, for want of a price: {listed(tools)}.",
    "none-held-out": lambda: (
        "Settings were chosen on these data, which flatters them. With all of a class in one "
        "group, none can be held out."
    ),
    # How the figures were worked out
    "stand-ins": lambda: (
        "True negatives mean nothing here, so F2 stands in for informedness and F0.5 for "
        "markedness."
    ),
    "undefined-is-worst": lambda tools: (
        f"A metric that is undefined counts as its worst value, for {listed(tools)}."
    ),
    "guessing-ranks-last": lambda: (
        "A tool that is not shown to beat guessing ranks below all that are, and by how near "
        "it comes to that."
    ),
    "cross-fitted": lambda: (
        "A tool with several settings is ranked at its best one for each scenario. Its counts "
        "are those of that setting. Its score is cross-fitted: it comes from cases that did "
        "not choose the setting."
    ),
    "scaled-by-mean": lambda criteria: (
        f"With no best and worst value, {listed(criteria)} is scaled by the mean of all tools "
        "in the criteria file."
    ),
    "threshold-chosen": lambda: (
        "With no --threshold, a detector's own counts are at its point of greatest "
        "informedness. That point was chosen on these data, which flatters the counts. "
        "The intervals allow for that."
    ),
    "ensembles-of-best": lambda tools: (
        f"The best pairs and triples are sought among the {tools} best tools."
    ),
    "unpaired": lambda: (
        "Tools from counts tables or from separate inputs share no known cases, so they are "
        "resampled independently and get no paired test."
    ),
}
