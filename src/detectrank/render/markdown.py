"""Documents as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from detectrank.errors import one_line
from detectrank.render.document import Document, Table, Text

# Inline markup, what starts a list, and what GitHub would turn into a link, mention or emoji.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=\s|-|=)|(?<=^\d)[.)](?=\s)|:(?=//|\w+:)"
    r"|(?<=www)\."
)
_TONES = {"lead": "**{}**", "warning": "> **Warning:** {}"}


def to_markdown(document: Document) -> str:
    parts = [f"# {_escape(document.title)}"]
    parts += [_escape(document.subtitle)] if document.subtitle else []
    for section in filter(None, (*document.sections, document.provenance)):
        body = [
            _table(block) if isinstance(block, Table) else _paragraph(block)
            for block in section.written()
        ]
        if body:
            parts += [f"## {_escape(section.title)}", *body]
    return "\n\n".join(parts) + "\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text).strip())


def _paragraph(text: Text) -> str:
    return _TONES.get(text.tone, "{}").format(_escape(text.text))


def _table(table: Table) -> str:
    rule = ["---" if index in table.left else "--:" for index in range(len(table.columns))]
    lines = [_row(map(_escape, table.columns)), _row(rule)]
    lines += [_row(map(_escape, row)) for row in table.rows]
    return (f"*{_escape(table.title)}*\n\n" if table.title else "") + "\n".join(lines)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
