"""How sure a lead is, in the words that `compare` and `tune` share."""

from detectrank.model.evaluation import Evaluation
from detectrank.model.tuning import Tuning
from detectrank.model.verdict import CLEAR_SHARE, Verdict
from detectrank.render.estimates import marks_to_settle
from detectrank.render.numbers import amount, percent

AS_GOOD = "as good as each other; choose on price"


def places_for(verdict: Verdict, p_best: float | None) -> int:
    """Return the decimal places for a share of wins. A near miss must not look like a clear win."""
    is_near = verdict.outcome == "close" and percent(p_best, 0) == percent(CLEAR_SHARE, 0)
    return 1 if is_near else 0


def to_settle(result: Evaluation | Tuning, verdict: Verdict, p_best: float | None) -> str:
    """Return the end of a sentence on a close lead: what more data or marks would settle it."""
    said = ""
    if more := verdict.more_groups or verdict.more_cases:
        unit = _group(result) if verdict.more_groups else "case"
        said = f"; about {amount(more)} more {unit if more == 1 else f'{unit}s'} would settle it"
    return said + marks_to_settle(result.key, verdict, p_best)


def _group(result: Evaluation | Tuning) -> str:
    if result.timeline:
        return "incident"
    return "project" if result.group == "project" else "group"
