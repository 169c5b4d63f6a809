"""What the marking page may hold of the code, and what it may not."""

import json
import random
import string

import pytest
from lxml import html

import detectrank
from detectrank import limits
from detectrank.methods.marking.masking import Masker, read_lines
from detectrank.methods.marking.secrets import MASK, is_secret
from detectrank.model.scan import Case

SECRET = "horse-battery-staple"
HEADER = "id,file,line,cwe,vulnerable,found_by,rules\n"


@pytest.fixture
def review(cli, write, tmp_path):
    def review(rows, *options, header=HEADER):
        (tmp_path / "code").mkdir(exist_ok=True)
        key, out = write("key.csv", header + rows), tmp_path / "page.html"
        run = cli("key", "review", key, "--source", tmp_path / "code", "--out", out, *options)
        return run, out.read_text() if out.exists() else None

    return review


def code_in(page):
    setup = json.loads(html.fromstring(page).get_element_by_id("setup").text)
    return [file["lines"] for file in setup["files"]]


@pytest.mark.parametrize(
    "ending", ["\n", "\r\n", "\r"], ids=["line feed", "windows", "carriage return"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_lines_around_a_finding_are_numbered_as_scanners_do(review, write, ending, encoding):
    lines = ["one", "\ftwo", "café()", "\tfour", "five"]
    write("code/a.py", ending.join(lines).encode(encoding))
    run, page = review("r,a.py,3,89,,x,\n", "--context", 1)
    assert code_in(page) == [{"2": " two", "3": "café()", "4": "    four"}]
    assert "holds source code" in run.out


def test_nothing_outside_the_folder_is_read(review, write, tmp_path):
    outside = write("code-private/outside.py", f"{SECRET}\n")
    write("code/a.py", "inside()\n")
    (tmp_path / "code/link.py").symlink_to(outside)
    (tmp_path / "code/folder").symlink_to(outside.parent)
    (tmp_path / "code/loop").symlink_to("loop")
    (tmp_path / "code/alias.py").symlink_to("a.py")
    paths = ["../code-private/outside.py", outside, "link.py", "folder/outside.py"]
    paths += ["..\\code-private\\outside.py", "loop/../link.py", "alias.py"]
    rows = "".join(f"r{at},{path},1,89,,x,\n" for at, path in enumerate(paths))
    run, page = review(rows, "--allow-missing")
    assert SECRET not in page
    assert {"1": "inside()"} in code_in(page)
    assert "lies outside the source folder" in run.out


def test_each_project_has_its_own_folder_inside_the_source(review, write):
    for project in ("code/shop", "code/blog", "."):
        write(f"{project}/app.py", f"in_{project}\n")
    rows = "a,shop,app.py,1,89,\nb,blog,app.py,1,89,\nc,..,app.py,1,89,\n"
    _, page = review(rows, header="id,project,file,line,cwe,vulnerable\n")
    assert sorted(file.get("1", "") for file in code_in(page)) == [
        "",
        "in_code/blog",
        "in_code/shop",
    ]


def test_paths_may_start_with_the_name_of_the_source_folder(review, write):
    write("code/a.py", "here()\n")
    assert code_in(review("r,code/a.py,1,89,,x,\n")[1]) == [{"1": "here()"}]


def test_a_missing_file_is_one_clear_line(review, write):
    write("code/a.py", "here()\n")
    rows = "one,a.py,1,89,,x,\ntwo,gone.py,1,89,,x,\n"
    run, page = review(rows)
    assert "row 'two': the file 'gone.py' is not in the source folder" in run.refusal
    assert page is None
    run, page = review(rows, "--allow-missing")
    assert "No code for 1 row" in run.out and "here()" in page


def test_what_is_too_large_or_no_text_is_cut_or_left_out(review, write):
    write("code/wide.js", "x" * 5000)
    write("code/image.png", b"\x89PNG\0\0")
    write("code/huge.sql", b"\n" * (limits.SOURCE_FILE_BYTES + 1))
    run, page = review("a,wide.js,1,79,,x,\nb,image.png,1,79,,x,\nc,huge.sql,1,89,,x,\n")
    assert sorted(code_in(page), key=len) == [{}, {}, {"1": "x" * 400 + "…"}]
    assert "is not text: 'image.png'" in run.out and "larger than 20 MiB: 'huge.sql'" in run.out
    assert "--context" in review("a,wide.js,1,79,,x,\n", "--context", 201)[0].refusal


@pytest.mark.parametrize(
    "code",
    [
        'connect("admin", "{}")',
        'KEY = (\n    "first half"\n    "{}"\n)',
        'KEY = """\nfirst half\n{}\n"""',
        "key: |\n  first half\n  {}",
        'String key = "first half" +\n    "{}";',
        "KEY=first\\\n{}",
    ],
)
@pytest.mark.parametrize("kind", ["798,true,x,", "259,,x,", "200,,Gitleaks,"])
def test_a_secret_is_masked_in_its_own_row_and_beside_others(review, write, code, kind):
    write("code/a.py", f"query(sql)\n{code.format(SECRET)}\nafter()\n")
    _, page = review(f"sql,a.py,1,89,,x,\nkey,./a.py,2,{kind}\n")
    assert SECRET not in page and "first half" not in page
    assert "query(sql)" in page and "after()" in page


def test_a_secret_is_masked_though_its_row_is_not_on_the_page(review, write, tmp_path):
    write("code/a.py", f'query(sql)\nuse("{SECRET}")\nb64decode("c0pied-valu3")\n')
    write("code/settings.py", 'KEY = b64decode("c0pied-valu3")\n')
    (tmp_path / "code/alias.py").symlink_to("a.py")
    rows = "sql,a.py,1,89,,x,\nk,alias.py,2,798,true,x,\nk2,settings.py,1,798,true,x,\n"
    _, page = review(rows, "--count", 1)
    assert code_in(page) == [{"1": "query(sql)", "2": "••••••••", "3": 'b64decode("••••••••")'}]


def test_a_row_without_a_cwe_may_be_about_a_secret():
    assert is_secret(Case("row 2", False, "Key", file="a.py", line=2), "")
    assert not is_secret(Case("row 2", False, "Key", (89,), "a.py", 2), "")


def test_a_secret_without_a_line_hides_its_whole_file(review, write):
    write("code/a.env", f"A=1\nB={SECRET}\n")
    assert SECRET not in review("key,a.env,,798,,x,\n")[1]


@pytest.mark.parametrize(
    "code",
    [
        'db_password = "{}"',
        'config["api_key"] = "{}"',
        "export API_TOKEN={}9",
        'url = "postgres://app:{}@db/shop"',
        "use(ghp_{})",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_what_looks_like_a_secret_is_masked_though_no_tool_said_so(review, write, code):
    query = 'run("select * from users where password = \'" + password + "\'")'
    write("code/a.py", f"{code.format(SECRET)}\n{query}\n")
    _, page = review("sql,a.py,2,89,,x,\n")
    assert SECRET not in page
    assert query in code_in(page)[0].values()


@pytest.mark.parametrize(
    "secret",
    ["swordfish", "hunter2", "Tr0ub4dor&3", "Admin@2024", "kqzvhwpdmrxtbnfa", "x7(K]p.Q2;z"],
)
@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.py", 'open_link("bob", "{}")'),
        ("a.py", 'X = (\n    b"{}"\n)'),
        ("a.py", '# old: open_link("bob", "{}")'),
        ("a.py", "# log in as bob with {}"),
        ("a.py", "run(\"alter user bob identified by '{}'\")"),
        ("a.js", "text.replace(/\"/g, '{}')"),
        ("a.js", "const settings = `\n{}\n`"),
        ("a.rb", "settings = <<~TEXT\n  {}\nTEXT"),
        ("A.java", 'String link = "Server=db;Uid=bob;Pwd={};";'),
        ("a.yml", "- name: DB\n  value: {}"),
        ("a.sh", "mysql -u bob -p{}"),
        ("a.xml", "<word>{}</word>"),
    ],
)
def test_a_secret_of_no_known_form_is_masked(file, code, secret):
    text = code.replace("{}", secret).split("\n")
    lines, names = read_lines(file, text, range(1, len(text) + 1), 400)
    shown = "".join(map(Masker(names, set()).masked, lines.values()))
    assert MASK in shown
    assert not any(secret[at : at + 5] in shown for at in range(len(secret) - 4))


@pytest.mark.parametrize("line", ['use("{}")', "# it was {}"])
def test_generated_passwords_are_masked(line):
    draw, masker = random.Random(0), Masker(set(), set())
    letters = string.ascii_letters + string.digits + "!#$%&()*+,-./:;<=>?@[]^_{|}~"
    passwords = ["".join(draw.choices(letters, k=16)) for _ in range(300)]
    lines, _ = read_lines("a.py", [line.replace("{}", p) for p in passwords], range(1, 301), 400)
    shown = map(masker.masked, lines.values())
    assert sum(password in text for password, text in zip(passwords, shown, strict=True)) == 0


@pytest.mark.parametrize(
    "code",
    [
        'connect("db", "default")',
        'password = "open the door"',
        "pin = 739154",
        "start = [0x3a, 0x7f, 0x11, 0x9c, 0x02, 0xe4, 0x55, 0x80]",
    ],
)
def test_a_secret_of_common_words_or_of_numbers_is_masked(review, write, code):
    write("code/a.py", f"{code}\nquery(sql)\n")
    shown = code_in(review("sql,a.py,2,89,,x,\n")[1])[0]["1"]
    assert not any(each in shown for each in ("default", "door", "7391", "0x"))


@pytest.mark.parametrize(
    "code",
    [
        'run(f"SELECT * FROM users WHERE id = {request.ident}")',
        'system("ping -c 1 " + request.args["hostess"])',
        'key = Cipher.getInstance("DES/ECB/PKCS5Padding")',
        'decode(token, algorithms=["none", "HS256"])',
        'match(r"^[a-z0-9]+$", name)  # only harmless characters',
        'return "<h1>Hello " + name + "</h1>"',
        'quokka = load("quokka.txt")',
    ],
)
def test_what_a_finding_is_judged_by_stays_in_sight(review, write, code):
    write("code/a.py", f"{code}\n")
    assert code_in(review("r,a.py,1,89,,x,\n")[1]) == [{"1": code}]


def test_the_name_of_a_secret_stays_to_judge_it_by(review, write):
    write("code/a.py", f'  test_password = "{SECRET}"\n')
    assert code_in(review("k,a.py,1,259,,x,\n")[1]) == [{"1": "  test_password = ••••••••"}]


def test_the_page_is_never_written_over_the_key_or_the_code(write, tmp_path):
    template = write("code/index.html", "<p>{{ name }}</p>\n")
    key = write("key.csv", HEADER + "r,index.html,1,79,,x,\n")
    for out in (template, key):
        with pytest.raises(detectrank.InputError):
            detectrank.review_key(key, source=tmp_path / "code", out=out)
    assert template.read_text() == "<p>{{ name }}</p>\n"
