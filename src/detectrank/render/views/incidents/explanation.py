"""Why each incident was missed, and which rules raise the false alarms."""

from msgspec.structs import asdict

from detectrank.errors import counted
from detectrank.model.explanation import Explanation
from detectrank.model.incidents import IncidentAccount, ToolIncidents
from detectrank.render.document import Block, Document, Record, Section, Table, Text
from detectrank.render.views.incidents.words import achieved, duration, moment
from detectrank.render.views.problems import notes_section
from detectrank.render.views.rules import RULE_TERMS, rules_table
from detectrank.render.words import as_subject, setting_words


def document(result: Explanation) -> Document:
    sections = [*map(_section, result.incidents), notes_section(result)]
    records = [record for tool in result.incidents for record in _records(tool)]
    return Document("Why incidents were missed", sections, records)


def _section(tool: ToolIncidents) -> Section:
    setting = setting_words(None, tool.threshold, tool.lower_is_suspicious)
    subject = as_subject(tool.name, setting)
    blocks: list[Block] = [Text(f"{subject} {achieved(tool.figures)}.", "lead")]
    rows = [
        {
            "Incident": each.incident.name,
            "Start": moment(each.incident.start),
            "What happened": _what_happened(each),
        }
        for each in sorted(tool.incidents, key=lambda each: each.delay_seconds is not None)
    ]
    if rows:
        blocks.append(Table.of(rows, words=list(rows[0])))
    if tool.rules:
        blocks += rules_table(tool.rules), RULE_TERMS
    return Section(tool.name, blocks)


def _records(tool: ToolIncidents) -> list[Record]:
    return [
        {"tool": tool.name, **asdict(each), **asdict(each.incident), "incident": each.incident.name}
        for each in tool.incidents
    ]


def _what_happened(account: IncidentAccount) -> str:
    if account.delay_seconds is not None:
        rule = f", first by {account.first_rule}" if account.first_rule else ""
        alerts = counted(account.alerts, "alert")
        return f"Caught after {duration(account.delay_seconds)}{rule}; {alerts}."
    said = "Missed."
    if account.best_score is not None:
        said += f" Its most suspicious score is {account.best_score!r}."
    near = {"before it began": account.seconds_before, "after it ended": account.seconds_after}
    if gaps := [(seconds, side) for side, seconds in near.items() if seconds is not None]:
        seconds, side = min(gaps)
        said += f" The nearest alert came {duration(seconds)} {side}."
    return said
