"""What a result says when its counts are estimated from a partly marked draft."""

from collections.abc import Iterator

from detectrank.model.gate import Gate
from detectrank.model.scan import KeySummary
from detectrank.model.verdict import CLEAR_SHARE, Verdict
from detectrank.render.document import Text
from detectrank.render.numbers import amount
from detectrank.render.words import tally


def is_estimated(key: KeySummary | None) -> bool:
    return bool(key and key.estimated_rows)


def estimates(key: KeySummary | None) -> Iterator[Text]:
    if key and is_estimated(key):
        marks = f"{amount(key.marked_rows)} {'mark' if key.marked_rows == 1 else 'marks'}"
        rows = amount((key.marked_rows or 0) + key.estimated_rows)
        yield Text(
            f"The counts are estimates for all {rows} rows of the key, from {marks}. "
            "detectrank key next picks the rows to mark next.",
            "warning",
        )


def gate_estimates(result: Gate) -> Iterator[Text]:
    if not (result.key and is_estimated(result.key)):
        return
    if not any(tool.baseline_counts for tool in result.tools):
        yield from estimates(result.key)
        return
    marked = amount(result.key.marked_rows)
    said = f"The counts, and the checks against the baseline, are of the {marked} marked rows."
    if any(check.against != "baseline" for tool in result.tools for check in tool.checks):
        said += " Floors and ceilings are checked on estimates for the whole key."
    yield Text(said, "warning")


def marks_to_settle(key: KeySummary | None, verdict: Verdict, p_best: float | None) -> str:
    """Return the end of a sentence on a close contest, if marking can go on."""
    if not (key and (more := verdict.more_marks)):
        return ""
    said = ", but a lead on estimates must be surer" if (p_best or 0) >= CLEAR_SHARE else ""
    if more >= key.estimated_rows:
        left = "the last mark" if more == 1 else f"the {amount(more)} marks that are left"
        return f"{said}; even {left} may not settle it"
    return f"{said}; about {amount(more)} more {'mark' if more == 1 else 'marks'} would settle it"


def count_in(key: KeySummary | None, count: float | None) -> str:
    """Return a count for a sentence. An estimate's fractions would only pretend to be exact."""
    return tally(round(count) if count is not None and is_estimated(key) else count)


def false_alarms_in(key: KeySummary | None, count: float | None) -> str:
    shown = count_in(key, count)
    return f"{shown} false alarm" if shown == "1" else f"{shown} false alarms"
