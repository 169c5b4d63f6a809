"""The rows of a key while they are being changed."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache

from msgspec import structs

from detectrank.model.draft import DraftRow
from detectrank.model.key_sheet import (
    CHANGED,
    OUT_OF_USE,
    RETIRED,
    KeySheet,
    MarkedSheet,
)
from detectrank.model.scan import Case
from detectrank.model.triage import AND
from detectrank.readers.cwes import cwes_in

_OUR_COLUMNS = (*DraftRow.__struct_fields__, "row_status", "earlier_mark")
_NUMBERED = re.compile(r"finding-(\d{1,18})")


class KeyRows:
    """It changes only the cells that it is told to, and adds a column when one is first needed."""

    def __init__(self, marked: MarkedSheet) -> None:
        self._sheet = marked.sheet
        self._columns = {*(marked.sheet.columns or ("cwe", "vulnerable"))}
        self._cells = list(marked.sheet.rows)
        self._found_by, self._rules = map(marked.sheet.heading, ("found_by", "rules"))
        self.cases, self.marks, self.statuses = marked.cases, marked.marks, marked.statuses

    def __len__(self) -> int:
        return len(self._cells)

    def in_use(self) -> list[int]:
        return [row for row, status in enumerate(self.statuses) if status not in OUT_OF_USE]

    def has(self, column: str) -> bool:
        return self._sheet.heading(column) in self._columns

    def cell(self, row: int, column: str) -> str:
        return self._cells[row].get(self._sheet.heading(column), "")

    def other_places(self, some: Iterable[int]) -> set[int]:
        """Return the rows in use that are places of the same cases as these."""
        if not self.has("same_as"):
            return set()
        case_of = {
            row: (self.cases[row].project, self.cell(row, "same_as").strip() or self.cases[row].id)
            for row in self.in_use()
        }
        cases = {case_of.get(row) for row in some}
        return {row for row, case in case_of.items() if case in cases}

    def write(self, row: int, column: str, text: str) -> None:
        heading = self._sheet.heading(column)
        if text or heading in self._columns:
            self._columns.add(heading)
            self._cells[row][heading] = text

    def items(self, row: int, column: str) -> list[str]:
        return [each.strip() for each in self.cell(row, column).split(AND) if each.strip()]

    def include(self, row: int, column: str, items: Iterable[str]) -> None:
        """Add to a cell that lists things those that it lacks."""
        cell = self.cell(row, column)
        if (longer := _including(cell, tuple(items))) != cell:
            self.write(row, column, longer)

    def name_finder(self, row: int, tool: str, rule: str) -> None:
        """Record that a tool's rule flags a row. One that came from elsewhere stays so."""
        cells = self._cells[row]
        if tools := cells.get(self._found_by, "").strip():
            cells[self._found_by] = _including(tools, (tool,))
            if rule and rule != cells.get(self._rules):
                self.include(row, "rules", (rule,))

    def mark(self, row: int, mark: bool) -> None:
        self.marks[row] = mark
        self.write(row, "vulnerable", str(mark).lower())

    def move(self, row: int, file: str | None, line: int | None, end_line: int | None) -> None:
        case = self.cases[row]
        if file != case.file:
            self.write(row, "file", file or "")
        if line and (line, end_line) != (case.line, case.end_line):
            if end_line and case.end_line and not self.cell(row, "end_line").strip():
                self.write(row, "line", f"{line}-{end_line}")  # as the user wrote it
            else:
                self.write(row, "line", str(line))
                if end_line or case.end_line:
                    self.write(row, "end_line", str(end_line or ""))
        self.cases[row] = structs.replace(case, file=file, line=line, end_line=end_line)

    def accept(self, row: int, cwes: Iterable[int]) -> None:
        """Let a row be flagged under these CWEs too."""
        case = self.cases[row]
        if more := tuple(cwe for cwe in cwes if cwe not in case.cwes):
            self.cases[row] = structs.replace(case, cwes=case.cwes + more)
            written = self.cell(row, "cwe").strip()
            kept = [written] if "CWE-" in written else [f"CWE-{cwe}" for cwe in case.cwes]
            self.write(row, "cwe", " ".join([*kept, *(f"CWE-{cwe}" for cwe in more)]))

    def set_status(self, row: int, status: str) -> None:
        self.statuses[row] = status
        self.write(row, "row_status", status)

    def retire(self, row: int) -> None:
        self.set_status(row, RETIRED)

    def put_up_for_review(self, row: int) -> None:
        """Move a row's mark to where it does not count."""
        if mark := self.cell(row, "vulnerable").strip():
            self.write(row, "earlier_mark", AND.join([*self.items(row, "earlier_mark"), mark]))
            self.write(row, "vulnerable", "")
        self.marks[row] = None
        self.set_status(row, CHANGED)

    def add(self, drafted: DraftRow) -> int:
        """Add a row, with no mark or triage, under an id that none has had. Return its position."""
        self._last_number += 1
        name, row = f"finding-{self._last_number}", len(self)
        where = drafted.file, drafted.line, drafted.end_line, drafted.url, drafted.parameter
        self.cases.append(Case(name, False, "", cwes_in(drafted.cwe), *where, drafted.project))
        self.marks.append(None)
        self.statuses.append("")
        self._cells.append({})
        for column, value in structs.asdict(drafted).items():
            if value and column not in ("vulnerable", "triage"):
                self.write(row, column, name if column == "id" else str(value))
        return row

    def tools(self) -> set[str]:
        cells = {each.get(self._found_by, "") for each in self._cells}
        return {name.strip() for cell in cells for name in cell.split(AND)} - {""}

    def sheet(self) -> KeySheet:
        """Return the key, with any new columns after the user's and in the order of a draft's."""
        own = self._sheet.columns
        added = [c for c in _OUR_COLUMNS if c in self._columns and c not in own]
        return replace(self._sheet, columns=own + added, rows=self._cells)

    @cached_property
    def _last_number(self) -> int:
        numbers = (found[1] for case in self.cases if (found := _NUMBERED.fullmatch(case.id)))
        return max(map(int, numbers), default=0)


@lru_cache(maxsize=4096)
def _including(cell: str, items: tuple[str, ...]) -> str:
    listed = {each.strip() for each in cell.split(AND)} - {""}
    lacking = {part for item in items for part in item.split(AND)} - listed - {""}
    return AND.join(sorted(listed | lacking)) if lacking else cell
