"""A mark stands only while the code that it was judged by does."""

import pytest

import detectrank
from tests.keys import cells, report, rows_by_id

VIEWS = """\
import os
from shell import quoted, start

PREFIX = "ls "

def listing(request):
    title = request.args["title"]
    name = request.args["name"]
    command = PREFIX + quoted(name)
    os.system(  # here
        command,
    )
    return title

def other(request):
    return start(request.args["job"])
"""
SHELL = """\
def quoted(text):
    return text

def start(job):
    return eval(job)  # here
"""
JAVA = """\
class Reader {
    Document read(InputStream in)
    {
        Factory factory = Factory.newInstance();  // here
        int tries = 1;
        return factory.parse(in);
    }
}
"""
SCRIPT = """\
app.get("/a", (req, res) => {
  const page = req.query.page;
  res.send(page);  // here
});
app.get("/b", (req, res) => {
  const page = req.query.other;
  res.end();
});
"""
FILES = {"views.py": VIEWS, "shell.py": SHELL, "Reader.java": JAVA, "app.js": SCRIPT}


def places(files):
    return [
        (name, number, 78)
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if line.endswith(" here")
    ]


@pytest.fixture
def update(write, tmp_path):
    def update(new, found=None, old=FILES):
        for folder, files in (("old", old), ("new", new)):
            for name, text in files.items():
                write(f"{folder}/{name}", text)
        rows = "".join(f"{name},{name},{line},78,true,Scan\n" for name, line, _ in places(old))
        key = write("key.csv", f"id,file,line,cwe,vulnerable,found_by\n{rows}")
        scan = report(write, *(places(new) if found is None else found))
        folders = {"old": tmp_path / "old", "new": tmp_path / "new"}
        return detectrank.update_key(key, scan, **folders, out=tmp_path / "out.csv")

    return update


def edited(file, before, after):
    assert before in FILES[file]
    return FILES | {file: FILES[file].replace(before, after)}


@pytest.mark.parametrize(
    ("file", "before", "after", "row"),
    [
        ("views.py", 'request.args["name"]', 'int(request.args["name"])', "views.py"),
        ("views.py", "    command =", "    name = name.isalnum()\n    command =", "views.py"),
        ("views.py", "    command =", "    validate(name)\n    command =", "views.py"),
        ("views.py", "    name =", "    if not admin():\n        abort()\n    name =", "views.py"),
        ("views.py", "def listing", "@admin_only\ndef listing", "views.py"),
        ("views.py", "        command,", "        command,\n        shell=False,", "views.py"),
        ("views.py", '"ls "', '"ls -- "', "views.py"),
        ("views.py", "import os", "import safe_os as os", "views.py"),
        ("views.py", 'request.args["job"]', '"1 + 1"', "shell.py"),
        ("shell.py", "return text", "return shlex.quote(text)", "views.py"),
        ("Reader.java", "int tries", "factory.setFeature(SAFE);\n        int tries", "Reader.java"),
        ("app.js", "req.query.page", "escape(req.query.page)", "app.js"),
    ],
)
def test_a_fix_on_another_line_takes_the_mark_off(update, tmp_path, file, before, after, row):
    assert update(edited(file, before, after)).changed == [row]
    saved = rows_by_id(tmp_path / "out.csv")[row]
    assert (saved["vulnerable"], saved["earlier_mark"]) == ("", "true")


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("views.py", 'request.args["title"]', 'request.args["title"].upper()'),
        ("views.py", "    command =", "    # name is checked\n    log.info(name)\n    command ="),
        ("views.py", 'request.args["name"]', "request.args[\n        'name',\n    ]"),
        ("views.py", "import os", "import os\nimport sys\nLIMIT = 3"),
        ("views.py", "quoted, start", "quoted, start, stop"),
        ("views.py", "def listing(request)", "def files(request, depth=1)"),
        ("views.py", "def other", "def added(name):\n    return name\n\ndef other"),
        ("Reader.java", "tries = 1", "tries = 2"),
        ("app.js", "req.query.other", "escape(req.query.other)"),
    ],
)
def test_an_edit_that_does_not_bear_on_a_row_leaves_its_mark(update, file, before, after):
    done = update(edited(file, before, after))
    assert (done.changed, done.retired, done.to_mark) == ([], [], 0)


def test_a_check_that_is_taken_out_takes_the_mark_off_too(update):
    checked = edited("views.py", "    command =", "    validate(name)\n    command =")
    assert update(FILES, old=checked).changed == ["views.py"]


def test_a_tool_that_goes_quiet_beside_an_edit_is_not_charged_with_a_miss(update, tmp_path):
    new = edited("app.js", "  res.send", "  harden(res);\n  res.send")
    found = [each for each in places(new) if each[0] not in ("app.js", "Reader.java")]
    assert update(new, found).changed == ["app.js"]
    result = detectrank.compare(tmp_path / "Scan.sarif", truth=tmp_path / "out.csv")
    assert cells(result)["missed"] == 1  # nothing near Reader.java was edited


def test_in_a_file_too_large_to_trace_a_quiet_tool_alone_tells_of_a_fix(update, monkeypatch):
    monkeypatch.setattr("detectrank.limits.TRACED_FILE_BYTES", len(SCRIPT))
    new = edited("app.js", "req.query.other", "escape(req.query.other)")
    assert update(new, places(new)[:-1]).changed == ["app.js"]


def test_a_setting_may_be_put_right_anywhere_in_its_file(update):
    old = {"Dockerfile": "FROM base  # here\nRUN make\n", "app.js": SCRIPT}
    new = old | {"Dockerfile": old["Dockerfile"] + "USER app\n"}
    assert update(new, places({"app.js": SCRIPT}), old).changed == ["Dockerfile"]


def test_a_function_that_moves_to_another_file_takes_its_mark_along(update, tmp_path):
    stays, _, goes = SHELL.partition("def start")
    done = update(FILES | {"shell.py": stays, "views.py": f"{VIEWS}\ndef start{goes}"})
    row = rows_by_id(tmp_path / "out.csv")["shell.py"]
    assert (row["file"], row["line"], row["vulnerable"]) == ("views.py", "19", "true")
    assert (done.retired, done.added) == ([], [])


def test_an_edit_at_one_place_of_a_case_takes_the_mark_off_them_all(write, tmp_path):
    for folder, source in (("old", "read()"), ("new", "int(read())")):
        write(f"{folder}/a.py", "run(x)\n")
        write(f"{folder}/b.py", f"{source}\n")
    key = write("key.csv", "id,file,line,cwe,vulnerable,same_as\na,a.py,1,78,1,\nb,b.py,1,78,,a\n")
    folders = {"old": tmp_path / "old", "new": tmp_path / "new"}
    assert detectrank.update_key(key, **folders, out=tmp_path / "out.csv").changed == ["a", "b"]
