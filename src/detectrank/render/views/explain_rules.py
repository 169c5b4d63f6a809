"""What `explain` says rule by rule."""

from collections.abc import Iterator

from msgspec.structs import asdict

from detectrank.model.explanation import Explanation, ToolAccount
from detectrank.render.document import Block, Document, Section, Text
from detectrank.render.views.rules import RULE_TERMS, rules_table
from detectrank.render.words import shown_names, tally


def document(result: Explanation) -> Document:
    names = shown_names(result.tools)
    sections = [Section(names[tool.name], list(_blocks(tool))) for tool in result.tools]
    notes = Section("Notes", [RULE_TERMS, *(Text(note, "note") for note in result.notes)])
    records = [{"tool": tool.name, **asdict(rule)} for tool in result.tools for rule in tool.rules]
    return Document("What each rule catches and raises", [*sections, notes], records)


def _blocks(tool: ToolAccount) -> Iterator[Block]:
    if not tool.rules:
        yield Text("No finding names its rule.")
        return
    if noisiest := next((rule for rule in tool.rules if rule.rule and rule.false_alarms), None):
        yield Text(
            f"{noisiest.rule} raises the most false alarms, {tally(noisiest.false_alarms)}. "
            f"Switching it off would spare {tally(noisiest.only_false_alarms)} of them and lose "
            f"{tally(noisiest.only_caught)} of its {tally(noisiest.caught)} catches.",
            "lead",
        )
    yield from (Text(problem, "warning") for problem in tool.problems)
    yield rules_table(tool.rules)
