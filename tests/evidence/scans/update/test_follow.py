import subprocess

import pytest

import detectrank
from tests.keys import cells, report, rows_by_id

APP = (
    "import os\n\ndef a(x):\n    os.system(x)\n\n"
    "def b(x):\n    os.popen(x)\n\ndef c(x):\n    eval(x)\n"
)
EDITED = (
    "# one\n# two\n# three\n" + APP.replace("popen(x)", "popen(quote(x))").partition("def c")[0]
)
DB = "def query(x):\n    db.execute(x)\n"
KEY = """\
id,file,line,cwe,vulnerable,found_by,Owner's remark
a,app.py,4,78,TP,Scan,"reachable,
from the login page"
b,app.py,7,78,yes,Scan,ticket 12
c,app.py,10,78,true,Scan,
d,db.py,2,89,FP,Scan,
"""
NOW = ("app.py", 7, 78), ("lib/store.py", 2, 89)


@pytest.fixture
def code(write, tmp_path):
    files = {"old/app.py": APP, "old/db.py": DB, "new/app.py": EDITED, "new/lib/store.py": DB}
    for name, text in files.items():
        write(name, text)
    return {"old": tmp_path / "old", "new": tmp_path / "new", "out": tmp_path / "updated.csv"}


def git(folder, *arguments):
    who = "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    subprocess.run(["git", "-C", folder, *who, *arguments], check=True, capture_output=True)


def test_marks_move_wait_for_review_or_retire(write, code):
    key, scan = write("key.csv", KEY), report(write, *NOW)
    done = detectrank.update_key(key, scan, **code)
    assert (done.moved, done.changed, done.retired, done.added) == (["a", "d"], ["b"], ["c"], [])
    assert done.renamed == {"db.py": "lib/store.py"}
    assert key.read_text() == KEY
    rows = rows_by_id(code["out"])
    shown = "file", "line", "vulnerable", "row_status", "earlier_mark", "Owner's remark"
    assert {name: [row[column] for column in shown] for name, row in rows.items()} == {
        "a": ["app.py", "7", "TP", "", "", "reachable,\nfrom the login page"],
        "b": ["app.py", "10", "", "changed", "yes", "ticket 12"],
        "c": ["app.py", "10", "true", "retired", "", ""],
        "d": ["lib/store.py", "2", "FP", "", "", ""],
    }
    result = detectrank.compare(scan, truth=code["out"])
    assert cells(result) == {"caught": 1, "missed": 0, "false alarms": 1}
    assert detectrank.next_rows(code["out"], 5) == ["b"]


def test_a_changed_row_counts_once_it_is_marked_again(write, code, tmp_path):
    scan = report(write, *NOW, ("app.py", 10, 78))
    detectrank.update_key(write("key.csv", KEY), scan, **code)
    marked = write("marked.csv", code["out"].read_text().replace("10,78,,", "10,78,false,"))
    assert cells(detectrank.compare(scan, truth=marked))["false alarms"] == 2
    detectrank.update_key(marked, old=code["new"], new=code["new"], out=tmp_path / "next.csv")
    row = rows_by_id(tmp_path / "next.csv")["b"]
    assert (row["vulnerable"], row["row_status"], row["earlier_mark"]) == ("false", "", "yes")


def test_an_unmarked_row_that_was_fixed_is_not_estimated_as_a_miss(write, code):
    scan = report(write, *NOW)
    detectrank.update_key(write("key.csv", KEY.replace("yes", "")), scan, **code)
    assert cells(detectrank.compare(scan, truth=code["out"]))["missed"] == 0


@pytest.mark.parametrize("state", ["uncommitted", "committed", "until", "subfolder"])
def test_a_git_history_gives_what_two_folders_do(write, code, tmp_path, state):
    key, scan, top = write("key.csv", KEY), report(write, *NOW), tmp_path / "repo"
    at = "repo/service" if state == "subfolder" else "repo"
    write(f"{at}/app.py", APP)
    write(f"{at}/db.py", DB)
    for command in (["init"], ["add", "."], ["commit", "-m", "marked"], ["tag", "marked"]):
        git(top, *command)
    write(f"{at}/app.py", EDITED)
    write(f"{at}/lib/store.py", DB)
    (tmp_path / at / "db.py").unlink()
    history = {"repo": tmp_path / at, "since": "marked"}
    if state in ("committed", "until"):
        git(top, "add", ".")
        git(top, "commit", "-m", "edited")
    if state == "until":
        write(f"{at}/app.py", "edited after the scan")
        history["until"] = "HEAD"
    detectrank.update_key(key, scan, out=tmp_path / "git.csv", **history)
    detectrank.update_key(key, scan, **code)
    assert (tmp_path / "git.csv").read_text() == code["out"].read_text()


@pytest.mark.parametrize("start", ["new/", ""])
def test_paths_may_start_with_the_name_of_the_folder(write, code, start):
    key = write("key.csv", KEY.replace(",app.py", ",old/app.py").replace(",db.py", ",old/db.py"))
    scan = report(write, *((start + file, line, cwe) for file, line, cwe in NOW))
    assert detectrank.update_key(key, scan, **code).added == []
    assert rows_by_id(code["out"])["d"]["file"] == f"{start}lib/store.py"


def test_a_range_and_a_page_keep_their_form(write, code):
    key = "id,path,line,url,cwe,vulnerable\nr,app.py,3-4,,78,true\nu,,,/login,79,true\n"
    detectrank.update_key(write("key.csv", key), **code)
    assert code["out"].read_text() == key.replace("3-4", "6-7")


def test_only_the_named_projects_rows_follow_its_code(cli, write, code):
    key = write(
        "key.csv", "id,project,file,line,cwe,vulnerable\na,x,app.py,4,78,1\nb,y,app.py,4,78,1"
    )
    flags = [each for name, value in code.items() for each in (f"--{name}", value)]
    assert "--project" in cli("key", "update", key, *flags).refusal
    assert "Moved with their code: 1 (b)" in cli("key", "update", key, *flags, "--project", "y").out


def test_bad_input_gets_one_line_and_writes_nothing(cli, write, code, tmp_path):
    key, out = write("key.csv", KEY), code["out"]

    def refusal(*arguments, key=key, out=out):
        return cli("key", "update", key, *arguments, "--out", out).refusal

    old, new = code["old"], code["new"]
    assert "not a git repository" in refusal("--repo", old, "--since", "HEAD")
    git(new, "init")
    assert "no commit 'v9'" in refusal("--repo", new, "--since", "v9")
    assert "no such folder" in refusal("--old", tmp_path / "typo", "--new", new)
    assert "no file 'db.py'" in refusal("--old", new, "--new", old)
    assert "--old and --new" in refusal("--old", old)
    assert "nothing to update" in refusal()
    later = write("later.csv", KEY.replace("db.py,2", "db.py,9"))
    assert "ends at line 2" in refusal("--old", old, "--new", new, key=later)
    assert "exists" in refusal("--old", old, "--new", new, out=key)
    assert (key.read_text(), out.exists()) == (KEY, False)


def test_findings_that_have_only_moved_are_not_added_beside_their_rows(cli, write, tmp_path):
    rows = "".join(f"r{line},app.py,{line},78,true,Scan\n" for line in (10, 20, 30))
    key = write("key.csv", f"id,file,line,cwe,vulnerable,found_by\n{rows}")
    scan = report(write, *(("app.py", line, 78) for line in (11, 24, 39)))
    assert "--old" in cli("key", "update", key, scan, "--out", tmp_path / "new.csv").refusal
