"""A key whose lines are under a heading that is not known must not become one of whole files."""

import re

from detectrank.errors import quoted
from detectrank.model.names import normalise
from detectrank.readers import column_names as names
from detectrank.readers.tables.table import InputTable

_LINES = re.compile(r"\[?(L|[Ll]ines? ?|:)?\d{1,6}(\.0)?( ?[-\u2013,;:] ?L?\d{1,6})*\]?")
_NO_LINES = re.compile(
    r".*(cwe|severity|priority|score|weight|year|date|count|group|level|rank|version|ticket|issue"
    r"|confidence|cvss|risk|category|project|fold|split|batch|index|vulnerab|label|unnamed).*"
    r"|(.*(case|test|finding|rule|bug|commit))?(id|no\.?|number)?|rules?|found ?by|param(eter)?"
)


def refuse_unknown_lines(table: InputTable) -> None:
    """Refuse a table that has files and no column of lines, if another column looks like one."""
    if table.find(*names.LINE) or not table.find(*names.FILE):
        return
    known = {table.find(*some) for some in (names.FILE, names.CWE, names.VULNERABLE, names.TEST)}
    for column in table.columns:
        heading = normalise(column)
        is_other = "line" not in heading and (_NO_LINES.fullmatch(heading) or heading == "case")
        if column not in known and not is_other and _holds_lines(table.text(column)):
            remedy = (
                "Rename it to 'line' if they are, or add an empty column 'line' "
                "if each case is a whole file"
            )
            cause = f"there is no column 'line', and {quoted(column)} may hold the cases' lines"
            raise table.error(cause, remedy)


def _holds_lines(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    counts_rows = any(
        len(cells) > 1 and cells == [str(row) for row in range(first, first + len(cells))]
        for first in (0, 1)
    )
    if counts_rows or set(filled) <= {"0", "1"}:
        return False
    return 2 * sum(bool(_LINES.fullmatch(cell)) for cell in filled) >= len(filled)
