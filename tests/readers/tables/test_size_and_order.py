"""A table means the same at any size and in any row order."""

import csv
import io
import json
import random

import pytest

from detectrank import InputError
from detectrank.readers.source import HEAD_BYTES, open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table
from detectrank.readers.tables.table import SAMPLE_ROWS

PADDING = SAMPLE_ROWS + 500
FILLER = "x" * (HEAD_BYTES // SAMPLE_ROWS)
NOTES = ["plain", "café", "a, b; c", 'say "hi"', "two\nlines", "a\tb", "#1", "", "total"]
STRAYS = ['" OR 1=1 --', 'a 5" disk', '"><img src=x>']


def read(path):
    """Return the rows that are not padding, in order of their names, and how many there are."""
    table = read_table(open_source(path), has("name", "score"), "name and score")
    rows = zip(table.text("name"), table.text("note"), table.numbers("score"), strict=True)
    return sorted(row for row in rows if row[0] != "padding"), len(table)


def delimited(chance):
    """Return a header, a padding row, some rows with clutter, and what those rows say."""
    separator, mark = chance.choice(",;\t|"), chance.choice(".,")

    def line(*cells):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerow(cells)
        return text.getvalue()

    header = line("name", "note", "score")
    lines = [header, "\n", separator * 2 + "\n", line("# old", "x", 9), "# see, a, b; c\n"]
    rows = []
    for number, score in enumerate([1.234, 12.5, 0.25, 3.0, 999.999, -7.125]):
        name, cell = f"row {number}", str(score).replace(".", mark)
        note = chance.choice(NOTES + STRAYS)
        rows.append((name, note, score))
        lines.append(
            line(name, "?", cell).replace("?", note)
            if note in STRAYS
            else line(*rows[-1][:2], cell)
        )
    return header, line("padding", FILLER, 0), lines, rows


@pytest.mark.parametrize("seed", range(16))
def test_padding_and_shuffling_change_nothing(write, seed):
    chance = random.Random(seed)
    header, padding, lines, rows = delimited(chance)
    encoding = chance.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])
    line_end = chance.choice(["\n", "\r\n", "\r"])
    for before, after in (0, 0), (0, 0), (PADDING, 0), (0, PADDING):
        chance.shuffle(lines)
        text = header + padding * before + "".join(lines) + padding * after
        path = write("table", text.replace("\n", line_end).encode(encoding))
        assert read(path) == (rows, len(rows) + before + after)


@pytest.mark.parametrize("before", [0, PADDING])
def test_json_lines_has_the_fields_of_every_line(write, before):
    records = [{"name": "padding", "score": 0, "other": FILLER}] * before
    records += [{"name": "a", "score": 1}, {"score": 2.5, "note": "late", "name": "b"}]
    path = write("table", "\n".join(map(json.dumps, records)))
    assert read(path) == ([("a", "", 1), ("b", "late", 2.5)], before + 2)


@pytest.mark.parametrize("before", [0, PADDING])
def test_r_gives_row_names_no_heading(write, before):
    rows = [f'"padding"\t"{FILLER}"\t0'] * before + ['"a"\t"b"\t0.5']
    lines = [f'"{number}"\t{row}\n' for number, row in enumerate(rows, 1)]
    path = write("table", '"name"\t"note"\t"score"\n' + "".join(lines))
    assert read(path) == ([("a", "b", 0.5)], before + 1)


def test_a_column_holds_numbers_however_late_they_come(write):
    path = write("table", "name,score\n" + "a,\n" * PADDING + "b,5%\n")
    table = read_table(open_source(path), has("name"), "name")
    assert [table.holds_numbers(column) for column in table.columns] == [False, True]


@pytest.mark.parametrize("line", ["", ",", "# 1,0.5", "label,score"])
def test_clutter_is_found_deep_among_numbers(write, line):
    half = "1,0.123456789012345678\r\n" * 100_000
    table = read_table(
        open_source(write("t", f"label,score\r\n{half}{line}\r\n{half}")), has("label"), ""
    )
    assert len(table.numbers("score")) == 200_000


def test_a_long_row_is_found_deep_among_numbers(write):
    half = "1,0.123456789012345678\n" * 100_000
    with pytest.raises(InputError, match="row 100002: the row has 3 cells"):
        read_table(open_source(write("t", f"label,score\n{half}1,0,5\n{half}")), has("label"), "")
