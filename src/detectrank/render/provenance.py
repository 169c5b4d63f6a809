"""Where a result came from."""

from detectrank.errors import counted
from detectrank.model.result import Result
from detectrank.model.scan import KeySummary
from detectrank.render.document import DASH, Block, Section, Table, Text


def provenance(result: Result) -> Section:
    command = result.__struct_config__.tag
    blocks: list[Block] = [Text(f"Made by detectrank {result.version}, with {command}.", "note")]
    if isinstance(key := getattr(result, "key", None), KeySummary):
        blocks.append(Text(_matching(key), "note"))
    if rows := [[each.name, each.role, each.sha256 or DASH] for each in result.inputs]:
        blocks.append(Table(["Input", "Read as", "SHA-256"], rows, left=range(3)))
    return Section("Provenance", blocks)


def _matching(key: KeySummary) -> str:
    near = f", within {counted(key.line_tolerance, 'line')}" if key.line_tolerance else ""
    strays = " The key is complete: a finding at no case is a false alarm." if key.complete else ""
    dismissed = " Dismissed findings count as raised." if key.counts_dismissed else ""
    return (
        f"Findings were matched to {key.name} by the {key.policy} policy{near}.{strays}{dismissed}"
    )
