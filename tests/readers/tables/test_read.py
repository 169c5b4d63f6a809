import gzip
import io
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

import detectrank
from detectrank.readers.source import open_source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table

NAMES, COUNTS, RATES = ["Café, Inc", "b", "c"], [1200, 5, 4], [0.25, 0.125, -1.5]
CLEAN = 'tool,tp,rate\n"Café, Inc",1200,0.25\nb,5,0.125\nc,4,-1.5\n'
GERMAN = "tool;tp;rate\nCafé, Inc;1.200;0,25\nb;5;0,125\nc;4;-1,5\n"
SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "gzip": gzip.compress(CLEAN.encode()),
    "german": GERMAN,
    "french": GERMAN.replace("1.200", "1\u00a0200"),
    "tabs": GERMAN.replace(";", "\t"),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "percentages": CLEAN.replace("0.25", "25%").replace("0.125", "12.5 %"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "title": "Results for March\nExported by,someone\n\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\nb", "\n\n   \n,,\nb") + ",,\n\n",
    "headings": CLEAN.replace("tool,tp,rate", " Tool , TP,RATE "),
    "spaces": CLEAN.replace("b,5,", " b , 5, "),
    "empty column": CLEAN.replace("\n", ",\n"),
    "totals": CLEAN + "Total,1209,-1.125\n",
    "totals first": CLEAN.replace("rate\n", "rate\nTotal,1209,-1.125\n"),
    "comments": CLEAN.replace("\nb", '\n# old,9,9\n#a "remark\n# one, two, three, four\nb'),
    "two files joined": CLEAN.replace("\nb", "\n\ufeffTool,TP,rate\nb"),
    "spaces before quotes": CLEAN.replace(",0.25", ', "0.25" '),
    "empty cells past the end": CLEAN.replace("-1.5", "-1.5,,"),
    "row names": '"tool","tp","rate"\n"1","Café, Inc",1200,0.25\n"2","b",5,0.125\n"3","c",4,-1.5\n',
    "fenced": f"```csv\n{CLEAN}```\n",
    "json lines": pl.DataFrame({"tool": NAMES, "tp": COUNTS, "rate": RATES}).write_ndjson(),
}


def read(given, sheet=None):
    table = read_table(open_source(given, sheet), has("tool", "tp"), "tool and tp")
    tp, rate = table.numbers(table.column("tp"), whole=True), table.numbers(table.column("rate"))
    return table.names(table.column("tool")), tp.tolist(), rate.tolist()


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(write, form):
    assert read(write("t.csv", SAVED[form])) == (NAMES, COUNTS, RATES)


@pytest.mark.parametrize("kind", [dict, pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table])
def test_frames_read_alike(kind):
    assert read(kind({"tool": NAMES, "tp": COUNTS, "rate": RATES})) == (NAMES, COUNTS, RATES)


def test_names_in_a_pandas_index_are_a_column():
    frame = pd.DataFrame({"tool": NAMES, "tp": COUNTS, "rate": RATES}).set_index("tool")
    assert read(frame) == (NAMES, COUNTS, RATES)


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert read("-") == (NAMES, COUNTS, RATES)


def test_a_glob_is_one_table_whose_faults_name_their_file(write, tmp_path):
    write("1.csv", "tool,tp,rate\na,1,2\n")
    write("2.csv", "RATE;Tool;tp\n4;b;3\n")
    assert read(tmp_path / "*.csv") == (["a", "b"], [1, 3], [2, 4])
    write("3.csv", "tool,tp,rate\nc,x,1\n")
    with pytest.raises(detectrank.InputError, match=r"3\.csv, row 2, column 'tp'"):
        read(tmp_path / "*.csv")


def test_a_workbook_keeps_every_digit_and_asks_which_sheet(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "nothing here")
        for name in ("March", "April"):
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "A title")
            sheet.write_row(2, 1, ["tool", "tp", "rate"])
            sheet.write_row(3, 1, ["007", 3, 1.23456789012345e-12])
            sheet.write_row(5, 1, [name, 4, "high" if name == "April" else 1.234])
    assert read(path, "march") == (["007", "March"], [3, 4], [1.23456789012345e-12, 1.234])
    causes = {None: "several sheets.*--sheet", "May": "no sheet 'May'", "April": "row 6, column"}
    for sheet, cause in causes.items():
        with pytest.raises(detectrank.InputError, match=cause):
            read(path, sheet)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("tool,tp,rate\n", "header but no rows"),
        ("tool;tp;rate\na;1;1.234\n", "row 2, column 'rate': '1.234' is ambiguous"),
        ('tool,tp,rate\na,1,"1,234"\n', "'1,234' is ambiguous"),
        ("tool,tp,rate\n\na,1,0,5\n", "row 3: the row has 4 cells but the header has 3"),
        ('tool,tp,rate\n"a,1,2\nb,1,2\nc",1,2\n', r"line 2 \(closed in line 4\): its quote may"),
        ("tool\ttp\trate\nx\ta\t1\t2\ny\tb\t1\t2\n", "row 2: the row has 4 cells.*row names"),
        ("tool,tp,rate\na,1,2\ntp,tool,rate\n3,b,4\n", "row 3: the header comes again in another"),
        ("tool,tp,rate\na,1,2\n#b,1,2\n", "row 3: '#b' may start a comment or a row"),
        ('tool,tp,rate\n"a\nb",1,2\n\nc,1,x\n', "row 4, column 'rate': 'x' is not a number"),
        ("tool\ttp\trate\na\t1\t0.5\nb\t1\t0,5\nc\t1\t1,234\n", "'1,234' is ambiguous"),
        ('{"tool":"a","tp":1,"rate":2}\n{"tool":"b",', "line 2: the table is damaged"),
        ("#fields\ttool\ttp\na\t1\n#fields\ttp\ttool\n2\tb\n", "logs with different #fields"),
        ("tool,tp,TP,rate\na,1,2,3\nb,1,2\n", "row 3, column 'rate': the cell is empty"),
        ("tool,tp,tp,rate\na,1,2,3\n", "more than one column is called 'tp'"),
        (gzip.compress(CLEAN.encode())[:-12], "gzip data is damaged"),
        (b"PAR1 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
    ],
)
def test_what_is_ambiguous_or_damaged_is_named(write, content, cause):
    with pytest.raises(detectrank.InputError, match=cause):
        read(write("t.csv", content))


def test_a_heading_like_a_pattern_is_only_a_heading(write):
    path = write("table.csv", 'tool,^rate.*$\na,"0,5"\nb,"1,25"\n')
    table = read_table(open_source(path), has("tool"), "tool")
    assert table.holds_numbers("^rate.*$")
    assert table.numbers("^rate.*$").tolist() == [0.5, 1.25]
    assert table.text("^rate.*$") == ["0,5", "1,25"]


def test_zeek_is_read_by_its_fields_line(write):
    log = (
        "#separator \\x09\n#unset_field\t-\n#fields\tts\turi\tservice\n#types\ttime\n"
        '1.5\t"/a\t-\n2.5\t/b"\t(empty)\n#close\t2024-01-01\n'
    )
    table = read_table(open_source(write("http.log", log * 2)), has("ts"), "ts")
    assert table.columns == ["ts", "uri", "service"]
    assert table.numbers("ts").tolist() == [1.5, 2.5] * 2
    assert table.text("uri") == ['"/a', '/b"'] * 2
    assert table.text("service") == [""] * 4


def test_labels_that_are_added_to_a_zeek_log_with_spaces_are_columns(write):
    path = write("conn.log", "#separator \\x09\n#fields\tts\tparents   label\n1\t-   Benign\n")
    assert read_table(open_source(path), has("label"), "label").text("label") == ["Benign"]


@pytest.mark.parametrize(("heading", "cell"), [("id", "#12"), ("prompt", "# Rules"), ("a", '"#b"')])
def test_a_row_may_start_with_a_hash(write, heading, cell):
    table = read_table(open_source(write("t.csv", f"{heading},tp\n{cell},1\n")), has("tp"), "tp")
    assert table.text(heading) == [cell.strip('"')]
