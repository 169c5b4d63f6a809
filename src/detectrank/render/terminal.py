"""Documents as terminal text."""

import io
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from operator import gt

from rich.box import SIMPLE_HEAD, Box
from rich.cells import cell_len
from rich.console import Console, Group, JustifyMethod, RenderableType
from rich.segment import Segment, Segments
from rich.table import Table as Grid
from rich.text import Text as Styled

from detectrank.errors import one_line
from detectrank.render.document import Document, Section, Table, Text

MOST_ROWS = 30
_STYLES = {"lead": "bold", "note": "dim", "warning": "yellow"}
_WIDTH_WITHOUT_TERMINAL = 120
_WIDEST_PROSE = 100
_NARROWEST_WORDS = 20  # a column of words is not wrapped to less
_SCREEN_LINES = 24
_GAP = 2
_INDENT = "  "
_MOST_NAMED = 4  # of the sections that --detail adds
_BATCH_ROWS = 200
_BREAKS = re.compile(r" |(?<=\w-)")
_ASCII_RULE = Box(str(SIMPLE_HEAD).replace("─", "-"), ascii=True)


def show(document: Document, console: Console, detail: bool = False) -> None:
    """Print a document. Users' text is never read as markup or escape codes."""
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_WITHOUT_TERMINAL)
    for part in _parts(document, detail, console):
        console.print(part, crop=False)


def to_text(document: Document) -> str:
    buffer = io.StringIO()
    show(document, Console(file=buffer, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())


def _parts(document: Document, detail: bool, console: Console) -> Iterator[RenderableType]:
    left_out: list[str] = []
    room = _SCREEN_LINES - 1  # the last line says what --detail adds
    for index, section in enumerate(document.sections):
        if not any(section.written()):
            continue
        is_shown = detail or not (section.detail or section.for_page)
        parts = list(_section(section, detail, console)) if is_shown else []
        parts = ["", *parts] if index and parts else parts
        if document.one_screen and not detail:
            room -= len(console.render_lines(Group(*parts), pad=False))
            is_shown = is_shown and (room >= 0 or not index)
        if is_shown:
            yield from parts
        else:
            left_out.append(section.title[:1].lower() + section.title[1:])
    if left_out:
        named = (
            left_out if len(left_out) <= _MOST_NAMED else [*left_out[: _MOST_NAMED - 1], "and more"]
        )
        yield _paragraph(Text(f"--detail adds: {'; '.join(named)}.", "note"), console)


def _section(section: Section, detail: bool, console: Console) -> Iterator[RenderableType]:
    yield Styled(one_line(section.title), "bold cyan")
    for place, block in enumerate(section.written()):
        if isinstance(block, Text):
            yield _paragraph(block, console)
            continue
        if place:
            yield ""
        yield from _table(block, None if detail else MOST_ROWS, console)


def _paragraph(text: Text, console: Console) -> Styled:
    indent = _INDENT if text.tone == "under-lead" else ""
    width = min(console.width, _WIDEST_PROSE) if console.is_terminal else console.width
    lines = Styled(one_line(text.text)).wrap(console, max(width - len(indent), 1))
    wrapped = "\n".join(indent + line.plain.rstrip() for line in lines)
    return Styled(wrapped, _STYLES.get(text.tone, ""), no_wrap=True, overflow="ignore")


def _table(table: Table, most: int | None, console: Console) -> Iterator[RenderableType]:
    if table.title:
        yield Styled(one_line(table.title), "italic")
    lines = [list(map(one_line, row)) for row in (table.columns, *table.rows[:most])]
    columns = list(zip(*lines, strict=True))
    full = [max(map(cell_len, column)) for column in columns]
    # Words wrap, and so do headings; a figure never does.
    least = [
        min(whole, _NARROWEST_WORDS)
        if at in table.left
        else max(map(cell_len, [*_BREAKS.split(head), *cells]), default=0)
        for at, (whole, (head, *cells)) in enumerate(zip(full, columns, strict=True))
    ]
    rule = _ASCII_RULE if console.options.ascii_only else SIMPLE_HEAD
    for number, shown in enumerate(_slices(least, console.width)):
        if number:
            yield ""
        widths = _fitted([full[at] for at in shown], [least[at] for at in shown], console.width)
        head, *rows = zip(*(columns[at] for at in shown), strict=True)
        grid = Grid(box=rule, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for at, heading, width in zip(shown, head, widths, strict=True):
            side: JustifyMethod = "left" if at in table.left else "right"
            title = Styled(textwrap.fill(heading, width))  # Rich does not break at hyphens
            grid.add_column(title, width=width, justify=side, overflow="fold")
        for batch in _batches(rows, widths):
            grid.add_row(*(Styled("\n".join(cells)) for cells in zip(*batch, strict=True)))
        yield _trimmed(grid, console)
    if most is not None and len(table.rows) > most:
        yield Styled(f"{len(table.rows) - most:,} more rows: see --detail.", "dim")


def _batches(rows: Iterable[Sequence[str]], widths: Sequence[int]) -> Iterator[list[Sequence[str]]]:
    """Return runs of rows in which only the last may wrap.

    Rich lays out a run as one row of tall cells several times faster than row by row.
    """
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) == _BATCH_ROWS or any(map(gt, map(cell_len, row), widths)):
            yield batch
            batch = []
    if batch:
        yield batch


def _trimmed(grid: Grid, console: Console) -> Segments:
    """Return a table's lines without trailing spaces."""
    # Given room to spare, Rich narrows no column, and so breaks no figure.
    options = console.options.update_width(sys.maxsize)
    segments = []
    for line in Segment.split_lines(console.render(grid, options)):
        text = "".join(segment.text for segment in line).rstrip()
        segments += [Segment(text, line[0].style), Segment.line()]
    return Segments(segments)


def _slices(least: Sequence[int], width: int) -> list[list[int]]:
    """Return a table's columns in as many parts as it takes to fit, each led by the first."""
    slices = [[0]]
    for at in range(1, len(least)):
        if (
            len(slices[-1]) > 1
            and sum(least[each] + _GAP for each in slices[-1]) + least[at] > width
        ):
            slices.append([0])
        slices[-1].append(at)
    return slices


def _fitted(full: Sequence[int], least: Sequence[int], width: int) -> list[int]:
    """Return columns' widths. Spare room goes first to those that it saves from wrapping."""
    widths = list(least)
    spare = max(0, width - sum(least) - _GAP * (len(least) - 1))
    widest = max(range(len(full)), key=full.__getitem__)
    for at in sorted(range(len(full)), key=lambda at: full[at] - least[at]):
        if (wanted := full[at] - least[at]) <= spare:
            widths[at], spare = full[at], spare - wanted
    widths[widest] = min(full[widest], widths[widest] + spare)
    return [max(width, 1) for width in widths]
