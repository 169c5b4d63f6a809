"""Tools' figures in each period of time."""

from collections.abc import Mapping, Sequence
from functools import partial

from detectrank.model.evaluation import Period
from detectrank.render.charts import timelines
from detectrank.render.charts.curves import MOST_CURVES
from detectrank.render.document import DASH, Block, Chart, Section, Table
from detectrank.render.numbers import amount, percent
from detectrank.render.views.incidents.words import moment, rounded
from detectrank.render.words import only_first


def by_period(periods: Mapping[str, Sequence[Period]], for_page: bool = False) -> Section:
    """Return a table for each tool that has periods. The tools come best first."""
    having = {name: own for name, own in periods.items() if own}
    blocks: list[Block] = [
        Table.of(list(map(_row, own)), name, words=("From",)) for name, own in having.items()
    ]
    if having:
        chart = Chart(
            "periods",
            "Recall by period",
            "A period without attacks has no point." + only_first(MOST_CURVES, len(having)),
            partial(timelines.periods, dict(list(having.items())[:MOST_CURVES])),
        )
        blocks.insert(0, chart)
    return Section("By period", blocks, for_page=for_page)


def _row(period: Period) -> dict[str, str]:
    counts, metrics = period.counts, period.metrics
    return {
        "From": moment(period.start),
        "Caught": f"{amount(counts.tp)} of {amount(counts.positives)}",
        "Recall": percent(metrics["recall"]),
        "False alarms": amount(metrics.get("false_alarms", counts.fp)),
        "A day": rounded(metrics.get("false_alarms_per_day")),
        "FPR": DASH if "false_alarms" in metrics else percent(metrics["fpr"], 2),
    }
