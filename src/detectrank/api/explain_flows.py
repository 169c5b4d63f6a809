"""`explain`, for alert logs that are judged against flows."""

from collections.abc import Sequence

from msgspec import structs

from detectrank.api.inputs import in_words, sentences
from detectrank.errors import InputError, quoted
from detectrank.evidence.inputs import LoadedInputs
from detectrank.model.explanation import Explanation


def explain_flows(loaded: LoadedInputs, asked: Sequence[str], at: str | None) -> Explanation:
    """Return each tool's own account of its flows and alerts."""
    logs = [
        structs.replace(account, name=tool.name, problems=sentences(tool.problems))
        for tool in loaded.tools
        if (account := tool.account(asked, at))
    ]
    if at and not any(log.cases or log.alerts for log in logs):
        raise InputError(f"there is no flow or alert at {quoted(at)}", "Check the address")
    return Explanation(
        inputs=loaded.provenance(),
        notes=in_words(loaded.notes),
        key=None,
        asked=[*asked, *filter(None, [at])],
        tools=[],
        logs=logs,
    )
