"""What can be wrong with a saved result whose every value has the right type."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from detectrank.errors import quoted
from detectrank.model.evaluation import Counts, Evaluation, Tool
from detectrank.model.gate import Gate
from detectrank.model.result import Result
from detectrank.model.tuning import Tuning


def faults(result: Result) -> Iterator[str]:
    if not isinstance(result, Evaluation | Tuning | Gate):
        return
    if isinstance(result, Evaluation) and result.agreement:
        return  # it has no tools or rankings to refer to
    names = Counter(tool.name for tool in result.tools)
    if not names:
        yield "it has no tools"
    yield from (f"two tools are called {quoted(name)}" for name in names if names[name] > 1)
    if isinstance(result, Evaluation):
        yield from _of_comparison(result, names)
    elif isinstance(result, Tuning):
        yield from _unknown("tool", result.winners, names)
    else:
        changed = (case for tool in result.tools for case in (*tool.lost, *tool.gained))
        yield from _unknown("case", changed, {case.id for case in result.cases})


def _of_comparison(result: Evaluation, names: Collection[str]) -> Iterator[str]:
    if not result.rankings:
        yield "it has no rankings"
    for ranking in result.rankings:
        if sorted(placing.tool for placing in ranking.order) != sorted(names):
            yield f"the ranking for {quoted(ranking.scenario)} does not list each tool once"
        elif ranking.order[0].rank != 1 or not ranking.weights:
            yield f"the ranking for {quoted(ranking.scenario)} has no winner or no weights"
    for overlap in result.overlaps:
        yield from _unknown("tool", overlap.tools, names)
        lengths = {len(overlap.both), len(overlap.alone), *map(len, overlap.both)}
        if lengths != {len(overlap.tools)}:
            yield "the overlap's lists differ in length"
    cases = {case.id for case in result.cases}
    for tool in result.tools:
        yield from _unknown("case", tool.flagged, cases)
        yield from _of_tool(tool)


def _of_tool(tool: Tool) -> Iterator[str]:
    if _is_negative(tool.counts):
        yield f"{quoted(tool.name)} has a negative count"
    if curve := tool.curve:
        lengths = {len(curve.threshold), len(curve.fpr), len(curve.tpr), len(curve.precision)}
        if len(lengths) > 1 or not all(0 <= at < len(curve.fpr) for at in (0, *curve.hull)):
            yield f"the lists of the curve of {quoted(tool.name)} differ in length"


def _is_negative(counts: Counts) -> bool:
    return min(counts.tp or 0, counts.fp or 0, counts.fn or 0, counts.tn or 0) < 0


def _unknown(kind: str, named: Iterable[str], known: Collection[str]) -> Iterator[str]:
    return (f"it names a {kind} that it lacks, {quoted(n)}" for n in named if n not in known)
