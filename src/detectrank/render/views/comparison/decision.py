"""The first screen: the headline, the answers, and whatever could change them."""

from collections import Counter
from collections.abc import Iterator

from detectrank.model.evaluation import Evaluation
from detectrank.model.verdict import NEGLIGIBLE_LEAD
from detectrank.render.document import Block, Legend, Section, Text, series
from detectrank.render.estimates import estimates
from detectrank.render.notes import IN_DOUBT
from detectrank.render.numbers import amount, percent
from detectrank.render.views.certainty import AS_GOOD
from detectrank.render.views.comparison import recalls
from detectrank.render.views.comparison.answers import achievement, answers, leaders, outcome_of
from detectrank.render.views.comparison.settings import best_first, with_own_setting
from detectrank.render.views.incidents.words import how_counted
from detectrank.render.views.problems import incomplete_scans, warnings_in_brief
from detectrank.render.words import exact_percent, shown_names, some

_MOST_LISTED = 6


def decision(result: Evaluation) -> Section:
    found = answers(result)
    meanings = [
        f"{r.scenario}: {r.meaning.partition(';')[0]}." for r in result.rankings if r.meaning
    ]
    blocks: list[Block] = [
        *(Text(line, "lead") for line in _headline(result)),
        *incomplete_scans(result.tools),
        *estimates(result.key),
        *found,
        *(Text(line) for line in _better_together(result)),
        *(Text(line) for line in recalls.in_brief(result)),
        *(Text(line, "warning") for line in (*_unjudged(result), *_different_cases(result))),
        *warnings_in_brief(result.tools),
        Text(" ".join([*(result.caveats or ()), *_terms(result)]), "note"),
        *([Legend(" ".join(meanings))] if found and meanings else []),
    ]
    return Section("Which tool to use", blocks)


def _headline(result: Evaluation) -> Iterator[str]:
    names, rankings = shown_names(result.tools), result.rankings
    outcomes = set(map(outcome_of, rankings))
    if outcomes == {"guessing"}:
        yield (
            "No tool is shown to beat guessing, so there is no winner."
            if len(names) > 1
            else f"{series(list(names.values()))} is not shown to beat guessing."
        )
    elif "unjudged" in outcomes:
        where = "" if len(outcomes) == 1 else " in some scenarios"
        if any(each.verdict and each.verdict.doubt for each in rankings):
            yield f"There is no winner yet{where}, as {IN_DOUBT}."
        else:
            advice = "mark the unjudged findings, which could change it"
            yield f"There is no winner yet{where}: {advice}."
    elif len(names) > 1 and len(rankings) > 1:
        yield _first_places(result)


def _first_places(result: Evaluation) -> str:
    names, rankings = shown_names(result.tools), result.rankings
    wins = Counter(each.tool for ranking in rankings for each in leaders(ranking))
    most = max(wins.values())
    first = [tool for tool, count in wins.items() if count == most]
    who = some([names[tool] for tool in first])
    if len(first) > 1 and most < len(rankings):
        return "The best tool depends on the scenario."
    if len(first) > 1:
        is_sure = all(outcome_of(ranking) != "few" for ranking in rankings)
        return f"{who} are {AS_GOOD}." if is_sure else f"{who} share first place in every scenario."
    won = [outcome_of(r) for r in rankings if r.verdict and r.order[0].tool == first[0]]
    where = "every scenario" if most == len(rankings) else f"{most} of {len(rankings)} scenarios"
    clear = won.count("clear")
    sure = {0: ", but its lead is not sure", most: ", and clearly"}.get(
        clear, f", and clearly in {clear}"
    )
    return f"{who} comes first in {where}{sure if won else ''}."


def _better_together(result: Evaluation) -> Iterator[str]:
    """Name the pair that gains most over a winner."""
    pairs = [
        (ranking.gain_of(pair), pair, ranking)
        for ranking in result.rankings
        for pair in ranking.best_combinations
        if len(pair.tools) == 2 and (pair.gain is not None or result.method == "wsm")
        if ranking.verdict is None or ranking.verdict.names_a_winner
    ]
    if not pairs:
        return
    gain, pair, ranking = max(pairs, key=lambda each: each[0])
    if gain > NEGLIGIBLE_LEAD:
        one, other = (with_own_setting(result.tool(tool)) for tool in pair.tools)
        who = f"either {one} or {other}" if pair.needed == 1 else f"both {one} and {other}"
        figures = achievement(result, pair.counts, pair.metrics, in_full=False)
        yield f"Better still for {ranking.scenario}: flag what is flagged by {who}. That {figures}."


def _unjudged(result: Evaluation) -> Iterator[str]:
    names = shown_names(result.tools)
    having = [
        f"{names[tool.name]} {amount(tool.unjudged)} of {amount(tool.findings['total'])}"
        for tool in best_first(result)
        if tool.unjudged
    ]
    what = "findings, which match no marked case" if result.key else "alerts, on no labelled flow"
    if having:
        yield f"Unjudged {what}: {some(having, _MOST_LISTED)}."


def _different_cases(result: Evaluation) -> Iterator[str]:
    if result.cases_differ:
        rate = result.common_base_rate
        scored = f" All are scored at one base rate, {percent(rate)}." if rate else ""
        yield f"The tools' cases differ, and some may be harder.{scored}"


def _terms(result: Evaluation) -> Iterator[str]:
    if result.timeline:
        yield how_counted(result.timeline)
        if result.base_rate is not None:
            yield f"Precision is as if incidents filled {exact_percent(result.base_rate)} of time."
        return
    if result.key:
        yield "Positive means vulnerable."
    elif not all(tool.curve or tool.findings["total"] for tool in result.tools):
        yield "Positive means attack or vulnerable."
    if result.base_rate is not None:
        yield f"Precision is at a base rate of {exact_percent(result.base_rate)}."
    elif any(tool.metrics["fpr"] is not None for tool in result.tools):
        yield "Give your share of attacks with --base-rate."
