"""What `key update` and `key import` say that they did."""

from collections.abc import Iterator

from detectrank.errors import listed, one_line
from detectrank.model.key_update import Conflict, KeyUpdate
from detectrank.render.document import series


def summary(update: KeyUpdate, out: str) -> str:
    counted = {
        "Moved with their code": update.moved,
        "Changed, so marks wait for review under earlier_mark": update.changed,
        "Retired, as their code is gone": update.retired,
        "Added": update.added,
        "Widened to accept another CWE or line": update.widened,
        "Marked true from triage": update.marked_true,
        "Marked false from triage": update.marked_false,
        "Left unmarked, as closed without being called wrong": update.set_aside,
        "Kept but not counted, as fixed since (see --count-fixed)": update.fixed,
    }
    lines = [f"Wrote {out}. Rows: {update.rows:,}; still to mark: {update.to_mark:,}."]
    lines += [f"  {what}: {_rows(ids)}." for what, ids in counted.items() if ids]
    if update.renamed:
        renames = [f"{old} to {new}" for old, new in update.renamed.items()]
        lines.append(f"  Files renamed: {len(renames):,} ({_first(renames)}).")
    if update.new_tools:
        lines.append(f"  New tools: {series(update.new_tools)}.")
    if len(lines) == 1:
        lines.append("  No row had to be moved, added or marked.")
    return "\n".join(map(one_line, [*lines, *conflict_lines(update.conflicts), *update.notes]))


def conflict_lines(conflicts: list[Conflict]) -> Iterator[str]:
    if conflicts:
        yield f"Conflicts for you to settle: {len(conflicts):,}."
    for each in conflicts:
        ours = "left unmarked" if each.mark is None else f"still marked {str(each.mark).lower()}"
        yield f"  {listed([each.id])} at {each.place} is {ours}; {each.triage}."


def _rows(ids: list[str]) -> str:
    return f"{len(ids):,} ({_first(ids)})"


def _first(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
