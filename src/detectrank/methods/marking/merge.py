"""Two people's marks on one key, as one key."""

from collections.abc import Sequence
from dataclasses import replace

from detectrank.errors import InputError, quoted
from detectrank.model.key_sheet import KeySheet, MarkedSheet, RowCells
from detectrank.model.locations import tidy_path
from detectrank.model.marking import DISPUTE, Agreement, Dispute, place
from detectrank.model.scan import Case

_Name = tuple[str | None, str]  # a row's project and id


def merge_marks(
    first: MarkedSheet, second: MarkedSheet, names: tuple[str, str], base: MarkedSheet | None
) -> tuple[KeySheet, Agreement]:
    """Return the first key with the second's marks, rows and cells, and how far the two agree.

    A disputed row is left unmarked. Marks that `base` already had say nothing of agreement.
    """
    sheet, mark = first.sheet, first.sheet.heading("vulnerable")
    theirs = _under_headings(second.sheet, sheet)
    place_of = {_name(case): row for row, case in enumerate(first.cases)}
    if not any(_name(case) in place_of for case in second.cases):
        cause = f"it has no row in common with {quoted(names[0])}"
        raise InputError(cause, "Give two markings of one draft", file=names[1])
    earlier = _marks(base) if base else {}
    rows, marks, pairs, disputes = list(sheet.rows), list(first.marks), [], []
    fixed = {heading for column, heading in sheet.headings.items() if column != "remark"}
    for case, cells, other in zip(second.cases, theirs.rows, second.marks, strict=True):
        if (row := place_of.get(_name(case))) is None:
            rows.append(cells)
            marks.append(other)
            continue
        _check_same(first.cases[row], case, names)
        own, rows[row] = marks[row], _joined(rows[row], cells, fixed)
        if own is None or other is None:
            marks[row] = other if own is None else own
            continue
        if earlier.get(_name(case)) is None:
            pairs.append((own, other))
        if own != other:
            said = "; ".join(f"{n}: {m}" for n, m in zip(names, _words(own), strict=True))
            rows[row] |= {mark: "", DISPUTE: said}
            marks[row] = None
            disputes.append(Dispute(case.id, place(case), own, other))
    columns = list(
        dict.fromkeys([*sheet.columns, *theirs.columns, *([DISPUTE] if disputes else [])])
    )
    agreement = Agreement(
        names=names,
        marked=len(marks) - marks.count(None),
        marked_by_both=len(pairs),
        agreed=sum(own == other for own, other in pairs),
        kappa=kappa(pairs),
        disputes=disputes,
    )
    return replace(sheet, columns=columns, rows=rows, asides=_asides(sheet, theirs)), agreement


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Return Cohen's (1960) kappa: how much of the disagreement that chance would give is gone."""
    own, other = (sum(pair[side] for pair in pairs) for side in (0, 1))
    by_chance = own * (len(pairs) - other) + other * (len(pairs) - own)
    return 1 - len(pairs) * sum(a != b for a, b in pairs) / by_chance if by_chance else None


def _words(own: bool) -> tuple[str, str]:
    return ("true", "false") if own else ("false", "true")


def _name(case: Case) -> _Name:
    return case.project, case.id


def _marks(key: MarkedSheet) -> dict[_Name, bool | None]:
    return dict(zip(map(_name, key.cases), key.marks, strict=True))


def _check_same(own: Case, other: Case, names: tuple[str, str]) -> None:
    if len({(tidy_path(c.file or ""), c.line, c.url, c.package) for c in (own, other)}) > 1:
        cause = (
            f"the row {quoted(own.id)} is at {quoted(place(other))}, "
            f"but in {quoted(names[0])} it is at {quoted(place(own))}"
        )
        remedy = "Give two markings of one draft, and an id of its own to each row that was added"
        raise InputError(cause, remedy, file=names[1])


def _under_headings(sheet: KeySheet, like: KeySheet) -> KeySheet:
    """Return a sheet whose columns are headed as another's are."""
    renamed = {own: like.headings.get(column, own) for column, own in sheet.headings.items()}

    def moved(rows: list[RowCells]) -> list[RowCells]:
        return [{renamed.get(name, name): cell for name, cell in row.items()} for row in rows]

    return replace(
        sheet,
        columns=[renamed.get(name, name) for name in sheet.columns],
        rows=moved(sheet.rows),
        asides={at: moved(rows) for at, rows in sheet.asides.items()},
    )


def _joined(own: RowCells, other: RowCells, fixed: set[str]) -> RowCells:
    """Return one row's cells from both. Where remarks or users' own cells differ, both stay."""
    joined = dict(own)
    for heading, cell in other.items():
        if not (mine := own.get(heading, "").strip()):
            joined[heading] = cell
        elif heading not in fixed and cell.strip() not in ("", *mine.split(" | "), mine):
            joined[heading] = f"{mine} | {cell}"
    return joined


def _asides(own: KeySheet, other: KeySheet) -> dict[int, list[RowCells]]:
    """Return the first sheet's comment rows, with those that only the other has at its end."""

    def text(cells: RowCells) -> str:
        return "".join(cells.values())

    known = {text(cells) for rows in own.asides.values() for cells in rows}
    added = [cells for rows in other.asides.values() for cells in rows if text(cells) not in known]
    return own.asides | {len(own.rows): own.asides.get(len(own.rows), []) + added}
