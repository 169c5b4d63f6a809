"""The first screen of a tuning: what to use, what it does there, and how sure that is."""

from collections.abc import Iterator

from detectrank.model.tuning import Point, TunedTool, Tuning
from detectrank.model.verdict import NEGLIGIBLE_LEAD, Verdict
from detectrank.render.document import Answer, Mood, Section, Text, series
from detectrank.render.estimates import estimates
from detectrank.render.notes import IN_DOUBT, how_to_settle
from detectrank.render.numbers import amount, percent
from detectrank.render.views.certainty import AS_GOOD, places_for, to_settle
from detectrank.render.views.incidents.words import how_counted
from detectrank.render.views.problems import incomplete_scans, warnings_in_brief
from detectrank.render.views.tuning import later, money, targets
from detectrank.render.views.tuning.sentences import (
    achievement,
    cost_of,
    on_new_data,
    terms,
    used,
    workload,
)
from detectrank.render.views.tuning.settings import (
    best_first,
    cheapest_without_tool,
    is_as_counted,
    is_worth_using,
    setting_of,
)
from detectrank.render.words import exact_percent, metric_label, shown_name, shown_names, some

_MOST_NAMED = 4


def decision(result: Tuning) -> Section:
    blocks: list[Text | Answer] = [
        *incomplete_scans(result.tools),
        *estimates(result.key),
        *_answers(result),
        *money.worth_it(result),
        *_unjudged(result),
        *warnings_in_brief(result.tools),
        *([Text(how_counted(result.timeline), "note")] if result.timeline else []),
    ]
    return Section("Which setting to use", blocks)


def _situation(result: Tuning) -> str:
    objective, target = result.objective, exact_percent(result.objective.target or 0)
    alarms = "alarm" if objective.target == 1 else "alarms"
    return {
        "cost": "For the least cost" if is_as_counted(result) else "For the least expected cost",
        "max-fpr": f"For the most recall with a false-positive rate of at most {target}",
        "max-false-alarms": f"For at most {amount(objective.target)} false {alarms} a day",
        "min-recall": f"For the fewest false alarms with a recall of at least {target}",
    }.get(objective.name, f"For the greatest {metric_label(objective.name)}")


def _answers(result: Tuning) -> Iterator[Answer | Text]:
    ranked = [(tool, tool.best) for tool in best_first(result) if tool.best]
    if not ranked:
        yield from targets.not_shown(result, _situation(result))
    elif result.verdict and result.verdict.outcome == "unjudged":
        yield from _no_winner_yet(result, ranked, result.verdict)
    elif not result.winners:
        yield _no_tool(result)
    else:
        yield from _recommendation(result, ranked)


def _no_tool(result: Tuning) -> Answer:
    cheapest = cheapest_without_tool(result)
    return Answer(
        situation=_situation(result),
        meaning=terms(result),
        choice=f"no tool; {cheapest.setting}",
        reasons=f"That costs {cost_of(result, cheapest)}, and no setting costs less on these data.",
    )


def _no_winner_yet(
    result: Tuning, ranked: list[tuple[TunedTool, Point]], verdict: Verdict
) -> Iterator[Answer | Text]:
    rival = shown_names(result.tools).get(verdict.rival or "")
    yield Answer(
        situation=_situation(result),
        meaning=terms(result),
        choice="no winner yet",
        standing="Cases in doubt" if verdict.doubt else "Findings still to mark",
        evidence=IN_DOUBT if verdict.doubt else f"their marks could put {rival} first",
    )
    if verdict.doubt:
        yield Text(how_to_settle(verdict.doubt))
    for tool, best in ranked[:2]:
        yield Text(f"So far: {_in_brief(result, tool, best)}")


def _recommendation(
    result: Tuning, ranked: list[tuple[TunedTool, Point]]
) -> Iterator[Answer | Text]:
    (tool, best), *others = ranked
    standing, evidence, mood = _how_sure(result, tool)
    equals = [each for each in others if each[0].name in result.winners]
    rivals = [f"Equal first: {_in_brief(result, *each)}" for each in equals] or [
        f"Runner-up: {_in_brief(result, *each)}" for each in others[:1]
    ]
    yield Answer(
        situation=_situation(result),
        meaning=terms(result),
        choice=shown_name(tool),
        setting=setting_of(tool, best),
        reasons=f"It {achievement(result, best)}.",
        runner_up=" ".join(rivals),
        standing=standing,
        evidence=evidence,
        mood=mood,
        caveats=list(_caveats(result, best)),
    )
    yield from later.checked(result, tool)
    yield from later.held_out(result, tool)
    yield from map(Text, on_new_data(result, tool, best))
    yield from map(Text, workload(result, best))
    yield from targets.promise(result, tool, best)


def _in_brief(result: Tuning, tool: TunedTool, best: Point) -> str:
    if not is_worth_using(best):
        return f"{shown_name(tool)} is no cheaper than no tool, at any setting."
    return f"{used(tool, best)} {achievement(result, best)}."


def _how_sure(result: Tuning, winner: TunedTool) -> tuple[str, str, Mood]:
    verdict, names = result.verdict, shown_names(result.tools)
    if verdict is None or verdict.outcome == "alone":
        return "A tie" if len(result.winners) > 1 else "", "", "unsure"
    if verdict.outcome == "few":
        if any(tool.best and not tool.best.counts for tool in result.tools):
            return "Not tested", "rates come without a number of cases", "unsure"
        few = "Too few groups or cases" if result.group else "Too few cases"
        few = "Too few incidents" if result.timeline else few
        return few, "how sure this lead is cannot be said", "unsure"
    rival = names[verdict.rival or ""]
    if any(tool.name == verdict.rival and not tool.best for tool in result.tools):
        return "Not settled", f"with more cases, {rival} could meet the target and win", "unsure"
    if verdict.outcome == "tied":
        tied = some([names[name] for name in (winner.name, *verdict.tied_with)])
        return "A tie", f"{tied} are {AS_GOOD}", "unsure"
    first = f"first in {percent(winner.p_best, places_for(verdict, winner.p_best))} of resamples"
    if verdict.outcome == "clear":
        return "Clear winner", first, "good"
    if len(result.winners) > 1:
        return "A tie on these data", "they are not shown to be as good on new data", "unsure"
    if verdict.negligible_lead:
        lead = f"its lead over {rival} is under {percent(NEGLIGIBLE_LEAD, 0)}, no reason to choose"
        return "Too close to call", lead, "unsure"
    first += f", pressed most by {rival}" if len(result.tools) > 2 else ""
    first += to_settle(result, verdict, winner.p_best)
    return "Too close to call", first, "unsure"


def _caveats(result: Tuning, best: Point) -> Iterator[str]:
    cheapest = cheapest_without_tool(result)
    costs = best.intervals.get("cost")
    if best.informedness is not None and (
        best.intervals.get("informedness", [best.informedness])[0] <= 0
    ):
        yield "At this setting it is not shown to beat guessing."
    elif costs and not is_as_counted(result) and costs[1] >= (cheapest.cost or 0):
        yield f"It is not shown to beat using no tool, which costs {amount(cheapest.cost)}."


def _unjudged(result: Tuning) -> Iterator[Text]:
    names = shown_names(result.tools)
    tools = sorted((tool for tool in result.tools if tool.unjudged), key=lambda t: -t.unjudged)
    if not tools:
        return
    counts = [f"{amount(tool.unjudged)} by {names[tool.name]}" for tool in tools[:_MOST_NAMED]]
    if rest := sum(tool.unjudged for tool in tools[_MOST_NAMED:]):
        counts.append(f"{amount(rest)} by the others")
    yield Text(f"Findings that the key does not judge, left out: {series(counts)}.", "warning")
