import pytest

from detectrank.readers.keys.sheet import read_sheet
from detectrank.readers.source import open_source
from detectrank.render.key_sheet import sheet_csv

KEY = """\
Reviewed in March
Case ID,Path,Line,CWE,Vulnerable,Notes,Ticket
# the first batch,,,,,,
a,app.py,7,89,TP,"two
lines, with a comma",007
b,app.py,9,CWE-78,,'=not a formula,-1
# the end,,,,,,
"""


def read(tmp_path, text):
    (tmp_path / "key.csv").write_text(text)
    return read_sheet(open_source(tmp_path / "key.csv"))


def test_a_key_is_written_back_as_it_was(tmp_path):
    marked = read(tmp_path, KEY)
    assert sheet_csv(marked.sheet) == KEY
    assert marked.marks == [True, None]
    assert marked.sheet.rows[1][marked.sheet.heading("remark")] == "=not a formula"


def test_rows_without_ids_keep_the_names_they_had(tmp_path):
    marked = read(tmp_path, "file,line,cwe,vulnerable\n\napp.py,7,89,no\n")
    assert sheet_csv(marked.sheet) == "id,file,line,cwe,vulnerable\nrow 3,app.py,7,89,no\n"


@pytest.mark.parametrize("aside", ["# a remark", '"# a remark, and more"', "Total,16"])
@pytest.mark.parametrize("ids", [("id,", "a,", "b,"), ("", "", "")])
def test_comments_and_totals_never_become_cases(tmp_path, aside, ids):
    rows = "{}file,line,cwe,vulnerable\n{}app.py,7,89,no\n{}app.py,9,89,yes\n".format(*ids)
    last = aside.replace(",16", ",,16") if ids[0] else aside
    written = sheet_csv(read(tmp_path, rows + last).sheet)
    assert aside[:5] in written
    assert read(tmp_path, written.replace(",7,", ",10,")).marks == [False, True]
