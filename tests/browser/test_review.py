"""The marking page, as someone uses it."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe

import detectrank

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
KEY = """Our draft
id,file,line,cwe,vulnerable,found_by,rules,Owner
one,a.py,2,89,,Bandit,B608,"Zoë, QA"
two,a.py,3,78,,Bandit + Semgrep,B602,
# a comment
three,a.py,4,22,,Semgrep,path-join,'=SUM(A1)
four,a.py,1,79,yes,Semgrep,raw-html,
"""


@pytest.fixture
def key(write):
    return write("draft.csv", KEY)


@pytest.fixture
def marking(page, key, write, tmp_path):
    write("code/a.py", f"show('{HOSTILE}')\nquery(sql)\nrun(command)\nopen(path) # \u202e\n")
    detectrank.review_key(key, source=tmp_path / "code", out=tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    return page


def shown(page):
    return page.inner_text("#about").split()[1]


def saved(page, tmp_path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return path


def rows_of(path):
    lines = path.read_text("utf-8-sig").splitlines(keepends=True)[1:]
    return {row["id"]: row for row in csv.DictReader(lines)}


def test_rows_come_most_telling_first_with_their_code_and_no_tool(marking, key):
    lines = {"one": "query(sql)", "two": "run(command)", "three": "open(path) # \\u202e"}
    words = {"one": "SQL Injection", "two": "OS Command Injection", "three": "Path Traversal"}
    for name in detectrank.next_rows(key, 5):
        text = marking.inner_text("body")
        assert (shown(marking), marking.inner_text(".found")) == (name, lines[name])
        assert words[name] in text and "holds source code" in text and HOSTILE in text
        assert not any(word in text for word in ("Bandit", "Semgrep", "B60", "path-join"))
        marking.keyboard.press("t")
    assert marking.is_visible("#done")
    assert marking.locator("img").count() == 0


def test_marks_and_remarks_survive_a_reload_and_are_saved_as_the_key(marking, key, tmp_path):
    first, second, third = detectrank.next_rows(key, 5)
    marking.keyboard.press("r")
    marking.keyboard.type('=fits, "just"')
    for name in ("Enter", "t", "f"):
        marking.keyboard.press(name)
    marking.reload()
    assert (shown(marking), marking.inner_text("#count")) == (third, "3 of 4 marked")
    marking.keyboard.press("s")
    path = saved(marking, tmp_path)
    rows = rows_of(path)
    marks = [rows[name]["vulnerable"] for name in (first, second, third, "four")]
    assert marks == ["true", "false", "", "yes"]
    assert rows[first]["remark"] == '\'=fits, "just"'
    assert (rows["one"]["Owner"], rows["three"]["Owner"]) == ("Zoë, QA", "'=SUM(A1)")
    assert rows["two"]["found_by"] == "Bandit + Semgrep" and "# a comment" in rows
    assert (path.name, detectrank.next_rows(path, 5)) == ("draft-marked.csv", [third])


def test_undo_goes_back_to_the_row_and_its_mark_even_after_a_reload(marking, tmp_path):
    first = shown(marking)
    for name in ("t", "ArrowLeft", "f"):
        marking.keyboard.press(name)
    marking.reload()
    marking.keyboard.press("u")
    assert (shown(marking), marking.inner_text("#mark")) == (first, "Marked true")
    marking.keyboard.press("u")
    assert marking.is_disabled("#undo")
    assert rows_of(saved(marking, tmp_path))[first]["vulnerable"] == ""


def test_a_held_key_and_the_browsers_own_shortcuts_mark_nothing_more(marking):
    marking.keyboard.press("Control+f")
    for _ in range(3):
        marking.keyboard.down("t")
    assert marking.inner_text("#count") == "2 of 4 marked"


def test_skipped_rows_can_be_gone_through_again(marking, key):
    for _ in range(3):
        marking.keyboard.press("s")
    marking.click("#skipped")
    for name in detectrank.next_rows(key, 5):
        assert shown(marking) == name
        marking.click("[data-mark=false]")
    assert marking.inner_text("#count") == "4 of 4 marked"


def test_it_fits_a_phone(marking):
    marking.set_viewport_size({"width": 360, "height": 640})
    assert marking.evaluate("document.documentElement.scrollWidth") <= 360
    for selector in (".found", "[data-mark=skip]", "#undo", "#save"):
        box = marking.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= 640 and box["x"] + box["width"] <= 360


def test_a_browser_that_keeps_nothing_says_so(marking):
    marking.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    marking.keyboard.press("t")
    assert "will not keep your marks" in marking.inner_text("header")
    assert marking.inner_text("#count") == "2 of 4 marked"


@pytest.mark.parametrize(("width", "colours"), [(1100, "light"), (360, "dark")])
def test_axe_finds_no_fault_on_a_row_or_at_the_end(marking, width, colours):
    marking.set_viewport_size({"width": width, "height": 700})
    marking.emulate_media(color_scheme=colours)
    for keys in (["t", "ArrowLeft"], ["t", "f", "s"]):
        for name in keys:
            marking.keyboard.press(name)
        found = Axe().run(marking)
        assert not found.violations_count, found.generate_report()


def test_the_focus_is_not_lost_after_the_last_row(marking):
    marking.focus("[data-mark=true]")
    for _ in range(3):
        marking.keyboard.press("Enter")
    assert marking.inner_text(":focus") == "That was the last row"
    marking.keyboard.press("u")
    assert marking.locator(":focus:visible").count() == 1


def test_a_screen_reader_is_told_of_each_new_row(marking):
    marking.keyboard.press("t")
    told = marking.inner_text("[aria-live=polite]")
    assert marking.inner_text("#weakness") in told and marking.inner_text("#place") in told
