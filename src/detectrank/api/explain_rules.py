"""`explain`, rule by rule."""

from detectrank.api.inputs import in_words, sentences
from detectrank.errors import InputError
from detectrank.evidence.inputs import LoadedInputs
from detectrank.methods.rules import rule_figures
from detectrank.model.explanation import Explanation, ToolAccount


def explain_rules(loaded: LoadedInputs) -> Explanation:
    tools = [
        ToolAccount(
            tool.name,
            cases=[],
            findings=[],
            problems=sentences(tool.problems),
            incomplete=tool.incomplete,
            rules=rule_figures(tool.rule_hits(marked_only=True)),
        )
        for tool in loaded.tools
    ]
    if not any(tool.rules for tool in tools):
        cause = "no finding in these inputs names its rule"
        raise InputError(cause, "Give scanner reports or alert logs, or a table with a rule column")
    notes = [note for note in loaded.notes if note.code != "by-project"]  # nothing is resampled
    return Explanation(
        inputs=loaded.provenance(), notes=in_words(notes), key=loaded.key, asked=[], tools=tools
    )
