"""The two pages that save a file, from the first answer to that file, in Firefox."""

import csv

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys

import detectrank


@pytest.fixture
def find(firefox):
    return lambda selector: firefox.find_element(By.CSS_SELECTOR, selector)


@pytest.fixture
def saved(firefox, find, tmp_path):
    def saved(name):
        find("#save").click()
        path = tmp_path / name
        Wait(firefox, 30).until(lambda _: path.exists() and path.stat().st_size)
        return path

    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    with firefox.using_prefs(downloads | {"browser.download.alwaysOpenPanel": False}):
        yield saved


def test_the_questionnaire_is_filled_in_mended_and_saved(firefox, find, saved, tmp_path):
    def pick(**fields):
        for field, value in fields.items():
            find(f'[name="{field.replace("_", "-")}"][value="{value}"]').send_keys(Keys.SPACE)

    page = detectrank.survey(tmp_path / "q.html", criteria="a,b,c", scenarios="s", cr_limit=0.35)
    firefox.navigate(page.as_uri())
    find("#expert").send_keys("विशेषज्ञ", Keys.ENTER)
    pick(known_0=3, known_1=3, known_2=3)
    find("#next").click()
    pick(side_0_0=1, times_0_0=2, side_0_1=1, times_0_1=2, side_0_2=1, times_0_2=2)
    find("#next").click()
    firefox.refresh()
    assert "विशेषज्ञ" in find("#owner").text
    firefox.go_back()
    Wait(firefox, 15).until(lambda _: "Some answers clash" in find("#consistency").text)
    pick(side_0_0=-1)
    assert "b matters 4 times as much as a" in find("#pair-0-0 .advice").text
    pick(times_0_0=4)
    find("#next").click()
    panel = detectrank.weights(saved("answers-विशेषज्ञ.json"))
    assert panel.procedure.cr_limit == 0.35
    assert panel.scenarios[0].weights == pytest.approx({"a": 1 / 7, "b": 4 / 7, "c": 2 / 7})


def test_a_key_is_marked_by_keyboard_and_saved(firefox, find, saved, write, tmp_path):
    key = write("draft.csv", "id,file,line,cwe,vulnerable\none,a.py,1,89,\ntwo,a.py,2,78,\n")
    write("code/a.py", "query(sql)\nrun(command)\n")
    detectrank.review_key(key, source=tmp_path / "code", out=tmp_path / "page.html")
    first, second = detectrank.next_rows(key, 2)
    firefox.navigate((tmp_path / "page.html").as_uri())
    find("#code").send_keys("r", "sûr", Keys.ENTER, "t")
    firefox.refresh()
    assert (find("#count").text, find("#remark").get_property("value")) == ("1 of 2 marked", "")
    find("#code").send_keys("tuf")
    assert find(":focus").text == "That was the last row"
    rows = csv.DictReader(saved("draft-marked.csv").read_text("utf-8-sig").splitlines())
    marks = {row["id"]: (row["vulnerable"], row["remark"]) for row in rows}
    assert marks == {first: ("true", "sûr"), second: ("false", "")}
