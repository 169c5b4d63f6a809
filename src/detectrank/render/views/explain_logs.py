"""What `explain` says of alert logs."""

from collections.abc import Iterator, Sequence

from detectrank.model.log_accounts import FlowAccount, LogAccount
from detectrank.render.alert_fates import ALERT_FATES, ALERT_REASONS
from detectrank.render.document import DASH, Block, Document, Record, Section, Table, Text, series
from detectrank.render.words import OUTCOMES


def document(logs: Sequence[LogAccount], asked: Sequence[str], notes: Sequence[str]) -> Document:
    if asked:
        sections = [
            Section(f"{log.name} on {series(list(asked))}", [*_warnings(log), *_lists(log)])
            for log in logs
        ]
    else:
        sections = [Section(log.name, list(_summary(log))) for log in logs]
        sections += [
            Section(
                f"Misses, false alarms and unjudged alerts of {log.name}",
                list(_lists(log)),
                detail=True,
            )
            for log in logs
            if log.cases or log.alerts
        ]
    sections.append(Section("Notes", [Text(note, "note") for note in notes]))
    records = [record for log in logs for record in _records(log)]
    return Document("Why flows were missed or flagged", sections, records)


def _summary(log: LogAccount) -> Iterator[Block]:
    missed, false = (sum(t.cases for t in log.wrong if t.attack is kind) for kind in (True, False))
    yield Text(f"Attack flows missed: {missed:,}. False alarms: {false:,}.", "lead")
    yield from _warnings(log)
    if misses := [
        (each.category or "attack", f"{each.cases:,}", ALERT_REASONS[each.reason])
        for each in log.wrong
        if each.attack
    ]:
        yield Table(("Kind of attack", "Missed", "Why"), misses, left=(0, 2))
    if fates := [(f"{n:,}", ALERT_FATES[fate]) for fate, n in log.fates.items() if fate != "total"]:
        yield Table(("Alerts", "Fate"), fates, left=(1,))


def _warnings(log: LogAccount) -> Iterator[Block]:
    return (Text(problem, "warning") for problem in log.problems)


def _lists(log: LogAccount) -> Iterator[Block]:
    def rule(name: str) -> str:
        return f"{name} ({log.messages[name]})" if name in log.messages else name

    if log.cases:
        rows = [
            (
                each.id,
                each.start[:19],
                each.place or DASH,
                _outcome(each) + (f" ({each.category})" if each.category else ""),
                series(list(map(rule, each.rules))) if each.rules else ALERT_REASONS[each.reason],
            )
            for each in log.cases
        ]
        yield Table(("Flow", "Start", "Where", "Outcome", "Why"), rows, left=range(5))
    if log.alerts:
        alerts = [
            (each.time[:19], rule(each.rule) or DASH, each.place or DASH, ALERT_FATES[each.fate])
            for each in log.alerts
        ]
        yield Table(("Alert", "Rule", "Where", "Fate"), alerts, left=range(4))
    for number, noun in ((log.cases_left_off, "flows"), (log.alerts_left_off, "alerts")):
        if number:
            yield Text(f"Not listed: {number:,} more {noun}. Ask with --case or --at.", "note")
    if not log.cases and not log.alerts:
        yield Text("There is no flow and no alert.", "lead")


def _outcome(case: FlowAccount) -> str:
    return "unlabelled" if case.attack is None else OUTCOMES[case.attack, case.reason == "flagged"]


def _records(log: LogAccount) -> Iterator[Record]:
    blank: Record = dict.fromkeys(("reason", "case", "category", "rule", "time", "place"))
    for case in log.cases:
        yield {
            "tool": log.name,
            "about": "flow",
            "outcome": _outcome(case),
            "reason": case.reason,
            "case": case.id,
            "category": case.category,
            "rule": " ".join(case.rules),
            "time": case.start,
            "place": case.place,
        }
    for alert in log.alerts:
        own: Record = {"rule": alert.rule, "time": alert.time, "place": alert.place}
        yield {"tool": log.name, "about": "alert", "outcome": alert.fate, **blank, **own}
