"""The rules that a tuning switches off."""

from collections.abc import Iterator

from detectrank.model.tuning import TunedTool, Tuning
from detectrank.render.document import Section, Table, Text
from detectrank.render.earlier_output import RULES_HEADING
from detectrank.render.views.rules import RULE_TERMS, rules_table
from detectrank.render.views.tuning.sentences import achievement
from detectrank.render.views.tuning.settings import best_first
from detectrank.render.words import shown_names


def rules_section(result: Tuning) -> Section:
    tools = [tool for tool in best_first(result) if tool.rules_off is not None]
    blocks = [block for tool in tools for block in _switched_off(result, tool)]
    terms = [RULE_TERMS] if any(tool.rules_off for tool in tools) else []
    return Section("Rules to switch off", [*blocks, *terms])


def _switched_off(result: Tuning, tool: TunedTool) -> Iterator[Text | Table]:
    name = shown_names([tool])[tool.name]
    if not tool.best:
        yield Text(f"{name}: no choice of rules is shown to meet the target.")
    elif not (off := set(tool.rules_off or ())):
        yield Text(f"{name}: none. Switching rules off gains too little on unseen cases.")
    else:
        yield Text(f"With all its rules, {name} {achievement(result, tool.points[0])}.")
        yield rules_table([rule for rule in tool.rules if rule.rule in off], name)


def rules_to_switch_off(result: Tuning) -> str:
    """Return a rule on each line. Where there are several tools, a comment names each."""
    tools = [tool for tool in best_first(result) if tool.rules_off is not None]
    lines = [RULES_HEADING]
    for tool in tools:
        if len(tools) > 1:
            lines.append(f"# {tool.name}")
        lines += tool.rules_off or ()
    return "".join(f"{' '.join(line.splitlines())}\n" for line in lines)
