"""Which tool to use in each scenario, at what setting, and how sure that is, in a buyer's words."""

from collections.abc import Iterator, Sequence

from detectrank.model.evaluation import Counts, Evaluation, Metrics, Placing, Ranking
from detectrank.render.document import Answer, Mood, capitalised, series
from detectrank.render.estimates import count_in, false_alarms_in, is_estimated
from detectrank.render.notes import how_to_settle
from detectrank.render.numbers import amount, percent
from detectrank.render.views.certainty import AS_GOOD, places_for, to_settle
from detectrank.render.views.comparison.settings import on_unseen_cases, setting_of
from detectrank.render.views.incidents.words import achieved, per_day
from detectrank.render.words import shown_name, shown_names, some, with_setting

_STANDINGS: dict[str, tuple[str, Mood]] = {
    "clear": ("Clear winner", "good"),
    "close": ("Too close to call", "unsure"),
    "tied": ("A tie", "unsure"),
    "few": ("Too little data", "unsure"),
}
_ROUNDING = 1e-10


def answers(result: Evaluation) -> list[Answer]:
    """Return an answer for each scenario, and one for several where they agree."""
    alike: dict[object, list[Ranking]] = {}
    for ranking in result.rankings:
        if ranking.verdict and ranking.verdict.doubt:
            alike.setdefault(ranking.verdict.doubt, []).append(ranking)
        elif outcome_of(ranking) != "guessing":
            shown = (*leaders(ranking), *filter(None, [_runner_up(ranking)]))
            uses = tuple((_use(result, each), each.counts) for each in shown)
            alike.setdefault((outcome_of(ranking), len(leaders(ranking)), uses), []).append(ranking)
    return [_answer(result, rankings) for rankings in alike.values()]


def outcome_of(ranking: Ranking) -> str | None:
    return ranking.verdict.outcome if ranking.verdict else None


def leaders(ranking: Ranking) -> list[Placing]:
    """Return the first tool, and any that are level with it."""
    equals = ranking.verdict.tied_with if ranking.verdict else []
    return [each for each in ranking.order if each.rank == 1 or each.tool in equals]


def achievement(result: Evaluation, counts: Counts, metrics: Metrics, in_full: bool = True) -> str:
    """Return what a tool catches, and how many false alarms it raises for that."""
    if not counts.are_known:
        return _by_rates(metrics, in_full)
    if result.timeline and (merged := metrics.get("false_alarms")) is not None:
        return f"catches {amount(counts.tp)}, with {per_day(merged / result.timeline.days)}"
    by_rate = result.cases_differ or result.base_rate is not None
    about = "about " if is_estimated(result.key) else ""
    caught = f"catches {about}{count_in(result.key, counts.tp)}"
    if in_full or result.cases_differ:
        caught += f" of {count_in(result.key, counts.positives)}"
        caught += f" ({percent(metrics['recall'])})" if metrics["recall"] is not None else ""
    if known_false_alarms(counts, metrics) is None:
        return f"{caught}; its false alarms are unknown" if in_full else caught
    alarms = false_alarms_in(result.key, counts.fp)
    if by_rate and metrics["fpr"] == 0:  # that is no ground for promising that every alarm is real
        return f"{caught}, with no false alarm in {amount(counts.tn)} benign cases"
    if by_rate and metrics["fpr"] is not None:
        alarms += f" ({percent(metrics['fpr'])} of benign)"
    if in_full and metrics["precision"] is not None:
        alarms += f"; {percent(metrics['precision'])} of alarms are real"
    return f"{caught}, with {alarms}"


def _by_rates(metrics: Metrics, in_full: bool) -> str:
    words = f"catches {percent(metrics['recall'])}, and flags {percent(metrics['fpr'])} of benign"
    if in_full and metrics["fpr"] and metrics["precision"] is not None:
        words += f"; {percent(metrics['precision'])} of alarms are real"
    return words


def known_false_alarms(counts: Counts, metrics: Metrics) -> float | None:
    """Return the false alarms. Format 1 has 0 for an unknown number, which leaves F1 undefined."""
    is_unknown = not counts.fp and counts.tn is None and metrics["f1"] is None
    return None if is_unknown else counts.fp


def _answer(result: Evaluation, rankings: Sequence[Ranking]) -> Answer:
    ranking, names = rankings[0], shown_names(result.tools)
    (winner, *equals), second = leaders(ranking), _runner_up(ranking)
    is_all = len(rankings) == len(result.rankings) > 1
    choice, setting = names[winner.tool], setting_of(result, winner)
    standing, mood = _STANDINGS.get(outcome_of(ranking) or "", ("", "unsure"))
    figures = _figures(result, winner)
    reasons = f"{capitalised(figures)}."
    if ranking.verdict and ranking.verdict.doubt:
        shown = {winner.tool, ranking.verdict.rival}
        reasons = " ".join(_in_doubt(result, each) for each in ranking.order if each.tool in shown)
        choice, setting, second = "no winner yet", "", None
    elif outcome_of(ranking) == "unjudged":
        reasons = f"So far {_use(result, winner)} {figures}."
        choice, setting, second = "no winner yet", "", _runner_up(ranking, after=[winner])
    elif equals:
        uses = [_use(result, each) for each in (winner, *equals)]
        choice, setting, standing = some(uses, word="or"), "", standing or "A tie"
        reasons = f"Each {figures}."
        if other := next((each for each in equals if each.metrics != winner.metrics), None):
            reasons = (
                f"{names[winner.tool]} {figures}. "
                f"{names[other.tool]} {_figures(result, other, in_full=False)}."
            )
    runner_up = second and f"Runner-up: {_use(result, second)} {_figures(result, second, False)}."
    return Answer(
        situation="Every scenario" if is_all else series([each.scenario for each in rankings]),
        meaning=". ".join(filter(None, (each.meaning for each in rankings))),
        choice=choice,
        setting=setting,
        standing=standing,
        mood=mood,
        evidence=_evidence(result, rankings),
        reasons=reasons,
        runner_up=runner_up or "",
        caveats=[
            *_on_new_cases(rankings),
            *dict.fromkeys(text for each in rankings for text in _caveats(result, each)),
        ],
    )


def _in_doubt(result: Evaluation, placing: Placing) -> str:
    if not placing.caught_range:
        return f"{_use(result, placing)} {_figures(result, placing)}."
    least, most, total = (
        count_in(result.key, each) for each in (*placing.caught_range, placing.counts.positives)
    )
    return f"{_use(result, placing)} catches between {least} and {most} of {total}."


def _runner_up(ranking: Ranking, after: Sequence[Placing] = ()) -> Placing | None:
    ahead = after or leaders(ranking)
    return next((each for each in ranking.order if each not in ahead), None)


def _use(result: Evaluation, placing: Placing) -> str:
    return with_setting(shown_name(result.tool(placing.tool)), setting_of(result, placing))


def _figures(result: Evaluation, placing: Placing, in_full: bool = True) -> str:
    if placing.incidents:
        return achieved(placing.incidents, in_full)
    figures = achievement(result, placing.counts, placing.metrics, in_full)
    if runs := result.tool(placing.tool).runs:
        figures += f" (mean of {len(runs)} runs)"
    return f"{figures}, on unseen cases" if on_unseen_cases(placing) else figures


def _evidence(result: Evaluation, rankings: Sequence[Ranking]) -> str:
    """Return what the standing rests on, for the least sure of these scenarios."""
    ranking = min(rankings, key=lambda each: each.order[0].p_best or 0)
    verdict, share = ranking.verdict, ranking.order[0].p_best
    if verdict is None or verdict.outcome not in ("clear", "close", "tied"):
        return ""
    if verdict.outcome == "tied":
        return f"they are {AS_GOOD}"
    if verdict.negligible_lead:
        return f"on these cases the first two are {AS_GOOD}"
    places = places_for(verdict, share)
    shares = {percent(each.order[0].p_best, places) for each in rankings}
    least = "at least " if len(shares) > 1 else ""
    first = f"first in {least}{percent(share, places)} of resamples"
    second = _runner_up(ranking)
    if verdict.outcome == "close" and second and verdict.rival not in (None, second.tool):
        first += f", pressed most by {shown_names(result.tools)[verdict.rival or '']}"
    return first + to_settle(result, verdict, share)


def _on_new_cases(rankings: Sequence[Ranking]) -> Iterator[str]:
    """Yield one warning for scenarios that share an answer, though each has its own estimate."""
    winners = [each.order[0] for each in rankings]
    if unseen := [each.held_out.metrics for each in winners if each.held_out and each.is_flattered]:
        recall, precision = (_span([each[n] for each in unseen]) for n in ("recall", "precision"))
        yield f"On new cases, expect {recall} caught and {precision} of alarms real."


def _span(shares: Sequence[float | None]) -> str:
    known = [each for each in shares if each is not None]
    ends = min(known, default=None), max(known, default=None)
    return " to ".join(dict.fromkeys(map(percent, ends)))


def _caveats(result: Evaluation, ranking: Ranking) -> Iterator[str]:
    winner, second = ranking.order[0], _runner_up(ranking)
    if ranking.verdict and ranking.verdict.doubt:
        yield how_to_settle(ranking.verdict.doubt)
        return
    if winner.caught_range:
        yield f"With the cases in doubt, {_in_doubt(result, winner)}"
    if winner.above_chance is False and winner.metrics["informedness"] is not None:
        yield "No tool is shown to beat guessing."
    elif second and second.above_chance is False and second.metrics["informedness"] is not None:
        yield "The runner-up is not shown to beat guessing."
    if better := [b for b in ranking.baselines if (b.score or 0) > winner.score + _ROUNDING]:
        top = max(better, key=lambda baseline: baseline.score or 0)
        yield f"To {top.name} would score more."
