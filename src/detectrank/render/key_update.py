"""What `key update` and `key import` say that they did."""

from collections.abc import Iterator

from detectrank.errors import one_line
from detectrank.model.key_update import Conflict, KeyUpdate
from detectrank.model.notes import Problem
from detectrank.render.document import series
from detectrank.render.notes import scans, sentence, worded

REMEDIES = scans.REMEDIES | {
    "key-out-of-date": (
        "Follow the code with --old and --new, or with --repo and --since; "
        "if it has not changed, give its folder as both --old and --new"
    ),
}
_NOW_DRAFTED = (
    "The key now has rows from the tools' findings, so compare treats it as a draft, "
    "which has no true negatives."
)


def summary(update: KeyUpdate, out: str) -> str:
    counted = {
        "Moved with their code": update.moved,
        "Changed, so to be marked again (see earlier_mark)": update.changed,
        "Retired, as their code is gone": update.retired,
        "Added": update.added,
        "Widened to accept another CWE or line": update.widened,
        "Marked true from triage": update.marked_true,
        "Marked false from triage": update.marked_false,
        "Left unmarked, as closed without being called wrong": update.set_aside,
        "Kept but not counted, as fixed or removed (see --count-fixed)": update.closed,
        "Kept but not counted, as they have no CWE": update.unmapped,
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
    lines += [*_conflicts(update.conflicts), *update.notes]
    if update.now_drafted:
        lines.append(_NOW_DRAFTED)
    return "\n".join(map(one_line, lines))


def warning(problem: Problem) -> str:
    what = f"{problem.file}: {worded(problem)}." if problem.file else sentence(problem)
    if problem.code == "key-out-of-date":
        return f"{what} They have new rows. Check that the key and the reports are of one commit."
    return what


def _conflicts(conflicts: list[Conflict]) -> Iterator[str]:
    if conflicts:
        yield f"Conflicts for you to settle: {len(conflicts):,}."
    for each in conflicts:
        ours = "left unmarked" if each.mark is None else f"still marked {str(each.mark).lower()}"
        yield f"  {each.id} at {each.place} is {ours}; {each.triage}."


def _rows(ids: list[str]) -> str:
    return f"{len(ids):,} ({_first(ids)})"


def _first(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
