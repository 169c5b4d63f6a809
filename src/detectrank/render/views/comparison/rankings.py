"""The rankings in full, and what would change them."""

from detectrank.model.evaluation import Evaluation, Placing, Ranking
from detectrank.render.document import DASH, Section, Table, Text, series
from detectrank.render.numbers import decimal, percent
from detectrank.render.views.comparison import figures
from detectrank.render.views.comparison.settings import best_first, setting_of
from detectrank.render.words import exact_percent, figure, metric_label, shown_names, span


def scores(result: Evaluation) -> Section:
    """Return every tool's place and score in every scenario, over the trivial baselines."""
    names, rankings = shown_names(best_first(result)), result.rankings
    placings = [{placing.tool: placing for placing in ranking.order} for ranking in rankings]
    rows = [
        [names[tool], *(f"#{each[tool].rank}  {decimal(each[tool].score)}" for each in placings)]
        for tool in names
    ]
    rows += [
        [f"({alike[0].name})", *(decimal(baseline.score) for baseline in alike)]
        for alike in zip(*(ranking.baselines for ranking in rankings), strict=True)
        if alike[0].score is not None
    ]
    table = Table(["Tool", *(ranking.scenario for ranking in rankings)], rows, _direction(result))
    return Section("Scores", [*(figures.rankings(result) if len(names) > 1 else ()), table])


def in_full(result: Evaluation) -> Section:
    blocks: list[Table | Text] = []
    for ranking in result.rankings:
        weights = ", ".join(
            f"{metric_label(n)} {percent(w, 0)}" for n, w in ranking.weights.items()
        )
        meaning = f"{ranking.meaning}. " if ranking.meaning else ""
        blocks += [_table(result, ranking), Text(f"{meaning}Weights: {weights}.", "note")]
    return Section("The rankings in full", blocks, detail=True)


def sensitivity(result: Evaluation) -> Section:
    won = [r for r in result.rankings if r.verdict is None or r.verdict.names_a_winner]
    texts = [Text(f"{r.scenario}: {' '.join(_what_if(result, r))}") for r in won]
    title = "What would change the winner"
    return Section(title, texts if len(result.tools) > 1 else [], detail=True)


def project_winners(result: Evaluation) -> Section:
    names, rankings = shown_names(result.tools), result.rankings
    rows = [
        [project, *(series([names[t] for t in r.winners_by_project[project]]) for r in rankings)]
        for project in rankings[0].winners_by_project
    ]
    table = Table(["Project", *(r.scenario for r in rankings)], rows, left=range(len(rankings) + 1))
    return Section("Who wins on each project", [table] if rows else [])


def _table(result: Evaluation, ranking: Ranking) -> Table:
    names = shown_names(result.tools)
    rows = [
        {
            "Tool": f"{placing.rank}. {names[placing.tool]}",
            "Setting": setting_of(result, placing) or DASH,
            "Beats guessing": {True: "yes", False: "not shown", None: DASH}[placing.above_chance]
            if any(each.above_chance for each in ranking.order)
            else DASH,
            _direction(result) or "Score": decimal(placing.score),
            "95% interval": span("score", placing.score_interval),
            "Wins": percent(placing.p_best, 0),
            "Places": _places(placing),
            "Recall": figure("recall", placing.metrics["recall"]),
            "FPR": figure("fpr", placing.metrics["fpr"]),
            "Precision": figure("precision", placing.metrics["precision"]),
        }
        for placing in ranking.order
    ]
    return Table.of(rows, ranking.scenario, words=("Tool", "Setting"))


def _direction(result: Evaluation) -> str:
    return figures.LOWEST_IS_BEST if result.method == "vikor" else ""


def _places(placing: Placing) -> str:
    return " to ".join(map(str, dict.fromkeys(placing.rank_interval or [DASH])))


def _what_if(result: Evaluation, ranking: Ranking) -> list[str]:
    names, winner, sentences = shown_names(result.tools), ranking.order[0], []
    if ranking.lead_on:
        sentences.append(f"{names[winner.tool]} leads mostly on {metric_label(ranking.lead_on)}.")
    if change := ranking.weight_change:
        moved = f"{percent(change.moved)} of the weight to {metric_label(change.towards)}"
        sentences.append(f"Moving {moved} brings {names[change.tool]} level.")
    elif result.method == "wsm" or (result.method == "wpm" and result.format > 1):
        sentences.append("No change of weights changes the winner.")
    sentences.append(
        f"{names[winner.tool]} wins under {percent(winner.weight_share, 0)} of all weights."
    )
    dissent: dict[str, list[str]] = {}
    for method, winners in ranking.winners_by_method.items():
        if winner.tool not in winners:
            dissent.setdefault(names[winners[0]], []).append(method.upper())
    if picks := [f"{series(methods)} would pick {tool}" for tool, methods in dissent.items()]:
        sentences.append(f"The methods disagree: {'; '.join(picks)}.")
    spans = [
        f"{series([names[tool] for tool in each.winners])} "
        f"from {exact_percent(each.low)} to {exact_percent(each.high)}"
        for each in ranking.winners_by_base_rate
    ]
    return [*sentences, *([f"By base rate: {'; '.join(spans)}."] if spans else [])]
