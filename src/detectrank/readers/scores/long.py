"""Long tables, in which a column names the tool of each row."""

from collections.abc import Callable, Mapping

from detectrank import limits
from detectrank.errors import quoted
from detectrank.readers.scores import headings
from detectrank.readers.scores.cells import cells_of
from detectrank.readers.scores.contents import tallies_of
from detectrank.readers.scores.roles import ColumnRoles, ScoreOptions, find_roles


def by_tool(
    whole: ColumnRoles,
    options_for: Callable[[str], ScoreOptions],
    attacks: Mapping[str, bool] | None = None,
) -> dict[str, ColumnRoles]:
    """Return each tool's rows, or nothing if the table is not a long one.

    Every tool must have rows of both classes, which an attacker's tool, such as sqlmap, has not.
    """
    table, label = whole.table, whole.context.get("label")
    column = table.find(*headings.TOOL, *(() if whole.detectors[1:] else headings.MAYBE_TOOL))
    if column is None or column in (*whole.detectors, *whole.context.values()):
        return {}
    if label is None and not _repeats_ids(whole):
        return {}
    cells = cells_of(table)
    tallies = tallies_of(cells, column, label) or []
    spellings: dict[str, set[str]] = {}
    classes: dict[str, set[bool | None]] = {}
    for text, its_label, _ in tallies:
        tool = (text or "").strip().casefold()
        spellings.setdefault(tool, set()).add(text or "")
        classes.setdefault(tool, set()).add(whole.attacks.get(its_label or ""))
    complete = [tool for tool in classes if tool and (not label or {True, False} <= classes[tool])]
    if not complete or 2 * len(complete) < len(classes):
        return {}
    if odd := sorted(classes.keys() - complete):
        name = min(spellings[odd[0]]).strip()
        cause = f"{quoted(name)} has rows of only one class" if name else "some rows name no tool"
        remedy = "Complete or remove those rows; if this is not the detector's name, rename it"
        raise table.error(cause, remedy, column=column)
    limits.TOOLS.check(len(complete), table.source.label)
    # One tool's answers may be words where another's are numbers.
    settled = {c: why for c, why in whole.left_out.items() if why in ("numbering", "time", "truth")}
    parts = {}
    for tool in sorted(complete):
        own = cells.where(column, texts := sorted(spellings[tool]))
        name = min(text.strip() for text in texts)
        roles = find_roles(own, options_for(name), attacks, settled | {column: "text"})
        roles.left_out.pop(column, None)
        roles.context["tool"] = column
        parts[name] = roles
    return parts


def _repeats_ids(roles: ColumnRoles) -> bool:
    from detectrank.readers.scores.join import repeats_ids

    return roles.table.find(*headings.ID) is not None and repeats_ids(roles)
